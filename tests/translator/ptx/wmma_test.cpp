#include "harness/emulation.h"

namespace musaport::test {
namespace {

class Wmma : public EmulationTest {
protected:
  static std::string fragmentOf(const std::string &arguments) {
    return "__device__ void f() { nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, " + arguments +
           ", nvcuda::wmma::row_major> a; }\n";
  }

  static bool isEmulatedIn(const std::string &path) {
    return llvm::StringRef(readFile(path)).contains("#include \"musaport_support/wmma.h\"");
  }
};

TEST_F(Wmma, EachShapeMatchesPlainArithmetic) {
  EXPECT_THAT(portProgram("wmma").err, HasSubstr("the wmma shape 8x8x32 is emulated"));
  expectPassesOnCpu("wmma", "-O2");
  for (const char *flag : {"--offload-arch=mp_22", "-DMUSAPORT_NATIVE"})
    EXPECT_EQ(buildAndRunOnCpu({flag, "-O0", "-w", "out/wmma.mu"}).out, "passed\n") << flag;
}

TEST_F(Wmma, TheShapeOfMp31RunsOnItsOwnHeaderAndOnlyThere) {
  portProgram("wmma", {"--no-lower-ptx"});
  EXPECT_FALSE(isEmulatedIn("out/wmma.mu"));
  expectPassesOnCpu("wmma", "-DONLY_16X16X16");
  EXPECT_THAT(cpuMcc({"-c", "-DONLY_16X16X16", "--offload-arch=mp_22", "out/wmma.mu"}).err,
              HasSubstr("not known to have this wmma shape"));
}

TEST_F(Wmma, AShapeIsEmulatedUnlessTheTargetIsKnownToHaveIt) {
  const auto isEmulated = [](const std::string &code, const std::string &target) {
    const Outcome port = portTree({{"a.cu", "#include <mma.h>\n" + code}}, {"--target", target});
    EXPECT_EQ(llvm::StringRef(port.err).contains("[emulated]"), isEmulatedIn("out/a.mu")) << code;
    return isEmulatedIn("out/a.mu");
  };
  EXPECT_FALSE(isEmulated(fragmentOf("16, 16, 16, half"), "mp_31"));
  EXPECT_FALSE(isEmulated(fragmentOf("M, N, K, half"), "mp_31"));
  EXPECT_TRUE(
      isEmulated("#define M (2 * N)\nconst int N = 16;\n" + fragmentOf("M, 8, N, half"), "mp_31"));
  EXPECT_TRUE(isEmulated(fragmentOf("M, N, K, nvcuda::wmma::precision::tf32"), "mp_31"));
  EXPECT_TRUE(isEmulated(fragmentOf("16, 16, 16, half"), "mp_22"));
  EXPECT_TRUE(isEmulated(fragmentOf("M, N, K, half"), "mp_21"));
  // The author has ported these.
  EXPECT_FALSE(
      isEmulated(fragmentOf("16, 16, 16, half") + fragmentOf("32, 32, 16, half"), "mp_22"));
  EXPECT_FALSE(
      isEmulated("namespace w = mtmusa::wmma;\n" + fragmentOf("32, 8, 16, half"), "mp_31"));
}

TEST_F(Wmma, TheInstancesOfATemplateGiveItsShapes) {
  const auto program = [](const std::string &extents) {
    return R"(#include <mma.h>
#include <cstdio>
using namespace nvcuda;
template <int M, int N> __global__ void fill(float *tile) {
  wmma::fragment<wmma::accumulator, M, N, 16, float> sums;
  wmma::fill_fragment(sums, 2.0f);
  wmma::store_matrix_sync(tile, sums, N, wmma::mem_row_major);
}
int main() {
  float *tile, sum = 0;
  cudaMallocManaged(&tile, 256 * sizeof(float));
  fill<)" + extents +
           R"(><<<1, 32>>>(tile);
  cudaDeviceSynchronize();
  for (int i = 0; i < 256; ++i) sum += tile[i];
  printf("%g", sum);
}
)";
  };
  for (const std::string extents : {"16, 16", "8, 32"}) {
    portTree({{"a.cu", program(extents)}});
    EXPECT_EQ(isEmulatedIn("out/a.mu"), extents == "8, 32");
    EXPECT_EQ(buildAndRunOnCpu({"-w", "out/a.mu"}).out, "512") << extents;
  }
}

TEST_F(Wmma, AllIncludesThatShareAUnitGoTheSameWay) {
  const std::string known = "#include <mma.h>\n" + fragmentOf("16, 16, 16, half");
  portTree(
      {{"common.h", "#include <mma.h>\n"},
       {"plain.h", "int n;\n"},
       {"a.cu", "#include \"common.h\"\n#include \"plain.h\"\n" + fragmentOf("8, 8, 4, double")},
       {"tied.cu", "#include \"common.h\"\n" + known},
       {"apart.cu", "#include \"plain.h\"\n" + known}});
  EXPECT_TRUE(isEmulatedIn("out/common.h"));
  EXPECT_TRUE(isEmulatedIn("out/tied.mu"));
  EXPECT_FALSE(isEmulatedIn("out/apart.mu"));
}

} // namespace
} // namespace musaport::test
