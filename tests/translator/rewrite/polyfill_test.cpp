#include "base/read_file.h"
#include "harness/ptx_forms.h"
#include "rules/questions.h"
#include "support_headers/support_headers.h"

namespace musaport::test {
namespace {

using Polyfills = ScratchTest;

TEST_F(Polyfills, AreSuggestedWithoutTheFlagAndQuietWithIt) {
  const Files files{{"a.cu", "__device__ float f(float x) { return ::__log2f(x) + CUDART_INF_F + "
                             "__nv_cvt_double_to_fp8(x); }\n"}};
  const Outcome plain = portTree(files);
  EXPECT_THAT(readFile("out/a.mu"),
              HasSubstr("::__log2f(x) + MUSART_INF_F + __musa_cvt_double_to_fp8(x)"));
  EXPECT_EQ(llvm::StringRef(plain.err).count("--polyfill replaces it [unlisted-api]"), 3);
  EXPECT_THAT(portTree(files, {"--polyfill"}).findings(), IsEmpty());
  EXPECT_THAT(readFile("out/a.mu"),
              HasSubstr("::musaport_log2f(x) + MUSAPORT_INF_F + musaport_cvt_double_to_fp8(x)"));
}

TEST_F(Polyfills, LeaveTheTreesOwnAnswersAndSayWhatTheyLack) {
  const Outcome outcome =
      portTree({{"a.cu", "#ifndef CUDART_PI_F\n#define CUDART_PI_F 3.14f\n#endif\n__device__ float "
                         "f() { return CUDART_PI_F + j0f(1); }\n"}},
               {"--polyfill"});
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("return MUSART_PI_F + j0f(1)"));
  EXPECT_THAT(outcome.err, HasSubstr("'j0f' is not in the MUSA Math API Reference [unlisted-api]"));
}

TEST_F(Polyfills, EachInTheTableIsInASupportHeaderAndHasARow) {
  const RuleSet rules;
  for (const PropertyKind kind : {PropertyKind::Polyfill, PropertyKind::OverloadPolyfill}) {
    EXPECT_THAT(rules.properties(kind), Not(IsEmpty()));
    for (const Property *polyfill : rules.properties(kind)) {
      EXPECT_THAT(headerDefining(polyfill->value).str(), HasSubstr("polyfill"))
          << polyfill->value.str();
      EXPECT_NE(rules.findName(polyfill->name), nullptr) << polyfill->name.str();
    }
  }
}

using PolyfillValues = CudaTest;

TEST_F(PolyfillValues, FunctionsEqualTheOriginals) {
  const std::string source = readFile(ptxFolder() / "polyfills.cu");
  const std::string conversions = readFile(sourceFolder() / "tests/cpu/conversions.cu");
  const RuleSet rules;
  for (const Rule &rule : rules.rows()) {
    if (!rule.cuda.starts_with("CUDART_") && !findPolyfill(rules, rule).empty()) {
      EXPECT_THAT(source + conversions, HasSubstr(rule.cuda.str())) << "has no check";
    }
  }
  EXPECT_THAT(portTree({{"a.cu", source}}, {"--polyfill"}).err,
              Not(HasSubstr("Math API Reference")));
  const Outcome run = buildAndRunOnCpu({"-std=c++20", "-w", "out/a.mu"});
  EXPECT_TRUE(succeeded(run));
  EXPECT_EQ(run.out, "");
}

TEST_F(PolyfillValues, ConstantsHaveTheToolkitsBits) {
  std::string calls;
  const RuleSet rules;
  for (const Rule &rule : rules.rows())
    if (rule.cuda.starts_with("CUDART_") && !findPolyfill(rules, rule).empty())
      calls += "show(\"" + rule.cuda.drop_front(std::strlen("CUDART_")).str() + "\", " +
               rule.cuda.str() + ");\n";
  EXPECT_GT(llvm::count(calls, '\n'), 50);
  const std::string shared = R"(#include <cuda_bf16.h>
#include <math_constants.h>
#include <cstdio>
#include <cstring>
template <typename T> __device__ void show(const char *name, T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  printf("%s %d %llx\n", name, int(sizeof value), bits);
}
)";
  // NVIDIA's header gives the expected values, on the host.
  writeFiles(".", {{"original.cpp",
                    shared +
                        "#include <bit>\n#define __int_as_float(x) std::bit_cast<float>(x)\n"
                        "#define __longlong_as_double(x) std::bit_cast<double>(x)\nint main() {\n" +
                        calls + "}\n"}});
  ASSERT_TRUE(
      succeeded(hostCompiler(MUSAPORT_CXX, {"-std=c++20", "original.cpp", "-o", "original"})));
  portTree({{"a.cu", shared + "__global__ void showAll() {\n" + calls +
                         "}\nint main() { showAll<<<1, 1>>>(); }\n"}},
           {"--polyfill"});
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).out, execute({"./original"}).out);
}

TEST_F(PolyfillValues, CompileForTheDevice) {
  portTree({{"a.cu", "__global__ void k(float *p, double *d) {\n*p = __powf(*p, CUDART_PI_F) + "
                     "__fns(1, 2, 3) + __ldlu(p) + CUDART_INF_F + float(CUDART_ONE_BF16);\n"
                     "*d = __ddiv_ru(*d, 3) + __nv_cvt_fp8_to_halfraw(__nv_cvt_double_to_fp8(*d, "
                     "__NV_NOSAT, __NV_E4M3), __NV_E4M3).x; }\n"}},
           {"--polyfill"});
  EXPECT_TRUE(succeeded(
      nvcc({"-cubin", "-Werror=all-warnings", "-include", "musaport/prelude.h", "out/a.mu"})));
}

} // namespace
} // namespace musaport::test
