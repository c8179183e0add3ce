// muRAND's pseudorandom generators.

#include "allocations.h"
#include "handles.h"
#include "stream.h"

#include <murand_kernel.h>

#include <algorithm>

using namespace musaport::cpu;

struct murandGenerator_st {
  bool isForHost = false;
  musaStream_t stream = nullptr;
  unsigned long long seed = 0;
  /// Each call takes a subsequence of its own, so that calls in different streams share no state.
  unsigned long long calls = 0;
};

namespace {

using Generators = Handles<murandGenerator_st>;

murandStatus_t createGenerator(murandGenerator_t *generator, murandRngType_t type, bool isForHost) {
  if (type < MURAND_RNG_PSEUDO_DEFAULT || type > MURAND_RNG_PSEUDO_PHILOX4_32_10)
    return MURAND_STATUS_TYPE_ERROR;
  if (generator == nullptr)
    return MURAND_STATUS_INITIALIZATION_FAILED;
  *generator = Generators::add(std::make_shared<murandGenerator_st>(murandGenerator_st{isForHost}));
  return MURAND_STATUS_SUCCESS;
}

template <typename Body>
murandStatus_t withGenerator(murandGenerator_t handle, Body body) try {
  body(*Generators::find(handle));
  return MURAND_STATUS_SUCCESS;
} catch (const Failure &failure) {
  return failure.code == musaErrorInvalidResourceHandle ? MURAND_STATUS_NOT_INITIALIZED
                                                        : MURAND_STATUS_LAUNCH_FAILURE;
}

template <typename Number, typename Draw>
murandStatus_t generateInto(murandGenerator_t handle, Number *out, size_t count, Draw draw) {
  return withGenerator(handle, [&](murandGenerator_st &generator) {
    checkRange(out, count * sizeof *out, /*isOnDevice=*/!generator.isForHost);
    const auto fill = [=, seed = generator.seed, subsequence = generator.calls++] {
      murandState_t state;
      murand_init(seed, subsequence, 0, &state);
      std::generate_n(out, count, [&] { return draw(&state); });
    };
    if (generator.isForHost)
      fill();
    else
      submit(generator.stream, fill);
  });
}

} // namespace

murandStatus_t murandCreateGenerator(murandGenerator_t *generator, murandRngType_t type) {
  return createGenerator(generator, type, /*isForHost=*/false);
}

murandStatus_t murandCreateGeneratorHost(murandGenerator_t *generator, murandRngType_t type) {
  return createGenerator(generator, type, /*isForHost=*/true);
}

murandStatus_t murandDestroyGenerator(murandGenerator_t generator) {
  return withGenerator(generator, [](murandGenerator_st &found) { Generators::remove(&found); });
}

murandStatus_t murandSetStream(murandGenerator_t generator, musaStream_t stream) {
  return withGenerator(generator, [&](murandGenerator_st &found) { found.stream = stream; });
}

murandStatus_t murandSetPseudoRandomGeneratorSeed(murandGenerator_t generator,
                                                  unsigned long long seed) {
  return withGenerator(generator, [&](murandGenerator_st &found) {
    found.seed = seed;
    found.calls = 0;
  });
}

murandStatus_t murandGenerate(murandGenerator_t generator, unsigned *out, size_t count) {
  return generateInto(generator, out, count, murand);
}

murandStatus_t murandGenerateUniform(murandGenerator_t generator, float *out, size_t count) {
  return generateInto(generator, out, count, murand_uniform);
}

murandStatus_t murandGenerateUniformDouble(murandGenerator_t generator, double *out, size_t count) {
  return generateInto(generator, out, count, murand_uniform_double);
}

murandStatus_t murandGenerateNormal(murandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation) {
  return generateInto(generator, out, count, [=](murandState_t *state) {
    return mean + (deviation * murand_normal(state));
  });
}

murandStatus_t murandGenerateNormalDouble(murandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation) {
  return generateInto(generator, out, count, [=](murandState_t *state) {
    return mean + (deviation * murand_normal_double(state));
  });
}
