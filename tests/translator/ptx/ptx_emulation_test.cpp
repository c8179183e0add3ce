#include "harness/emulation.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

using MatrixLayouts = CudaTest;

TEST_F(MatrixLayouts, AreCutes) {
  if (llvm::StringRef(MUSAPORT_CUTE).empty())
    MUSAPORT_MISSING_TOOL("CuTe's headers were not found; scripts/test.sh installs them");
  const fs::path folder = ptxFolder() / "matrix";
  ASSERT_TRUE(succeeded(hostCompiler(MUSAPORT_CXX, {"-std=c++17", "-w", "-I", MUSAPORT_CUTE, "-I",
                                                    cudaIncludeFolder() / "cccl",
                                                    folder / "generate.cpp", "-o", "generate"})));
  // The generator numbers its tables in the order in which its compiler evaluates arguments.
  const auto expanded = [](llvm::StringRef text) {
    std::map<std::string, std::string> tables;
    std::string rest;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      const bool isTable = line.consume_front("const Layout ");
      if (isTable)
        tables[line.split('{').first.str()] = line.split('{').second;
      for (const llvm::StringRef part : llvm::split(isTable ? "" : line, ", ")) {
        const auto table = tables.find(part.rtrim("});").str());
        rest += table != tables.end() ? table->second : part;
      }
    }
    return rest;
  };
  EXPECT_TRUE(expanded(execute({"./generate"}).out) == expanded(readFile(folder / "matrix.cu")))
      << "matrix.cu must be what generate.cpp prints";
}

class MatrixForms : public ScratchTest {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    const fs::path folder = ptxFolder() / "matrix";
    findings = portTree({{"matrix.cu", readFile(folder / "matrix.cu")},
                         {"check.h", readFile(folder / "check.h")}},
                        {"--fail-on", "error"})
                   .err;
  }

  /// Runs the very code that a card gets.
  static constexpr const char *asCard = "-DMUSAPORT_CPU_AS_CARD";
  std::string findings;
};

TEST_F(MatrixForms, MatchPlainArithmeticInCutesLayoutsAndCostWhatTheyReport) {
  // Optimising these takes most of the time, so only one build does.
  for (const auto &[target, level] :
       {std::pair{"--offload-arch=mp_31", "-O2"}, {"--offload-arch=mp_22", "-O0"}}) {
    const Outcome run = buildAndRunOnCpu({asCard, target, level, "-w", "out/matrix.mu"});
    EXPECT_TRUE(succeeded(run)) << target;
    EXPECT_EQ(llvm::count(run.out, '\n'), 104);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(run.out).trim(), '\n')) {
      const auto [form, shuffles] = line.rsplit(' ');
      const std::string cost = ("'" + form + "' is emulated with " + shuffles + " shuffles").str();
      EXPECT_NE(findings.find(cost), std::string::npos) << cost;
    }
    EXPECT_THAT(run.out, HasSubstr("m16n8k16.row.col.f32.f16.f16.f32 28\n"));
  }
}

TEST_F(MatrixForms, TheCpuToolkitsShortcutsMatchTooWithoutShuffles) {
  const Outcome run = buildAndRunOnCpu({"-O2", "-w", "out/matrix.mu"});
  EXPECT_TRUE(succeeded(run));
  EXPECT_EQ(llvm::count(run.out, '\n'), 104);
  EXPECT_THAT(run.out, HasSubstr("m16n8k16.row.col.f32.f16.f16.f32 0\n"));
}

TEST_F(MatrixForms, AWrongLayoutFails) {
  std::string header = readFile("out/musaport_support/matrix.h");
  const std::string right = "rows * slice + row";
  writeFiles("out", {{"musaport_support/matrix.h",
                      header.replace(header.find(right), right.size(), "BCount * row + slice")}});
  EXPECT_THAT(buildAndRunOnCpu({asCard, "-O0", "-w", "out/matrix.mu"}).out,
              HasSubstr("FAILED mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
}

TEST_F(MatrixForms, TheNativePathMatchesOnTheModelOfMp31sUnit) {
  const Outcome run = buildAndRunOnCpu({asCard, "-DMUSAPORT_NATIVE", "-O0", "-w", "out/matrix.mu"});
  EXPECT_TRUE(succeeded(run));
  for (const char *form :
       {"m16n8k16.row.col.f32.f16.f16.f32 4", "m16n8k16.row.col.f16.f16.f16.f16 4",
        "m16n8k8.row.col.f32.bf16.bf16.f32 4", "m16n8k4.row.col.f32.tf32.tf32.f32 4",
        "m16n8k8.row.col.f32.tf32.tf32.f32 4", "m16n8k32.row.col.f32.e5m2.e4m3.f32 4",
        "m16n8k32.row.col.s32.s8.s8.s32 4", "m16n8k16.row.col.s32.u8.u8.s32 4",
        "m16n8k32.row.col.s32.s8.u8.s32.satfinite 28", "m16n8k32.row.col.s32.s4.s4.s32 14"})
    EXPECT_THAT(run.out, HasSubstr("mma.sync.aligned." + std::string(form) + "\n"));
  // Without the swap of A's registers, the model of the unit gives other sums.
  std::string header = readFile("out/musaport_support/matrix_native.h");
  for (const auto &[right, wrong] :
       {std::pair{"left[i] =", "left[2 * i] ="}, {"left[taken + i] =", "left[2 * i + 1] ="}})
    header.replace(header.find(right), std::strlen(right), wrong);
  writeFiles("out", {{"musaport_support/matrix_native.h", header}});
  EXPECT_THAT(buildAndRunOnCpu({"-DMUSAPORT_NATIVE", "-O0", "-w", "out/matrix.mu"}).out,
              HasSubstr("FAILED mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
}

using PtxCopies = EmulationTest;

TEST_F(PtxCopies, GiveTheIsasBytesAndReadNoOthers) {
  const Outcome port = portProgram("copies");
  EXPECT_THAT(port.err, HasSubstr("note: 'prefetch.global.L2' only tunes speed"));
  EXPECT_THAT(port.err, HasSubstr("no longer overlaps other work [emulated]"));
  for (const char *flag :
       {"-O2", "--offload-arch=mp_22", "-fsanitize=address", "-DMUSAPORT_NATIVE"})
    expectPassesOnCpu("copies", flag);
}

TEST_F(PtxCopies, OnTheNativePathLandOnlyAtTheirWait) {
  EXPECT_TRUE(succeeded(runKernel(R"(__device__ int seven = 7;
__global__ void k() {
  __shared__ int slot;
  slot = 0;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.commit_group;"
               :: "r"(unsigned(__cvta_generic_to_shared(&slot))), "l"(&seven) : "memory");
#ifdef MUSAPORT_NATIVE
  EXPECT(slot == 0);
#endif
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  EXPECT(slot == 7);
})",
                                  1)));
  EXPECT_TRUE(succeeded(buildAndRunOnCpu({"-DMUSAPORT_NATIVE", "-w", "out/a.mu"})));
}

TEST_F(PtxCopies, TakeLongEnoughForOtherWarpsToFinishTheirReads) {
  EXPECT_TRUE(succeeded(runKernel(R"(__device__ int seven = 7;
__global__ void k() {
  __shared__ int slot;
  slot = 3;
  __syncthreads();
  for (int i = 0; i < 50; ++i)
    __syncwarp();
  EXPECT(slot == 3);
  if (threadIdx.x % 32 == 0)
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.wait_all;"
                 :: "r"(unsigned(__cvta_generic_to_shared(&slot))), "l"(&seven) : "memory");
  __syncthreads();
  EXPECT(slot == 7);
})",
                                  128)));
  EXPECT_TRUE(succeeded(buildAndRunOnCpu({"-DMUSAPORT_NATIVE", "-w", "out/a.mu"})));
}

using PtxEmulation = CudaTest;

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
      {"mma.sp.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32" + operands, "has no lowering"},
      {"mma.sync.aligned.kind::mxf4.m16n8k32.row.col.f32.e2m1.e2m1.f32" + operands,
       "has no lowering"},
      {"wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 {%0}", "only its dense forms"},
      {"wgmma.mma_async.sync.aligned.m64n12k16.f32.f16.f16 {%0}", "SQMMA"},
      {"tcgen05.fence::before_thread_sync; not.b32 %0, %0", "SQMMA"},
      {"cp.async.bulk.tensor.3d.global.shared::cta.im2col_no_offs.bulk_group [%0, {%0}], [%0]",
       "TME"},
      {"tensormap.replace.tile.rank.shared::cta.b1024.b32 [%0], 1", "TME"},
      {"multimem.st.relaxed.gpu.b32 [%0], %0", "MCCL"},
      {"cp.async.bulk.tensor.1d.shared::cluster.global.multicast::cluster [%0]", "several blocks"},
      {"st.async.shared::cluster.u32 [%0], %0, [%0]", "through global memory"},
      {"mma.sync.aligned.m16n8k8.col.col.f32.f16.f16.f32" + operands, "has no lowering"},
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.bf16.f32" + operands, "has no lowering"},
      {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" + operands, "should have 4 registers"},
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32.satfinite" + operands, "'.satfinite'"},
      {"ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {%0,%0}, [%0]", "has no lowering"},
      {"st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %0, [%0]",
       "clusters of several blocks have no portable form"}};
  for (const auto &[ptx, reason] : reasons) {
    const std::string code = "__device__ void f(int x) { asm(\"" + ptx + ";\" : \"+r\"(x)); }";
    const Outcome port = portCode(code);
    EXPECT_EQ(port.out, code);
    EXPECT_THAT(port.err, HasSubstr(reason)) << ptx;
  }
}

} // namespace
} // namespace musaport::test
