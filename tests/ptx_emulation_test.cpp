#include "base/read_file.h"
#include "support/ptx_forms.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

class PtxEmulation : public CudaTest {
protected:
  /// Builds in/NAME.cu and its port with nvcc, and runs both.
  static void runBothOnTheGpu(const std::string &name) {
    ASSERT_TRUE(succeeded(nvcc({"-arch=sm_90", "-w", "in/" + name + ".cu", "-o", "asm"})));
    ASSERT_TRUE(succeeded(nvcc({"-arch=sm_90", "-w", "-DMUSAPORT_AS=310", "-include",
                                "musaport/prelude.h", "out/" + name + ".mu", "-o", "lowered"})));
    for (const char *program : {"./asm", "./lowered"}) {
      const Outcome run = execute({program});
      if (run.status == 77)
        GTEST_SKIP() << "no GPU: the asm and its lowering were compiled, not run";
      EXPECT_TRUE(succeeded(run)) << program;
    }
  }
};

class MatrixForms : public PtxEmulation {
protected:
  void SetUp() override {
    PtxEmulation::SetUp();
    if (IsSkipped())
      return;
    if (llvm::StringRef(MUSAPORT_CUTE).empty())
      GTEST_SKIP() << "CuTe's headers were not found; scripts/test.sh installs them";
    const fs::path folder = ptxFolder() / "matrix";
    ASSERT_TRUE(succeeded(hostCompiler(MUSAPORT_CXX, {"-std=c++17", "-w", "-I", MUSAPORT_CUTE, "-I",
                                                      cudaIncludeFolder() / "cccl",
                                                      folder / "generate.cpp", "-o", "generate"})));
    findings = portTree({{"matrix.cu", execute({"./generate"}).out},
                         {"check.h", readFile(folder / "check.h")}},
                        {"--fail-on", "error"})
                   .err;
  }

  std::string findings;
};

TEST_F(MatrixForms, MatchPlainArithmeticInCutesLayoutsAndCostWhatTheyReport) {
  for (const char *target : {"--offload-arch=mp_31", "--offload-arch=mp_22"}) {
    const Outcome run = buildAndRunOnCpu({target, "-w", "out/matrix.mu"});
    EXPECT_TRUE(succeeded(run)) << target;
    EXPECT_EQ(llvm::count(run.out, '\n'), 81);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(run.out).trim(), '\n')) {
      const auto [form, shuffles] = line.rsplit(' ');
      const std::string cost = ("'" + form + "' is emulated with " + shuffles + " shuffles").str();
      EXPECT_NE(findings.find(cost), std::string::npos) << cost;
    }
    EXPECT_THAT(run.out, HasSubstr("m16n8k16.row.col.f32.f16.f16.f32 28\n"));
  }
}

TEST_F(MatrixForms, AWrongLayoutFails) {
  std::string header = readFile("out/musaport_support/matrix.h");
  const std::string right = "rows * slice + row";
  writeFiles("out", {{"musaport_support/matrix.h",
                      header.replace(header.find(right), right.size(), "BCount * row + slice")}});
  EXPECT_THAT(buildAndRunOnCpu({"-w", "out/matrix.mu"}).out,
              HasSubstr("FAILED mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
}

TEST_F(MatrixForms, PassAsAsmAndLoweredOnTheGpu) {
  runBothOnTheGpu("matrix");
}

TEST_F(PtxEmulation, CopiesGiveTheIsasBytesAndReadNoOthers) {
  const Outcome port =
      portTree({{"copies.cu", readFile(ptxFolder() / "copies.cu")}}, {"--fail-on", "error"});
  EXPECT_THAT(port.err, HasSubstr("note: 'prefetch.global.L2' only tunes speed"));
  EXPECT_THAT(port.err, HasSubstr("no longer overlaps other work [emulated]"));
  for (const char *flag : {"-O2", "--offload-arch=mp_22", "-fsanitize=address"})
    EXPECT_EQ(buildAndRunOnCpu({flag, "-w", "out/copies.mu"}).out, "copies passed\n") << flag;
}

TEST_F(PtxEmulation, CopiesPassAsAsmAndLoweredOnTheGpu) {
  portTree({{"copies.cu", readFile(ptxFolder() / "copies.cu")}});
  runBothOnTheGpu("copies");
}

TEST_F(PtxEmulation, NvidiaKeepsItsInstructionsAndASecondRunChangesNothing) {
  const std::string code = R"(#include <cuda_runtime.h>
#define WAIT() asm volatile("cp.async.wait_all;")
inline __device__ void f(unsigned *p, int n) {
  if (n > 0)
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(p[cudaSuccess]) : "r"(p[1]));
  else
    WAIT();
  if (n > 1) asm volatile("prefetch.global.L2 [%0];" :: "l"(p)); else p[2] = 1;
}
)";
  portTree({{"f.h", code},
            {"a.cu", "#include \"f.h\"\n__global__ void k(unsigned *p, int n) { f(p, n); }\n"}});
  EXPECT_THAT(readFile("out/f.h"), Not(HasSubstr("cudaSuccess")));
  std::vector<std::string> verify{"verify", "in", "out", "--cuda-path", cudaFolder()};
  EXPECT_THAT(musaport(verify).out, HasSubstr("1 identical"));
  verify.insert(verify.end(), {"--as", "mp_31"});
  const Outcome asMusa = musaport(verify);
  EXPECT_EQ(asMusa.status, 0) << asMusa.out;
  EXPECT_THAT(asMusa.out, HasSubstr("(lowered PTX)"));
  EXPECT_TRUE(succeeded(nvcc({"-arch=sm_90", "-cubin", "-Werror=all-warnings", "-include",
                              "musaport/prelude.h", "out/a.mu"})));
  const Files once = readFiles("out");
  EXPECT_THAT(musaport({"translate", "-i", "out"}).findings(), IsEmpty());
  EXPECT_EQ(readFiles("out"), once);
}

using PtxRefusals = ScratchTest;

TEST_F(PtxRefusals, MatrixAndCopyFormsWithoutALoweringStay) {
  const std::string operands = " {%0,%0,%0,%0}, {%0,%0}, {%0}, {%0,%0,%0,%0}";
  const Files reasons{
      {"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" + operands, "sparse"},
      {"mma.sync.aligned.m16n8k8.col.col.f32.f16.f16.f32" + operands, "has no lowering"},
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.bf16.f32" + operands, "has no lowering"},
      {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" + operands, "should have 4 registers"},
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32.satfinite" + operands, "'.satfinite'"},
      {"ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {%0,%0}, [%0]", "has no lowering"},
      {"cp.async.mbarrier.arrive.shared.b64 [%0]", "no portable form"},
      {"cp.async.bulk.commit_group", "no portable form"}};
  for (const auto &[ptx, reason] : reasons) {
    const std::string code = "__device__ void f(int x) { asm(\"" + ptx + ";\" : \"+r\"(x)); }";
    const Outcome port = portCode(code);
    EXPECT_EQ(port.out, code);
    EXPECT_THAT(port.err, HasSubstr(reason)) << ptx;
  }
}

} // namespace
} // namespace musaport::test
