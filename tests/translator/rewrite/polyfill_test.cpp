// Where polyfills are used. tests/math checks their values.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"
#include "rules/questions.h"
#include "support_headers/support_headers.h"

namespace musaport::test {
namespace {

using Polyfills = ScratchTest;

std::string portAndRun(const std::vector<std::string> &flags = {}) {
  std::vector<std::string> arguments{"-w", "out/a.mu"};
  llvm::append_range(arguments, flags);
  return buildAndRunOnCpu(arguments).out;
}

TEST_F(Polyfills, AreTheDefaultAndOnlyInexactOnesGetAFinding) {
  const Files files{{"a.cu", "__device__ float f(float x) { return ::__log2f(x) + CUDART_PI_F + "
                             "__nv_cvt_double_to_fp8(x, __NV_NOSAT, __NV_E4M3) + j0f(x); }\n"}};
  const Outcome plain = portTree(files);
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("::musaport_log2f(x) + MUSAPORT_PI_F + "
                                              "musaport_cvt_double_to_fp8(x, __MT_NOSAT"));
  EXPECT_EQ(plain.findings().size(), 2U);
  EXPECT_THAT(plain.err, testing::ContainsRegex("'__log2f' comes from a polyfill.*\\[precision"));
  EXPECT_THAT(plain.err, testing::ContainsRegex("'j0f' comes from a polyfill.*\\[precision"));

  const Outcome refused = portTree(files, {"--no-polyfill"});
  EXPECT_THAT(readFile("out/a.mu"), testing::StartsWith("__device__ float f(float x) { return "
                                                        "::__log2f(x) + MUSART_PI_F + __musa_cvt"));
  EXPECT_EQ(llvm::StringRef(refused.err).count("--polyfill supplies it [unlisted-api]"), 4);
}

TEST_F(Polyfills, LeaveCodeThatNeedsNoneAsItIs) {
  const std::string device = R"(struct Box {
  float y0, y1;
  __device__ Box(float y0, float y1) : y0(y0), y1(y1) {}
};
__device__ double f(float x, double d) {
  const float j0(x);
  return rsqrtf(j0) + erfinv(d) + pow(d, 2) + pow(x, x) + __powf(x, x);
}
)";
  const std::string host = "#include <math.h>\nint g(double x) { return j0(x) + __finite(x); }\n";
  EXPECT_THAT(portTree({{"a.cu", device}, {"b.c", host}}).findings(), IsEmpty());
  EXPECT_EQ(readFile("out/a.mu"), device);
  EXPECT_EQ(readFile("out/b.c"), host);
  EXPECT_FALSE(fs::exists("out/musaport_support"));
}

TEST_F(Polyfills, AnotherProgramsOwnFunctionOfTheNameKeepsOnlyItsOwnCalls) {
  const std::string calls =
      "__device__ float f(float x) { cudaGridDependencySynchronize(); return __log2f(x); }\n";
  portTree({{"own/own.h", "__device__ float __log2f(float x) { return x; }\n"
                          "__device__ void cudaGridDependencySynchronize() {}\n"},
            {"own/a.cu", "#include \"own.h\"\n" + calls},
            {"plain/b.cu", calls}},
           {"--no-semantic"});
  EXPECT_THAT(readFile("out/own/a.mu"), Not(HasSubstr("musaport_")));
  EXPECT_THAT(readFile("out/plain/b.mu"), HasSubstr("musaport_log2f(x)"));
  EXPECT_THAT(readFile("out/plain/b.mu"), HasSubstr("musaport_wait_for_earlier_kernels()"));
}

TEST_F(Polyfills, AConstantIsDefinedWhereTheOriginalsIs) {
  const std::string fallback = R"(#include <cstdio>
#ifndef CUDART_PI_F
#define CUDART_PI_F 3.0f
#endif
int main() {
#if defined(CUDART_LN2)
  printf("defined ");
#endif
  printf("%.2f", CUDART_PI_F);
}
)";
  portTree({{"a.cu", "#include \"b.h\"\n" + fallback}, {"b.h", "#include <math_constants.h>\n"}});
  EXPECT_EQ(portAndRun(), "defined 3.14");
  portTree({{"a.cu", fallback}, {"b.h", "#include <math_constants.h>\n"}});
  EXPECT_EQ(portAndRun(), "3.00");
}

TEST_F(Polyfills, ServeMacrosTemplatesAndBothSides) {
  portTree({{"a.cu", R"(#include <cmath>
#include <cstdio>
#define QUANTILE(p) normcdfinv(p)
#define BOTH __host__ __device__
template <typename T> BOTH auto square(T x) { return std::pow(x, 2); }
template <typename T> BOTH T sine(T x) { T s, c; sincospi(x, &s, &c); return s; }
BOTH void show(float x) {
  const double y1 = 0.5;
  printf("%.0f %.0f %g %g %.5f %.5f; ", square(x), square(double(x)), sine(0.5f), sine(y1),
         QUANTILE(0.975), ::y1(1.0));
}
__global__ void k(float x) { show(x); }
int main() { k<<<1, 1>>>(4097); cudaDeviceSynchronize(); show(4097); }
)"}});
  // The quantile and Y1(1) are those of Abramowitz and Stegun's tables 26.5 and 9.1.
  const std::string line = "16785409 16785409 1 1 1.95996 -0.78121; ";
  EXPECT_EQ(portAndRun(), line + line);
}

TEST_F(Polyfills, YieldToAnSdkThatHasTheFunction) {
  portTree({{"a.cu", "#include <cstdio>\n__global__ void k() { printf(\"%g\", normcdf(0.0)); }\n"
                     "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n"}});
  EXPECT_EQ(portAndRun(), "0.5");
  writeFiles(".", {{"sdk.h", "__device__ inline double normcdf(double) { return 7; }\n"}});
  EXPECT_EQ(portAndRun({"-include", "sdk.h"}), "7");
}

TEST_F(Polyfills, GoAgainOnTheWayBack) {
  const std::string source = "#include <math_constants.h>\n__device__ double4_32a f(float x) {\n"
                             "  return make_double4_32a(__log2f(x), CUDART_PI, j0f(x), 0);\n}\n";
  portTree({{"a.cu", source}});
  ASSERT_TRUE(succeeded(musaport({"translate", "-d", "m2c", "out", "-o", "back"})));
  EXPECT_EQ(readFile("back/a.cu"), source);
}

TEST_F(Polyfills, EachInTheTableIsInASupportHeaderAndHasARow) {
  const RuleSet rules;
  for (const PropertyKind kind : polyfillKinds) {
    EXPECT_THAT(rules.properties(kind), Not(IsEmpty()));
    for (const Property *polyfill : rules.properties(kind)) {
      const std::string name = polyfill->value.str();
      if (kind == PropertyKind::HostPolyfill) {
        EXPECT_THAT(supportText(hostPolyfillHeader).str(), HasSubstr(" " + name + "("));
      } else if (!polyfill->name.starts_with("__float_simpl")) {
        EXPECT_THAT(headerDefining(name).str(), testing::StartsWith("polyfill")) << name;
      }
      EXPECT_NE(rules.findName(polyfill->name), nullptr) << polyfill->name.str();
    }
  }
}

using PolyfillsOnNvidia = CudaTest;

TEST_F(PolyfillsOnNvidia, CompileAndLeaveCudasOwnOverloadsInUse) {
  portTree({{"a.cu", "#include <cuda_fp8.h>\n#include <math_constants.h>\n"
                     "__global__ void k(float *p, double4_32a *d) {\n*p = __log2f(CUDART_PI_F) + "
                     "__fns(1, 2, 3) + __ldlu(p) + float(CUDART_ONE_BF16);\n"
                     "d->x = __ddiv_ru(d->y, 3) + __nv_fp8x4_e4m3(*d).__x; }\n"}});
  EXPECT_TRUE(succeeded(
      nvcc({"-cubin", "-Werror=all-warnings", "-include", "musaport/prelude.h", "out/a.mu"})));

  portTree({{"a.cu", "#include <cuda_fp16.h>\n__global__ void k(float *p, __half2 *h) {\n"
                     "sincos(j0f(*p), p, p + 1); *p = pow(*p, 3); *h = h2tanh(*h); }\n"
                     "double f(double x) { return erfinv(x); }\n"}});
  EXPECT_THAT(musaport({"verify", "in", "out"}).out, HasSubstr("identical"));
}

} // namespace
} // namespace musaport::test
