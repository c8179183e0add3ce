#include "base/read_file.h"
#include "harness/cuda.h"

namespace musaport::test {
namespace {

using AliasHeader = ScratchTest;
using AliasHeaderWithNvcc = CudaTest;

constexpr const char *aliasedSource = R"(#include <cuda_runtime.h>
#include <cuda/std/limits>
#include <cublas_v2.h>
#define RT(op) cuda##op
#if !defined(__CUDACC__) || !defined(CUBLAS_API_H_) || CUDART_VERSION < 11000
#error a macro is missing
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#error the wrong branch
#endif
int f(cublasHandle_t, int cuda) { return cudaFree(0) + RT(DeviceReset)() + cuda::std::numeric_limits<int>::digits + cuda; }
)";

TEST_F(AliasHeader, UnchangedSourceCompilesWhereOnlyMusaNamesExist) {
  writeFiles("in", {{"a.cu", aliasedSource}});
  writeFiles(
      "sdk",
      {{"musa_runtime.h",
        "#pragma once\n#define MUSART_VERSION 50200\nint musaFree(void *), musaDeviceReset();\n"},
       {"mublas.h", "#define MUBLAS_API_H_\ntypedef void *mublasHandle_t;\n"},
       {"musa/std/limits",
        "namespace musa::std { template <class> struct numeric_limits { enum { digits }; }; }\n"}});
  ASSERT_TRUE(succeeded(musaport({"header", "in", "-o", "compat/aliases.h"})));
  const auto compile = [](const char *pass) {
    return execute({MUSAPORT_CXX, "-fsyntax-only", "-xc++", "-Icompat", "-Isdk", "-include",
                    "aliases.h", "-D__MUSACC__", pass, "in/a.cu"});
  };
  EXPECT_TRUE(succeeded(compile("-DHOST")));
  EXPECT_TRUE(succeeded(compile("-D__MUSA_ARCH__=220")));
  EXPECT_THAT(compile("-D__MUSA_ARCH__=210").err, HasSubstr("the wrong branch"));
  EXPECT_THAT(readFile("compat/aliases.h"), Not(HasSubstr("cudaMalloc")));
  EXPECT_EQ(readFiles("in"), (Files{{"a.cu", aliasedSource}}));
}

TEST_F(AliasHeaderWithNvcc, DoesNoHarmUnderNvccOrTheStandIn) {
  writeFiles("in", {{"a.cu", aliasedSource}});
  musaport({"header", "in", "-o", "compat/aliases.h"});
  EXPECT_TRUE(succeeded(nvcc({"-arch=sm_80", "-ptx", "-Icompat", "-include", "musaport/prelude.h",
                              "-include", "aliases.h", "in/a.cu"})));
}

TEST_F(AliasHeader, ReportsWhatAHeaderCannotDo) {
  writeFiles("in", {{"a.cu", "__device__ void f(int x) {\n#if __CUDA_ARCH__ >= "
                             "530\nasm(\"tcgen05.fence;\");\n#else\ng();\n#endif\n"
                             "asm(\"add.s32 %0, %0, 1;\" : \"+r\"(x)); nvmlInit(); }\n"}});
  const Outcome outcome = musaport({"header", "in", "-o", "a.h", "--fail-on", "error"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.findings(), ElementsAre("2:2 arch-guard", "2:5 arch-guard", "3:1 inline-ptx",
                                              "7:1 inline-ptx", "7:38 unsupported-api"));
}

TEST_F(AliasHeader, RunsAgainInsideTheTreeAndSparesOtherFiles) {
  writeFiles("in", {{"a.cu", "#include \"cuda_runtime.h\"\nint a = cudaFree(0);\n"},
                    {"own.h", "int own;\n"}});
  const Outcome first = musaport({"header", "in", "-o", "in/aliases.h"});
  const Files once = readFiles("in");
  EXPECT_EQ(musaport({"header", "in", "-o", "in/aliases.h"}).err, first.err);
  EXPECT_EQ(musaport({"header", "in", "-o", "in/own.h"}).status, 2);
  EXPECT_EQ(readFiles("in"), once);
}

} // namespace
} // namespace musaport::test
