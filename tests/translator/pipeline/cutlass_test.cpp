// The choice between MUTLASS and a port of CUTLASS itself, and real CUTLASS on the CPU toolkit.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"
#include "harness/tools.h"

namespace musaport::test {
namespace {

class Cutlass : public ScratchTest {
protected:
  /// A model-written stand-in with one member that MUTLASS has, and two that it lacks.
  static Files copyIn(const std::string &folder) {
    return {{folder + "/include/cutlass/cutlass.h", R"(#pragma once
#define STD_HEADER(name) <cuda/std/name>
#include STD_HEADER(type_traits)
#include "cutlass/arch/parts.h"
namespace cutlass { enum class Status { kSuccess }; }
)"},
            {folder + "/include/cutlass/arch/parts.h", R"(#pragma once
namespace cutlass::arch {
template <int N> struct Part;
template <> struct Part<1> {
  static __device__ void run(int &x) { asm("add.s32 %0, %0, 6;" : "+r"(x)); }
};
template <> struct Part<2> {
  static __device__ void run(int &) { asm volatile("tcgen05.wait::ld.sync.aligned;"); }
};
}
)"},
            {folder + "/LICENSE.txt", "Terms\n"},
            {folder + "/examples/a.cu", "int n = nvmlInit();\n"}};
  }

  static std::string userOfPart(int number) {
    return "#include <cutlass/cutlass.h>\n__global__ void k(int *p) { cutlass::arch::Part<" +
           std::to_string(number) + R"(>::run(*p); }
int main() {
  int *p;
  cudaMallocManaged(&p, 4);
  *p = cuda::std::is_same<int, int>::value;
  k<<<1, 1>>>(p);
  cudaDeviceSynchronize();
  return *p;
})";
  }
};

TEST_F(Cutlass, TwinsAreRenamed) {
  const Outcome port = portCode(
      "#include <cute/tensor.hpp>\nusing namespace cute;\nnamespace cutlass { struct Mine; }\n"
      "CUTLASS_DEVICE cutlass::Mine f(cutlass::gemm::GemmShape<1, 2, 3>, cute::array_aligned<int, "
      "2>) {\n"
      "  return cutlass::make_cute_packed_stride(make_shape(Trait<int>::value, detail::own)); }\n");
  EXPECT_EQ(
      port.out,
      "#include <mute/tensor.hpp>\nusing namespace mute;\nnamespace mutlass { struct Mine; }\n"
      "MUTLASS_DEVICE mutlass::Mine f(mutlass::gemm::GemmShape<1, 2, 3>, mute::array_aligned<int, "
      "2>) {\n"
      "  return mutlass::make_mute_packed_stride(make_shape(Trait<int>::value, detail::own)); }\n");
  EXPECT_THAT(port.findings(), IsEmpty());
  EXPECT_THAT(port.err, HasSubstr("CUTLASS is renamed to MUTLASS, which has all that the tree"));
}

TEST_F(Cutlass, AUsedNamespaceLeadsToItsMembersUnlessTheTreeHasOneOfTheName) {
  const std::string use = "using namespace cutlass;\narch::Sm90 tag;\n";
  EXPECT_THAT(portCode(use).err, HasSubstr("MUTLASS lacks 'cutlass::arch::Sm90'"));
  EXPECT_THAT(portCode("namespace arch { struct Sm90 {}; }\n" + use).findings(), IsEmpty());
}

TEST_F(Cutlass, WithoutACopyOneErrorSaysWhatToPass) {
  const Outcome port = portTree(
      {{"common.h", "using namespace cute;\nnamespace ca = cutlass::arch;\n"},
       {"a.cu", "#include \"common.h\"\nca::Sm90 a;\nca::NamedBarrier b;\n"
                "auto c = make_tma_copy(SM90_TMA_LOAD());\ncutlass::gemm::device::GemmGrouped d;\n"
                "cute::SM80_16x8x16_F32F16F16F32_TN e;\n"},
       {"b.cu", "#include <cutlass/arch/mma_sm80.h>\n"}});
  EXPECT_THAT(port.findings(), ElementsAre("2:5 unsupported-api"));
  for (const char *words : {"Pass --cutlass DIR", "Mp22 or Mp31", "no copy is at hand"})
    EXPECT_THAT(port.err, HasSubstr(words));
  EXPECT_THAT(musaport({"check", "in", "--all"}).out,
              HasSubstr("Work list: 1\n  1. CUTLASS: host code, 7 uses"));
}

TEST_F(Cutlass, ACopyInTheTreeIsOnlyCopiedWhereMutlassHasAllThatIsUsed) {
  Files tree = copyIn("third_party/cutlass");
  Files expected = tree;
  tree["k.cu"] = "#include \"cutlass/cutlass.h\"\ncutlass::Status s;\n";
  expected["k.mu"] = "#include \"mutlass/mutlass.h\"\nmutlass::Status s;\n";
  for (const std::vector<std::string> &options :
       {std::vector<std::string>{}, {"-I", "in/third_party/cutlass/include"}}) {
    EXPECT_THAT(portTree(tree, options).findings(), IsEmpty());
    EXPECT_EQ(readFiles("out"), expected);
  }
}

TEST_F(Cutlass, ACopyInTheTreeIsPortedUnderItsOwnNamesAndCountsWhereKernelsReachIt) {
  Files tree = copyIn("third_party/cutlass");
  tree["k.cu"] = userOfPart(1);
  const Outcome port = portTree(tree, {"--fail-on", "warning"});
  EXPECT_THAT(port.err, HasSubstr("CUTLASS itself is ported, because MUTLASS lacks "
                                  "'cutlass::arch::Part'"));
  EXPECT_EQ(readFile("out/third_party/cutlass/examples/a.cu"), "int n = nvmlInit();\n");
  EXPECT_EQ(buildAndRunOnCpu({"-Iout/third_party/cutlass/include", "out/k.mu"}).status, 7);
  EXPECT_THAT(musaport({"check", "in"}).out, HasSubstr("Kernels: 1 ready, 0 emulated"));

  tree["k.cu"] = userOfPart(2);
  EXPECT_THAT(portTree(tree).err, HasSubstr("parts.h:8:39: error: inline PTX 'tcgen05"));
  EXPECT_THAT(musaport({"check", "in"}).out, HasSubstr("0 ready, 0 emulated, 1 traps"));
  // A copy that the user excludes is none to port.
  EXPECT_THAT(portTree(tree, {"--exclude", "third_party"}).err, HasSubstr("no copy is at hand"));
}

TEST_F(Cutlass, ACopyFromOutsideIsCarriedAndWinsOverTheBuildsIncludePath) {
  writeFiles(".", copyIn("elsewhere"));
  const Files tree{{"src/k.cu", userOfPart(1)}};
  portTree(tree, {"--cutlass", "elsewhere", "-I", "elsewhere/include", "--fail-on", "warning"});
  EXPECT_EQ(readFile("out/musaport_cutlass/LICENSE.txt"), "Terms\n");
  EXPECT_EQ(buildAndRunOnCpu({"-Ielsewhere/include", "out/src/k.mu"}).status, 7);

  const Files first = readFiles("out");
  EXPECT_THAT(musaport({"translate", "in", "-o", "out"}).err, HasSubstr("--cutlass elsewhere"));
  EXPECT_EQ(readFiles("out"), first);
  ASSERT_TRUE(succeeded(musaport({"translate", "in", "-i", "--cutlass", "elsewhere/include"})));
  EXPECT_EQ(readFiles("in"), first);

  const Outcome wrong =
      musaport({"translate", "out", "-o", "x", "--cutlass", "elsewhere/examples"});
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("elsewhere/examples: has no include/cutlass/cutlass.h"));
}

TEST_F(Cutlass, AHeaderThatAMacroNamesIsPorted) {
  const Outcome port = portTree({{"a.cu", "#define HALF <cuda_fp16.h>\n#define OWN \"own.cuh\"\n"
                                          "#define LABEL \"own.cuh\"\n#define STD(x) <cuda/std/x>\n"
                                          "#include HALF\n#include OWN\n#include STD(utility)\n"
                                          "int main() { return musaErrorInvalidValue + seven; }\n"},
                                 {"own.cuh", "constexpr int seven = 7;\n"}});
  EXPECT_THAT(readFile("out/a.mu"),
              testing::StartsWith("#define HALF <musa_fp16.h>\n#define OWN \"own.muh\"\n"
                                  "#define LABEL \"own.cuh\"\n#define STD(x) <musa/std/x>\n"));
  EXPECT_THAT(port.err, Not(HasSubstr("unported-include")));
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).status, 8);
}

/// The programs of tests/cutlass/, each with the card that its atoms need.
class RealCutlass : public ScratchTest,
                    public testing::WithParamInterface<std::pair<const char *, const char *>> {};

TEST_P(RealCutlass, MatchesAPlainProduct) {
  if (llvm::StringRef(MUSAPORT_CUTE).empty())
    MUSAPORT_MISSING_TOOL("CUTLASS's headers were not found; scripts/test.sh installs them");
  const auto [name, card] = GetParam();
  const fs::path folder = sourceFolder() / "tests/cutlass";
  portTree({{"a.cu", readFile(folder / (std::string(name) + ".cu"))},
            {"product.h", readFile(folder / "product.h")}},
           {"--cutlass", MUSAPORT_CUTE, "--like", card, "--no-semantic", "--fail-on", "error"});
  const Outcome run = buildAndRunOnCpu({"-O1", "-w", "out/a.mu"});
  EXPECT_TRUE(succeeded(run));
  EXPECT_THAT(run.out, HasSubstr(": passed\n"));
}

INSTANTIATE_TEST_SUITE_P(, RealCutlass,
                         testing::Values(std::pair{"gemm_2", "auto"}, std::pair{"gemm_3", "auto"},
                                         std::pair{"cute_sm80", "auto"},
                                         std::pair{"cute_sm90", "auto"},
                                         std::pair{"cute_sm120", "sm_120a"}),
                         [](const auto &each) { return each.param.first; });

} // namespace
} // namespace musaport::test
