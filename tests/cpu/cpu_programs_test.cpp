// Runs the programs of tests/cpu/, which check themselves.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"
#include "harness/long_tests.h"

namespace musaport::test {
namespace {

fs::path cpuProgram(const std::string &name) {
  return sourceFolder() / "tests/cpu" / name;
}

#ifdef __x86_64__
constexpr const char *simdFlag = "-msse4.1";
#else
constexpr const char *simdFlag = "-w";
#endif

class CpuProgram : public ScratchTest, public testing::WithParamInterface<std::string> {};

TEST_P(CpuProgram, PassesOnEachTargetAndUnderTheSanitizer) {
  for (const std::vector<std::string> &flags : {std::vector<std::string>{"-O2"},
                                                {"--offload-arch=mp_22", "-fgpu-rdc"},
                                                {"-g", "-fsanitize=address"}}) {
    std::vector<std::string> arguments{"-w", simdFlag, cpuProgram(GetParam() + ".mu")};
    llvm::append_range(arguments, flags);
    const Outcome run = buildAndRunOnCpu(arguments);
    EXPECT_TRUE(succeeded(run)) << flags.front();
    EXPECT_EQ(run.out + run.err, "") << flags.front();
  }
}

TEST_P(CpuProgram, PassesOnFibersAndWithTheChecks) {
  for (const char *setting : {"MUSAPORT_CPU_FIBERS=1", "MUSAPORT_CPU_SANITIZE=1"}) {
    ASSERT_TRUE(succeeded(execute({"env", setting, cpuToolkit() / "bin/mcc", "-w", "-O1", simdFlag,
                                   cpuProgram(GetParam() + ".mu")})));
    const Outcome run = execute({"./a.out"});
    EXPECT_TRUE(succeeded(run)) << setting;
    EXPECT_EQ(run.out, "") << setting;
    // Some let casts overflow on purpose, to see the values.
    const llvm::StringRef reports = run.err;
    EXPECT_EQ(reports.count(": warning: "), reports.count(": a cast to an integer overflows"))
        << run.err;
  }
}

// On a GPU this shows that the expectations are right, for CUDA at least.
TEST_P(CpuProgram, PassesOnAGpu) {
  MUSAPORT_LONG_TEST();
  if (!fs::exists(MUSAPORT_NVCC))
    MUSAPORT_MISSING_TOOL("nvcc was not found");
  ASSERT_TRUE(succeeded(
      execute({"env", "CUDAARCHS=80", fs::path(MUSAPORT_BUILD_DIR) / "lib/musaport/bin/mcc", "-w",
               simdFlag, cpuProgram(GetParam() + ".mu"), "-lmurand", "-lmusa", "-lmublas",
               "-lmublasLt", "-lmusparse", "-lmusolver", "-lmufft", "-o", "program"})));
  const Outcome run = execute({"./program"});
  // Without NVIDIA's driver, a program that calls its API does not even start.
  if (run.status == 77 || llvm::StringRef(run.err).contains("libcuda.so.1: cannot open"))
    GTEST_SKIP() << "compiled and linked, but there is no GPU to run it on";
  EXPECT_TRUE(succeeded(run));
}

INSTANTIATE_TEST_SUITE_P(, CpuProgram,
                         testing::Values("threads", "warps", "runtime", "simd", "random",
                                         "primitives", "casts", "graphs", "driver", "blas",
                                         "algebra", "algorithms"),
                         [](const auto &each) { return each.param; });

using CpuMath = ScratchTest;

TEST_F(CpuMath, AFailedExpectationFailsItsProgram) {
  writeFiles(".", {{"a.mu", "__global__ void k() { EXPECT(threadIdx.x != 2); }\n"
                            "int main() { return runChecks([] { k<<<1, 4>>>(); }); }\n"}});
  const Outcome run = buildAndRunOnCpu({"-include", cpuProgram("expect.muh"), "a.mu"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, "FAILED at a.mu:1\n");
}

TEST_F(CpuMath, TheHostsFastMathDoesNotReachKernels) {
  writeFiles(".", {{"a.mu", R"(__global__ void k(float nan, float tiny, float big) {
  EXPECT(nan != nan && isnan(nan * 0) && !(fmaxf(nan, nan) >= 0));
  EXPECT(__float_as_uint(tiny * 0.5F) == 0x00400000);
  EXPECT((big + 1) - big == 0);
}
int main() { return runChecks([] { k<<<8, 1>>>(__builtin_nanf(""), 0x1p-126F, 1e20F); }); }
)"}});
  for (const std::vector<std::string> &flags :
       {std::vector<std::string>{"-Ofast"},
        {"-O2", "-Xarch_host", "-ffast-math"},
        {"-O2", "-Xarch_host", "-funsafe-math-optimizations"}}) {
    std::vector<std::string> arguments{"-w", "-include", cpuProgram("expect.muh"), "a.mu"};
    llvm::append_range(arguments, flags);
    EXPECT_TRUE(succeeded(buildAndRunOnCpu(arguments))) << flags.back();
  }
}

// The places are those that MUTLASS's traits give a thread's values, for A and B by rows.
TEST_F(CpuMath, Mp22sMatrixUnitMultiplies) {
  writeFiles(".", {{"a.mu", R"(#include <musa_fp16.h>
__device__ int left(int row, int k) { return (3 * row + k) % 7 - 3; }
__device__ int right(int column, int k) { return (column + 5 * k) % 11 - 5; }
__global__ void k() {
  const int t = threadIdx.x % 128;
  alignas(4) __half a[4], b[4];
  float sums[8];
  for (int v = 0; v < 8; ++v) {
    const int line = t / 4 % 16 + v % 4 / 2 * 16, step = t % 4 * 2 + t / 64 * 8 + v % 2;
    a[v % 4] = left(line, step), b[v % 4] = right(line, step), sums[v] = v;
  }
  __musa_fmma_m32n32k16_mma((int *)sums, (int *)a, (int *)b, (int *)sums, 0, 0, 0, 0, 1, 1);
  for (int v = 0; v < 8; ++v) {
    int wanted = v;
    for (int step = 0; step < 16; ++step)
      wanted += left(t / 8 % 4 + t / 64 * 4 + v / 2 * 8, step) * right(t % 8 + t / 32 % 2 * 8 + v % 2 * 16, step);
    EXPECT(sums[v] == wanted);
  }
}
int main() { return runChecks([] { k<<<2, 256>>>(); }); }
)"}});
  EXPECT_TRUE(succeeded(buildAndRunOnCpu({"--offload-arch=mp_22", "-fno-strict-aliasing",
                                          "-include", cpuProgram("expect.muh"), "a.mu"})));
  EXPECT_THAT(cpuMcc({"-c", "-include", cpuProgram("expect.muh"), "a.mu"}).err,
              HasSubstr("__musa_fmma_m32n32k16_mma"));
}

TEST_F(CpuMath, Conformance) {
  const Outcome run = execute({"env", "MCC=" + (cpuToolkit() / "bin/mcc").native(),
                               sourceFolder() / "selftest/conformance/run.sh"});
  EXPECT_TRUE(succeeded(run));
  EXPECT_THAT(run.out, HasSubstr(" passed, 0 failed, 0 skipped"));
}

TEST_F(CpuMath, FusesAndFlushesAsTheFlagsSay) {
  writeFiles(".", {{"a.mu", R"(#include <musa_bf16.h>
__global__ void k(float x, float y, float tiny, double wide) {
  const float square = x * x;
  printf("%d %d, ", square - 1 != 0x1p-11F, __fmul_rn(y, y) - 1 != 0x1p-11F);
  const auto isZero = [](float value) { return __float_as_uint(value) == 0; };
  const float least = __uint_as_float(1);
  printf("%d %d %d %d, ", isZero(tiny / 2), isZero(least * 0x1p60F), least == 0, isZero(sqrtf(least)));
  const __mt_bfloat16 small = __ushort_as_bfloat16(1);
  printf("%d %d", wide / 2 == 0, __bfloat16_as_ushort(__hadd(small, small)) == 0);
}
int main() { k<<<1, 1>>>(1 + 0x1p-12F, 1 + 0x1p-12F, 0x1p-126F, 0x1p-1022); musaDeviceSynchronize(); }
)"}});
  const auto run = [](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"-w", "a.mu"});
    return buildAndRunOnCpu(flags).out;
  };
  EXPECT_EQ(run({}), "1 0, 0 0 0 0, 0 0");
  EXPECT_EQ(run({"-ffp-contract=fast"}), "1 0, 0 0 0 0, 0 0");
  EXPECT_EQ(run({"-ffp-contract=off"}), "0 0, 0 0 0 0, 0 0");
  EXPECT_EQ(run({"-fmusa-flush-denormals-to-zero"}), "1 0, 1 1 1 1, 0 0");
  EXPECT_EQ(run({"--use_fast_math"}), "1 0, 1 1 1 1, 0 0");
  EXPECT_EQ(run({"-fno-gpu-flush-denormals-to-zero", "--use_fast_math"}), "1 0, 0 0 0 0, 0 0");
  EXPECT_EQ(run({"--use_fast_math", "--offload-arch=mp_22"}), "1 0, 0 0 0 0, 0 0");
}

using CpuConversions = CudaTest;

TEST_F(CpuConversions, AgreeWithNvidiasHostCode) {
  portTree({{"conversions.cu", readFile(cpuProgram("conversions.cu"))}});
  // Hidden, since both toolkits have a class __half.
  ASSERT_TRUE(
      succeeded(execute({MUSAPORT_NVCC, "-ccbin", MUSAPORT_CXX, "-std=c++17", "-O2", "-w",
                         "-DEXPECTED_RESULTS", "-shared", "-Xcompiler=-fPIC,-fvisibility=hidden",
                         "in/conversions.cu", "-o", "expected.so"})));
  const Outcome run = buildAndRunOnCpu({"-O1", "-w", "out/conversions.mu", "./expected.so"});
  EXPECT_TRUE(succeeded(run));
  EXPECT_THAT(run.out, testing::StartsWith("385 of 385 conversions agree"));
}

} // namespace
} // namespace musaport::test
