#include "devtools/shim_generator.h"
#include "harness/cuda.h"

namespace musaport::test {
namespace {

using Shim = CudaTest;

TEST(ShimFiles, AreNotStale) {
  const fs::path folder = sourceFolder() / "shim/include";
  EXPECT_TRUE(generateShim(RuleSet(), folder) == readGeneratedShim(folder))
      << "run: cmake --build build --target update-shim";
}

TEST_F(Shim, ThePreludeGivesWhatMccProvidesUnasked) {
  writeFiles(".", {{"a.mu", R"(
#if !defined(__MUSACC__) || MUSART_VERSION != 50200
#error no compiler macros
#endif
#if defined(__MUSA_ARCH__) != defined(__CUDA_ARCH__) || (defined(__MUSA_ARCH__) && __MUSA_ARCH__ != 310)
#error wrong pass
#endif
struct __mt_bfloat16;
typedef struct MUstream_st *musaStream_t;
int musa, cuda;
musaError_t wait() { return musaStreamSynchronize(musaStreamPerThread); }
#include <musa_bf16.h>
static_assert(sizeof(__mt_bfloat16) == 2);
)"}});
  EXPECT_TRUE(succeeded(nvcc({"-include", "musaport/prelude.h", "-c", "a.mu"})));
}

TEST_F(Shim, HandleTagsHaveMusasSpelling) {
  writeFiles(".", {{"a.mu", R"(
struct _mublasHandle_t;
#include <mublas.h>
#include <type_traits>
static_assert(std::is_same_v<mublasHandle_t, _mublasHandle_t *>);
)"}});
  EXPECT_TRUE(succeeded(nvcc({"-include", "musaport/prelude.h", "-c", "a.mu"})));
}

TEST_F(Shim, MacrosAreDefinedWhenTheirTwinsAreAndOptionsReachCuda) {
  writeFiles(".", {{"a.mu", R"(
#include <musa_runtime.h>
#if defined(MUBLAS_API_H_) || defined(MUSART_PI_F) || defined(MUSA_VERSION)
#error too early
#endif
#define __MUSA_NO_HALF_CONVERSIONS__
#include <mublas.h>
#include <math_constants.h>
#include <type_traits>
#if !defined(MUBLAS_API_H_) || defined(__MUSA_ARCH__) != defined(__CUDA_ARCH__)
#error missing
#endif
static_assert(MUSART_PI_F > 3.14f && MUSART_PI_F < 3.15f);
static_assert(!std::is_constructible_v<__half, float>);
)"}});
  EXPECT_TRUE(succeeded(nvcc({"-c", "a.mu"})));
}

TEST_F(Shim, NamespacesComeWithHeadersThatKeepTheirNames) {
  writeFiles(".", {{"a.mu", R"(
#include <mma.h>
#include <thrust/execution_policy.h>
#include <musa/atomic>
namespace musa { struct Mine {}; }
auto policy(musaStream_t stream) { return thrust::musa::par.on(stream); }
__global__ void kernel(musa::atomic<int, musa::thread_scope_block> *count, musa::Mine) {
  mtmusa::wmma::fragment<mtmusa::wmma::accumulator, 16, 16, 16, float> sums;
  mtmusa::wmma::fill_fragment(sums, 0.0f);
  count->store(1, musa::std::memory_order_relaxed);
}
)"}});
  EXPECT_TRUE(succeeded(nvcc({"-arch=sm_80", "-ptx", "a.mu"})));
}

TEST_F(Shim, WorksFromPlainCAndCpp) {
  const std::string common = R"(
#include <musa.h>
#include <musa_runtime.h>
#include <musart_version.h>
#include <muComplex.h>
#include <mublas.h>
#include <mublasLt.h>
#include <mufft.h>
#include <murand.h>
#include <musolver.h>
#include <musparse.h>
#if defined(__MUSACC__) || defined(__MUSA_ARCH__)
#error a host compiler is not mcc
#endif
int use(mublasHandle_t blas, mufftHandle fft, murandGenerator_t random, musolverDnHandle_t solver,
        musparseHandle_t sparse) {
  return muInit(0) != MUSA_SUCCESS || musaFree(0) || mublasDestroy(blas) || mufftDestroy(fft) ||
         murandDestroyGenerator(random) || musolverDnDestroy(solver) || musparseDestroy(sparse);
}
)";
  writeFiles(".", {{"a.c", common}, {"a.cpp", common + R"(
#include <musa_fp4.h>
#include <musa_fp6.h>
#include <musa_fp8.h>
float sum() { return float(__mt_fp4_e2m1(1.f)) + float(__mt_fp6_e2m3(1.f)) + float(__mt_fp8_e8m0(1.f)); }
)"}});
  EXPECT_TRUE(succeeded(hostCompiler(MUSAPORT_CC, {"-std=c11", "-fsyntax-only", "a.c"})));
  EXPECT_TRUE(succeeded(hostCompiler(MUSAPORT_CXX, {"-std=c++17", "-fsyntax-only", "a.cpp"})));
}

} // namespace
} // namespace musaport::test
