// muFFT's one-dimensional complex transforms.

#include "allocations.h"
#include "handles.h"
#include "stream.h"

#include <mufft.h>

#include <complex>
#include <numbers>

using namespace musaport::cpu;

struct mufftHandle_t {
  size_t size;
  size_t batch;
  mufftType type;
  musaStream_t stream;
};

namespace {

using Plans = Handles<mufftHandle_t>;
using Signal = std::vector<std::complex<double>>;

/// Cooley and Tukey's algorithm, which splits the signal by its length's least factor.
Signal fourierTransform(const Signal &signal, int direction) {
  const size_t size = signal.size();
  if (size == 1)
    return signal;
  size_t factor = 2;
  while (size % factor != 0)
    ++factor;
  Signal result(size);
  Signal part(size / factor);
  for (size_t phase = 0; phase < factor; ++phase) {
    for (size_t i = 0; i < part.size(); ++i)
      part[i] = signal[(i * factor) + phase];
    const Signal spectrum = fourierTransform(part, direction);
    for (size_t k = 0; k < size; ++k) {
      const double turns = static_cast<double>(phase * k % size) / static_cast<double>(size);
      result[k] +=
          spectrum[k % part.size()] * std::polar(1.0, direction * 2 * std::numbers::pi * turns);
    }
  }
  return result;
}

template <typename Body>
mufftResult withPlan(mufftHandle handle, Body body) try {
  requireWorkingDevice();
  body(*Plans::find(handle));
  return MUFFT_SUCCESS;
} catch (const Failure &failure) {
  return failure.code == musaErrorInvalidResourceHandle ? MUFFT_INVALID_PLAN
         : failure.code == musaErrorInvalidValue        ? MUFFT_INVALID_VALUE
                                                        : MUFFT_EXEC_FAILED;
}

template <typename Complex>
mufftResult executePlan(mufftHandle handle, mufftType type, const Complex *in, Complex *out,
                        int direction) {
  return withPlan(handle, [&](const mufftHandle_t &plan) {
    require(plan.type == type && (direction == MUFFT_FORWARD || direction == MUFFT_INVERSE));
    checkRange(in, plan.size * plan.batch * sizeof *in, /*isOnDevice=*/true);
    checkRange(out, plan.size * plan.batch * sizeof *out, /*isOnDevice=*/true);
    submit(plan.stream, [=] {
      using Real = decltype(out->x);
      Signal signal(plan.size);
      for (size_t first = 0; first < plan.size * plan.batch; first += plan.size) {
        for (size_t i = 0; i < plan.size; ++i)
          signal[i] = {in[first + i].x, in[first + i].y};
        const Signal spectrum = fourierTransform(signal, direction);
        for (size_t i = 0; i < plan.size; ++i)
          out[first + i] = {static_cast<Real>(spectrum[i].real()),
                            static_cast<Real>(spectrum[i].imag())};
      }
    });
  });
}

} // namespace

mufftResult mufftPlan1d(mufftHandle *plan, int size, mufftType type, int batch) {
  if (plan == nullptr)
    return MUFFT_INVALID_VALUE;
  if (size < 1 || batch < 1)
    return MUFFT_INVALID_SIZE;
  if (type != MUFFT_C2C && type != MUFFT_Z2Z)
    return MUFFT_INVALID_TYPE;
  *plan = Plans::add(std::make_shared<mufftHandle_t>(
      mufftHandle_t{static_cast<size_t>(size), static_cast<size_t>(batch), type, nullptr}));
  return MUFFT_SUCCESS;
}

mufftResult mufftSetStream(mufftHandle plan, musaStream_t stream) {
  return withPlan(plan, [&](mufftHandle_t &found) { found.stream = stream; });
}

mufftResult mufftExecC2C(mufftHandle plan, mufftComplex *in, mufftComplex *out, int direction) {
  return executePlan(plan, MUFFT_C2C, in, out, direction);
}

mufftResult mufftExecZ2Z(mufftHandle plan, mufftDoubleComplex *in, mufftDoubleComplex *out,
                         int direction) {
  return executePlan(plan, MUFFT_Z2Z, in, out, direction);
}

mufftResult mufftDestroy(mufftHandle plan) {
  return withPlan(plan, [](mufftHandle_t &found) { Plans::remove(&found); });
}
