#include "harness/cuda.h"

namespace musaport::test {
namespace {

using ShimMath = CudaTest;

TEST_F(ShimMath, ConformanceOnTheHostAndOnAGpu) {
  const Outcome run = execute({sourceFolder() / "selftest/conformance/run.sh"});
  ASSERT_THAT(run.out, HasSubstr(" passed, 0 failed")) << run.err;
  if (run.status == 77)
    GTEST_SKIP() << "the host's results are right, but there is no GPU for the rest\n" << run.out;
  EXPECT_TRUE(succeeded(run));
}

TEST_F(ShimMath, QuadIsSoftwareUnlessEveryTargetHasIt) {
  writeFiles(".", {{"a.mu", R"(
#include <crt/device_fp128_functions.h>
#include <complex>
#include <random>
static_assert(std::is_class_v<__float128> == SOFTWARE && sizeof(__float128) == 16);
__constant__ __float128 offset = 1.5;
__global__ void kernel(__float128 *q, double *d) {
  __shared__ __float128 shared[1];
  __float128 x = q[0] * 2.0 - d[0];
  shared[0] = -(x += 1);
  if (x > 0 && x)
    d[1] = x;
  d[2] += x;
  q[1] = __mt_fp128_fabs(shared[0]) + static_cast<int>(x) + offset;
}
long double onHost(long double x) { return __float128(x) / 3; }
)"}});
  const std::string hopper = "-gencode=arch=compute_90,code=compute_90";
  const std::string blackwell = "-gencode=arch=compute_100,code=compute_100";
  EXPECT_TRUE(succeeded(nvcc({"-c", "a.mu", hopper, blackwell, "-DSOFTWARE=true"})));
  EXPECT_TRUE(succeeded(nvcc({"-c", "a.mu", blackwell, "-DSOFTWARE=false"})));
  EXPECT_TRUE(
      succeeded(nvcc({"-c", "a.mu", blackwell, "-DMUSAPORT_SOFTWARE_FP128", "-DSOFTWARE=true"})));
}

TEST_F(ShimMath, AProgramsOwnFallbackTakesPrecedence) {
  writeFiles(".", {{"a.mu", R"(
extern "C" {
#include <musa_runtime.h>
}
#include <musa_bf16.h>
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
__device__ __mt_bfloat16 __hfma(__mt_bfloat16 a, __mt_bfloat16, __mt_bfloat16) { return a; }
#endif
__global__ void kernel(__mt_bfloat16 *v) { v[0] = __hfma(v[1], v[2], v[3]); __syncthreads_lm(); }
)"}});
  EXPECT_TRUE(succeeded(nvcc({"-arch=sm_75", "-ptx", "a.mu"})));
}

TEST_F(ShimMath, WhatItCannotProvideIsAnErrorThatSaysSo) {
  for (const char *code : {"__device__ void f(__half2 h) { __musa_f162e4m3_rn_bst2(h); }",
                           "MUtensorDescriptor d;", "#include <musa_burst.h>"}) {
    writeFiles(".", {{"a.mu", std::string("#include <musa_fp16.h>\n") + code}});
    const Outcome outcome = nvcc({"-ptx", "a.mu"});
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the musaport shim cannot provide")) << code;
  }
}

TEST_F(ShimMath, AHeaderNewerThanTheToolkitIsAClearError) {
  writeFiles(".", {{"a.cpp", "#include <musa_fp4.h>\n#include <musa/latch>"},
                   {"old/cuda_runtime_api.h", "#define CUDART_VERSION 12010"},
                   {"old/cuda_fp4.h", ""}});
  EXPECT_THAT(
      execute({MUSAPORT_CXX, "-nostdinc", "-I", shimFolder(), "-I", "old", "-E", "a.cpp"}).err,
      testing::AllOf(
          HasSubstr("<musa_fp4.h> needs CUDA 12.8 or later"),
          HasSubstr("<musa/latch> needs CUDA's <cuda/latch>, which this toolkit lacks")));
}

} // namespace
} // namespace musaport::test
