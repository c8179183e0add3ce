// Barriers and warp-wide instructions, and what they need of kernels and launches.

#include "harness/emulation.h"

namespace musaport::test {
namespace {

class PtxThreads : public EmulationTest {
protected:
  static constexpr const char *barrier = "asm volatile(\"bar.sync 1, 64;\");";

  /// The kernels of a ported file that prepare the named barriers, by the words before their `(`.
  static std::vector<std::string> preparedIn(const std::string &path) {
    std::vector<std::string> names;
    const std::string text = readFile(path);
    for (auto parts = llvm::StringRef(text).split("() { musaport_prepare_barriers();");
         !parts.second.empty(); parts = parts.second.split("() { musaport_prepare_barriers();"))
      names.push_back(parts.first.rsplit(' ').second.str());
    return names;
  }
};

TEST_F(PtxThreads, GiveTheIsasValues) {
  const Outcome port = portProgram("threads");
  for (const char *instruction : {"'bar.arrive'", "'mbarrier.test_wait.shared.b64'"})
    EXPECT_THAT(port.err,
                testing::ContainsRegex(instruction +
                                       std::string("[^\n]*relies on other warps making progress")));
  for (const char *flag : {"-O2", "--offload-arch=mp_22", "-DMUSAPORT_NATIVE"})
    expectPassesOnCpu("threads", flag);
}

TEST_F(PtxThreads, BarriersWaitForNoWarpThatHasExitedAndMeetSyncThreads) {
  portProgram("barriers");
  for (const char *flag : {"-O2", "-O0", "--offload-arch=mp_22"})
    expectPassesOnCpu("barriers", flag);
}

TEST_F(PtxThreads, BarrierZeroIsSyncThreadsWhileNothingArrivesAtIt) {
  EXPECT_TRUE(succeeded(runKernel(R"(__global__ void other() { asm volatile("bar.arrive 1, 64;"); }
__global__ void k() {
  __shared__ int value;
  if (threadIdx.x >= 64) {
    value = 5;
    __syncthreads();
  } else if (threadIdx.x >= 32) {
    asm volatile("bar.sync 0, 96;" ::: "memory");
  } else {
    asm volatile("bar.sync %0;" :: "r"(blockDim.y - 1) : "memory");
  }
  EXPECT(value == 5);
})",
                                  96)));
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("__syncthreads();"));
}

TEST_F(PtxThreads, ThoseOfOtherCardsDoToo) {
  portProgram("other_cards");
  for (const char *flag : {"-O2", "--offload-arch=mp_22"})
    expectPassesOnCpu("other_cards", flag);
}

TEST_F(PtxThreads, WithoutArrivalsABarrierOfTheWholeBlockMeetsSyncThreads) {
  EXPECT_TRUE(succeeded(runKernel(R"(__global__ void k() {
  __shared__ int value;
  unsigned count = 0;
  if (threadIdx.x >= 32) {
    value = 5;
    __syncthreads();
    count = __syncthreads_count(1);
  } else {
    asm volatile("bar.sync 0, 64; bar.red.popc.u32 %0, 0, 64, 1;" : "=r"(count) :: "memory");
  }
  asm volatile("bar.sync 3;" ::: "memory");
  EXPECT(value == 5 && count == 64);
})",
                                  64)));
}

TEST_F(PtxThreads, KernelsThatReachANamedBarrierPrepareIt) {
  portTree({{"meet.h",
             "#define MEET " + std::string(barrier) +
                 "\n#define KERNEL extern \"C\" __global__\n"
                 "template <int N> __device__ void inner() { MEET }\n__device__ void outer();\n"
                 "struct Tile { __device__ void wait() { inner<(1 > 0)>(); } };\n"},
            {"outer.cu", "#include \"meet.h\"\n__device__ void outer() { Tile().wait(); }\n"},
            {"a.cu", "#include \"meet.h\"\n__global__ void direct() { MEET }\n__global__ void "
                     "plain() { other(); }\n"
                     "KERNEL void __launch_bounds__(64) far() { outer(); }\n"
                     "#define DEFINE(name) __global__ void name() { inner<1>(); }\nDEFINE(made)\n"
                     "void launch() { direct<<<1, 64>>>(); }\n"}});
  EXPECT_THAT(preparedIn("out/a.mu"), ElementsAre("direct", "far", "name"));
  const Files once = readFiles("out");
  EXPECT_THAT(musaport({"translate", "-i", "out"}).findings(), IsEmpty());
  EXPECT_EQ(readFiles("out"), once);

  // A kernel that is added later finds the barrier that is lowered already.
  writeFiles("out", {{"b.cu", "#include \"meet.h\"\n__global__ void late() { inner<2>(); }\n"}});
  musaport({"translate", "-i", "out"});
  EXPECT_THAT(preparedIn("out/b.mu"), ElementsAre("late"));
}

TEST_F(PtxThreads, ABarrierBehindAPastedNameIsPrepared) {
  portTree({{"a.cu", "__device__ void meet_low() { " + std::string(barrier) +
                         " }\n"
                         "#define MEET(which) meet_##which()\n#define CAT(a, b) a##b\n"
                         "__global__ void prefix() { MEET(low); }\n"
                         "__global__ void joined() { CAT(meet_, low)(); }\n"
                         "__global__ void plain() { }\n"}});
  EXPECT_THAT(preparedIn("out/a.mu"), ElementsAre("prefix", "joined"));
}

TEST_F(PtxThreads, ABarrierThatNoNameLeadsToCountsForAllKernelsOfItsUnit) {
  const std::string body = std::string("{ ") + barrier + " }";
  for (const std::string &hidden :
       {"struct S { __device__ void operator()() " + body + " };",
        "struct S { __device__ S() " + body + " };", "__device__ S::~S() " + body,
        "template <int N> __device__ S<N>::S() " + body,
        "__device__ void f() " + body + "\n__device__ auto pointer = f;",
        "template <int> __device__ void f() " + body + "\nvoid g() { launch(f<2>); }",
        "void g() { launch([] __device__ () " + body + "); }",
        "#define HELPERS __device__ void f() " + body + "\nHELPERS;",
        "#define DEFINE(name) __device__ void name() " + body + "\nDEFINE(f)"}) {
    portTree({{"hidden.h", hidden + "\n"},
              {"a.cu", "#include \"hidden.h\"\n__global__ void near() { }\n"},
              {"b.cu", "__global__ void far() { }\n"}});
    EXPECT_THAT(preparedIn("out/a.mu"), ElementsAre("near")) << hidden;
    EXPECT_THAT(preparedIn("out/b.mu"), IsEmpty()) << hidden;
  }
}

TEST_F(PtxThreads, AKernelThatIsNotPreparedIsReportedAndTraps) {
  const Outcome port = portTree(
      {{"meet.h", "__device__ void meet() { " + std::string(barrier) + " }\n"},
       {"a.mu",
        "#include \"meet.h\"\n__global__ void k() { meet(); }\n"
        "int main() { k<<<1, 96>>>(); return musaDeviceSynchronize() != musaSuccess; }\n"}});
  EXPECT_THAT(port.err,
              HasSubstr("a.mu:2:21: error: this kernel may reach an emulated named barrier"));
  EXPECT_THAT(buildAndRunOnCpu({"out/a.mu"}).err, HasSubstr("trapped"));
}

TEST_F(PtxThreads, TheToolkitsBarrierObjectsAreNotEmulated) {
  const std::string arrives =
      "__device__ void f(long *p) { asm(\"mbarrier.arrive.b64 _, [%0];\" :: \"l\"(p)); }\n";
  const Outcome port = portTree(
      {{"f.h", arrives},
       {"a.cu", "#include \"f.h\"\n__device__ void g() { f(barrier_native_handle(b)); }\n"},
       {"apart.cu", arrives}});
  EXPECT_THAT(port.err, HasSubstr("also use 'barrier_native_handle'"));
  EXPECT_EQ(readFile("out/f.h"), arrives);
  EXPECT_THAT(readFile("out/apart.mu"), HasSubstr("musaport_mbarrier_arrive"));
}

TEST_F(PtxThreads, AWaitForEarlierKernelsGoesOnlyWithTheirOverlap) {
  const std::string waits = "__global__ void k() { asm volatile(\"griddepcontrol.wait;\"); }\n";
  const std::string overlaps = "#define ID cudaLaunchAttributeProgrammaticStreamSerialization\n"
                               "int id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;\n";
  EXPECT_THAT(portTree({{"a.cu", waits}, {"launch.cpp", overlaps}}, {"--fail-on", "warning"}).err,
              HasSubstr("kernels must not overlap"));
  writeFiles("out", {{"use.cpp", "#include \"launch.cpp\"\nID\n"}});
  EXPECT_THAT(execute({MUSAPORT_CXX, "-E", "-P", "out/use.cpp"}).out,
              HasSubstr("int id = MU_LAUNCH_ATTRIBUTE_IGNORE;\nmusaLaunchAttributeIgnore\n"));

  portTree({{"a.cu", waits},
            {"launch.cpp", overlaps + "int other = cudaLaunchAttributeProgrammaticEvent;\n"}});
  EXPECT_EQ(readFile("out/a.mu"), waits);
  EXPECT_THAT(readFile("out/launch.cpp"), Not(HasSubstr("musaport")));

  portTree({{"a.cu", ""}, {"launch.cpp", overlaps}});
  EXPECT_THAT(readFile("out/launch.cpp"), Not(HasSubstr("musaport")));

  EXPECT_THAT(
      portTree({{"a.cu", waits},
                {"launch.cpp", "// MUSIFY_EXCL_START\n" + overlaps + "// MUSIFY_EXCL_STOP\n"}})
          .err,
      HasSubstr("error: replace 'cudaLaunchAttributeProgrammaticStreamSerialization'"));
}

} // namespace
} // namespace musaport::test
