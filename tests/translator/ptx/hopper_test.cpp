// Tensor maps, wgmma, clusters of one block, and mma with fp6, fp4 and scales.

#include "harness/emulation.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

class Hopper : public EmulationTest {
protected:
  /// Expects the program to notice a fault that is planted in one of its support headers.
  static void expectNotices(const std::string &program, const std::string &header,
                            const std::string &right, const std::string &wrong) {
    const std::string name = "musaport_support/" + header;
    const std::string text = readFile("out/" + name);
    ASSERT_THAT(text, HasSubstr(right));
    writeFiles("out", {{name, std::string(text).replace(text.find(right), right.size(), wrong)}});
    EXPECT_NE(buildAndRunOnCpu({"-O0", "-w", "out/" + program + ".mu"}).out, "passed\n") << wrong;
    writeFiles("out", {{name, text}});
  }
};

TEST_F(Hopper, TensorMapsMoveTheIsasBytes) {
  const Outcome port = portProgram("tensor_maps");
  EXPECT_THAT(port.err, HasSubstr("MUSA's own feature is TME, the tensor memory engine"));
  for (const char *flag : {"-O2", "--offload-arch=mp_22", "-fsanitize=address"})
    expectPassesOnCpu("tensor_maps", flag);
  expectNotices("tensor_maps", "tensor_map.h", "(address >> 7)", "(address >> 6)");
  expectNotices("tensor_maps", "tensor_copy.h", "index < map.sizes[i]", "index <= map.sizes[i]");
}

TEST_F(Hopper, LibcudacxxsCopiesCompleteOnItsBarrier) {
  EXPECT_THAT(portProgram("libcu_copies").err,
              HasSubstr("'cp_async_bulk_tensor_2d_global_to_shared' is emulated"));
  for (const char *flag : {"-O2", "--offload-arch=mp_22"})
    expectPassesOnCpu("libcu_copies", flag);
  expectNotices("libcu_copies", "mbarrier.h", "next.bytes += moreBytes;", "");
}

TEST_F(Hopper, OnlyLibcudacxxsOwnCopiesReplaceItsBarrier) {
  const std::string holds = "#include <cuda/barrier>\n"
                            "__device__ void f(cuda::barrier<cuda::thread_scope_block> &b);\n";
  Files files{{"a.cu", holds + "__device__ void barrier_arrive_tx() {}\n"}};
  portTree(files);
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("f(musa::barrier<"));

  // A barrier may pass from any file to the one that copies.
  files["b.cu"] = holds + R"(__device__ void g(cuda::barrier<cuda::thread_scope_block> &b) {
  __mbarrier_arrive(cuda::device::barrier_native_handle(b));
})";
  const Outcome port = portTree(files);
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("f(musaport_libcu::barrier<"));
  EXPECT_THAT(port.err, HasSubstr("b.cu:4:3: error: '__mbarrier_arrive' cannot take"));
}

TEST_F(Hopper, LibcudacxxsCopiesWithoutTheirNamespaceAreAnError) {
  const std::string kernel = "__global__ void k() { device::experimental::f(); }\n";
  EXPECT_THAT(portCode("#include <cuda/barrier>\nusing namespace cuda;\n" + kernel).err,
              HasSubstr("3:23: error: 'device::experimental' ports only with its namespace"));
  EXPECT_THAT(musaport({"check", "in"}).out, HasSubstr("0 ready, 0 emulated, 0 traps, 1 blocked"));
  portCode("#include <cuda/barrier>\nnamespace device::experimental { __device__ void f(); }\n" +
               kernel,
           {"--fail-on", "error"});
}

TEST_F(Hopper, WarpgroupsGiveThePlainProduct) {
  const Outcome port = portProgram("warpgroups");
  EXPECT_THAT(port.err, HasSubstr("MUSA's own feature is SQMMA"));
  EXPECT_THAT(port.err,
              HasSubstr("'barrier.cluster.wait.aligned' is emulated for clusters of one"));
  for (const char *flag : {"-O2", "--offload-arch=mp_22"})
    expectPassesOnCpu("warpgroups", flag);
  expectNotices("warpgroups", "warpgroup.h", "span == 16 ? stride : leading", "stride");
  expectNotices("warpgroups", "named_barriers.h",
                "musaport::wait_for_round(index, musaport::arrive_at(index, 128));", "");
}

TEST_F(Hopper, NarrowFormatsAndScalesGiveThePlainProduct) {
  EXPECT_THAT(portProgram("narrow").err, HasSubstr("is not known to take fp6, fp4 or scales"));
  for (const char *flag : {"-O2", "-DMUSAPORT_CPU_AS_CARD"})
    expectPassesOnCpu("narrow", flag);
  expectNotices("narrow", "matrix_narrow.h", "2 * ofA.holder", "ofA.holder");
}

TEST_F(Hopper, AHeaderThatOnlyMentionsAMapStopsNoKernel) {
  portTree({{"maps.h", "#include <cuda.h>\nstruct Maps { CUtensorMap a; };\n"},
            {"a.cu", "#include \"maps.h\"\n__global__ void k() {}\n"
                     "int main() { k<<<1, 1>>>(); return sizeof(Maps); }\n"}},
           {"--fail-on", "warning"});
  EXPECT_THAT(musaport({"check", "in"}).out, HasSubstr("Kernels: 1 ready, 0 emulated"));
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).status, 128);
}

TEST_F(Hopper, ALargerClusterIsAnErrorAndItsLaunchFails) {
  const auto program = [](const std::string &blocks) {
    return R"(__global__ void k(unsigned *p) { asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(*p)); }
int main(int count, char **) {
  unsigned *p;
  cudaMallocManaged(&p, 4);
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim.x = )" +
           blocks + R"(;
  cluster.val.clusterDim.y = cluster.val.clusterDim.z = 1;
  cudaLaunchConfig_t launch{2, 1, 0, 0, &cluster, 1};
  if (cudaLaunchKernelEx(&launch, k, p) != cudaSuccess) return 9;
  cudaDeviceSynchronize();
  return *p;
})";
  };
  EXPECT_THAT(portCode(program("2")).err, HasSubstr("6:15: error: a cluster of several blocks"));
  portCode(program("count"), {"--fail-on", "error"});
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).status, 1);
  const Outcome larger = execute({"./program", "two"});
  EXPECT_EQ(larger.status, 9);
  EXPECT_THAT(larger.err, HasSubstr("a cluster of several blocks has no port"));
}

using HopperWithCuda = CudaTest;

TEST_F(HopperWithCuda, TheWayBackGivesNvidiasMapsAndClustersAgain) {
  const std::string host = R"(void f(void **found, cudaLaunchConfig_t launch) {
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", found, 12000, 0);
  launch.attrs[0].id = cudaLaunchAttributeClusterDimension;
  cudaLaunchKernelEx(&launch, k, CUtensorMap());
}
)";
  portTree({{"a.cu", R"(#include <cuda.h>
__global__ void k(CUtensorMap) { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;"); }
)" + host}});
  ASSERT_THAT(readFile("out/a.mu"), testing::AllOf(HasSubstr("ENTRY_POINT"), HasSubstr("LONE")));
  EXPECT_TRUE(
      succeeded(musaport({"translate", "-d", "m2c", "out", "-o", "back", "--fail-on", "error"})));
  EXPECT_THAT(readFile("back/a.cu"), testing::EndsWith(host));
  EXPECT_TRUE(succeeded(nvcc({"-c", "-arch=sm_90", "back/a.cu"})));
}

TEST_F(HopperWithCuda, NvidiaKeepsLibcudacxxsCopiesAndGetsThemBack) {
  const std::string code = R"(#include <cuda/barrier>
int bytes() { return sizeof(cuda::barrier<cuda::thread_scope_block>); }
__global__ void k(const int *from) {
  __shared__ __align__(16) int to[4];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  init(&bar, 1);
  cuda::device::experimental::cp_async_bulk_global_to_shared(to, from, 16, bar);
  bar.wait(cuda::device::barrier_arrive_tx(bar, 1, 16));
}
)";
  portTree({{"a.cu", code}});
  ASSERT_THAT(readFile("out/a.mu"), HasSubstr("musaport_libcu::device"));
  EXPECT_THAT(musaport({"verify", "in", "out", "--arch", "sm_90"}).out, HasSubstr("1 identical"));
  EXPECT_TRUE(succeeded(musaport({"translate", "-d", "m2c", "out", "-o", "back"})));
  EXPECT_EQ(readFile("back/a.cu"), code);
  EXPECT_FALSE(fs::exists("back/musaport_support/libcu_copies.h"));
}

TEST_F(HopperWithCuda, NvidiaGetsItsOwnCodeOrTheEmulation) {
  for (const auto &[program, card] : Files{{"tensor_maps", "90"},
                                           {"libcu_copies", "90"},
                                           {"warpgroups", "90a"},
                                           {"narrow", "120a"}}) {
    SCOPED_TRACE(program);
    fs::remove_all("in");
    fs::remove_all("out");
    portTree({{"a.cu", readFile(ptxFolder() / (program + ".cu"))},
              {"self_check.h", readFile(ptxFolder() / "self_check.h")}});
    const std::string arch =
        llvm::join_items("", "-gencode=arch=compute_", card, ",code=sm_", card);
    EXPECT_TRUE(succeeded(nvcc({"-c", "-w", arch, "-include", "musaport/prelude.h", "out/a.mu"})));
    EXPECT_TRUE(succeeded(nvcc({"-c", "-w", "-arch=sm_90", "-DMUSAPORT_AS=310", "-include",
                                "musaport/prelude.h", "out/a.mu"})));
  }
}

} // namespace
} // namespace musaport::test
