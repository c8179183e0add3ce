// The reports of undefined behaviour. Each planted fault has a twin without it, which must be
// silent.

#include "harness/cpu_toolkit.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Not;

struct Planted {
  const char *name;
  /// A kernel's body, which starts at line 3. FAULTY is 1 or 0.
  const char *body;
  const char *report;
  const char *event;
};

void PrintTo(const Planted &planted, std::ostream *out) { // NOLINT(readability-identifier-naming)
  *out << planted.name;
}

std::string programWith(const std::string &body) {
  return "__device__ int table[10];\n"
         "__global__ void k(int *data, int *fresh, int *host, int *freed, int one) { const int t = "
         "threadIdx.x; __shared__ int s[64]; extern __shared__ char dynamic[];\n" +
         body + R"(
}
int main() {
  int *data, *fresh, *freed, host[64]{};
  musaMalloc(&data, 64 * sizeof(int)), musaMalloc(&fresh, 64 * sizeof(int)), musaMalloc(&freed, 4);
  musaFree(freed);
  musaMemcpy(data, host, sizeof host, musaMemcpyHostToDevice);
  musaMemset(fresh, 0, 32 * sizeof(int));
  k<<<1, 64, 10>>>(data, fresh, host, freed, 1);
  return musaDeviceSynchronize();
})";
}

Outcome buildChecked(std::vector<std::string> settings, std::vector<std::string> flags) {
  settings.insert(settings.begin(), {"env", "MUSAPORT_CPU_SANITIZE=1"});
  settings.insert(settings.end(), {cpuToolkit() / "bin/mcc", "-w", "a.mu", "-o", "program"});
  llvm::append_range(settings, flags);
  const Outcome build = execute(settings);
  EXPECT_TRUE(succeeded(build));
  return execute({"./program"});
}

class CpuUndefined : public ScratchTest, public testing::WithParamInterface<Planted> {};

TEST_P(CpuUndefined, IsReportedOnceAtItsLine) {
  writeFiles(".", {{"a.mu", programWith(GetParam().body)}});
  for (const char *way : {"MUSAPORT_CPU_FIBERS=0", "MUSAPORT_CPU_FIBERS=1"}) {
    const std::string errors = buildChecked({way}, {"-DFAULTY=1"}).err;
    EXPECT_THAT(errors, AllOf(HasSubstr(std::string(": warning: a.mu:") + GetParam().report + "\n"),
                              ContainsRegex(std::string("\n  kernel k.*, block .0, 0, 0.: ") +
                                            GetParam().event),
                              ContainsRegex("\n  .*(card|NVIDIA's).* hide")))
        << way;
    EXPECT_EQ(llvm::StringRef(errors).count(GetParam().report), 1U) << errors;
    const Outcome sound = buildChecked({way}, {"-DFAULTY=0"});
    EXPECT_TRUE(succeeded(sound));
    EXPECT_EQ(sound.err, "") << way;
  }
}

// clang-format off
INSTANTIATE_TEST_SUITE_P(, CpuUndefined, testing::Values(
  Planted{"SharedReadAfterWrite", "s[t] = t + 1; if (!FAULTY) __syncthreads();\nif (t >= 32) data[t] = s[t - 32];",
          "4: a race on shared memory", "thread .32, 0, 0. reads what thread .0, 0, 0. wrote at a.mu:3"},
  Planted{"SharedWriteAfterRead", "s[t] = t; __syncthreads(); data[t] = s[63]; if (!FAULTY) __syncthreads();\nif (t == 63) s[t] = 0;",
          "4: a race on shared memory", "thread .63, 0, 0. overwrites what thread .0, 0, 0. read at a.mu:3"},
  Planted{"WritesOfOtherValues", "if (t % 32 == 0) s[0] = FAULTY ? t + 1 : 7;\n__syncthreads(); data[t] = s[0];",
          "3: a race on shared memory", "thread .32, 0, 0. overwrites what thread .0, 0, 0. wrote"},
  Planted{"BytesOfOneWord", "if (t < 8) dynamic[FAULTY ? t / 2 : t] = t + 1;",
          "3: a race between the lanes of a warp", "thread .1, 0, 0. overwrites"},
  Planted{"AtomicBeforeItsCounterIsSet", "if (t == 0) data[0] = 5; if (!FAULTY) __syncthreads();\natomicAdd(data, 1);",
          "4: a race on global memory", "thread .32, 0, 0. overwrites what thread .0, 0, 0. wrote"},
  Planted{"Global", "if (t == 3) data[0] = 1; if (!FAULTY) __syncthreads();\nif (t == 40) data[1] = data[0];",
          "4: a race on global memory", "thread .40, 0, 0. reads what thread .3, 0, 0. wrote at a.mu:3"},
  Planted{"Lanes", "volatile int *v = s; v[t] = t + 1; if (!FAULTY) __syncwarp();\ndata[t] = v[t ^ 1];",
          "4: a race between the lanes of a warp", "thread .0, 0, 0. reads what thread .1, 0, 0. wrote"},
  Planted{"LanesOfOtherMasks", "s[t] = t + 1; __syncwarp(t % 32 < 16 ? 0xFFFF : 0xFFFF0000);\ndata[t] = s[t ^ (FAULTY ? 16 : 8)];",
          "4: a race between the lanes of a warp", "thread "},
  Planted{"FlagWithoutAFence", "if (t == 0) s[1] = 0; __syncthreads(); if (t == 0) { s[0] = 9; if (!FAULTY) atomicExch(s + 1, 1); }\n"
          "if (t == 32) { while (!FAULTY && atomicAdd(s + 1, 0) == 0) {} data[0] = s[0]; }",
          "4: a race on shared memory", "thread .32, 0, 0. reads"},
  Planted{"UnwrittenShared", "if (t < 64 - FAULTY) s[t] = 0; __syncthreads();\ndata[t] = s[63 - t];",
          "4: a read of shared memory that nothing wrote", "thread .0, 0, 0. reads 4 bytes at offset 252 of a variable of 256 bytes"},
  Planted{"UnwrittenGlobal", "if (t >= 32 + FAULTY) fresh[t] = 1;\ndata[t] = fresh[t];",
          "4: a read of device memory that nothing wrote", "thread .32, 0, 0. reads 4 bytes at offset 128 of an allocation of 256 bytes"},
  Planted{"Misaligned", "if (t == 5) *(long long *)(data + 2 - FAULTY * one) = 1;",
          "3: a misaligned access", "thread .5, 0, 0. writes 8 bytes at an address that is no multiple of 8"},
  Planted{"PastAnAllocation", "data[t + FAULTY] = 1;",
          "3: an access out of bounds, in device memory", "thread .63, 0, 0. writes 4 bytes at offset 256 of an allocation of 256 bytes"},
  Planted{"BeforeAnAllocation", "fresh[t] = __ldg(data + t - FAULTY);",
          "3: an access out of bounds, in device memory", "thread .0, 0, 0. reads 4 bytes at offset -4 of"},
  Planted{"Freed", "if (t == 0) *(FAULTY ? freed : data) = 1;",
          "3: an access out of bounds, in device memory", "thread .0, 0, 0. writes 4 bytes that have been freed"},
  Planted{"PastADeviceVariable", "if (t < 10 + FAULTY) data[t] = table[t];",
          "3: an access out of bounds, in device memory", "thread .10, 0, 0. reads 4 bytes at offset 40 of an allocation of 40 bytes"},
  Planted{"PastASharedArray", "s[t + FAULTY] = 1;",
          "3: an access out of bounds, in shared memory", "thread .63, 0, 0. writes 4 bytes at offset 256 of a variable of 256 bytes"},
  Planted{"PastDynamicMemory", "if (t < 10 + FAULTY) dynamic[t] = 1;",
          "3: an access out of bounds, in shared memory", "thread .10, 0, 0. writes 1 byte at offset 10 of the dynamic shared memory of 10"},
  Planted{"PastALocalArray", "int own[8]{one};\ndata[t] = own[t % (8 + FAULTY)];",
          "4: an access out of bounds, in a local variable", "thread .8, 0, 0. indexes"},
  Planted{"HostPointer", "fresh[t] = (FAULTY ? host : data)[t];",
          "3: a host pointer on the device", "thread .0, 0, 0. reads 4 bytes"},
  Planted{"LaneThatHasReturned", "if (t >= 48) return;\ndata[t] = __shfl_xor_sync(~0U, t, FAULTY ? 16 : 8);",
          "4: a shuffle reads a lane that takes no part", "thread .[34][0-9], 0, 0. reads lane [0-9]+, which has returned"},
  Planted{"LaneOutsideTheMask", "if (t < 8) data[t] = __shfl_sync(0xFF, t, 7 + FAULTY);",
          "3: a shuffle reads a lane that takes no part", "thread .*reads lane 8, which is outside the mask 0xff"},
  Planted{"VoterOutsideItsMask", "if (t == 4) data[t] = __ballot_sync(FAULTY ? 0 : 16, 1);",
          "3: a lane is outside its own mask", "thread .4, 0, 0. shuffles or votes with the mask 0x0"},
  Planted{"BarrierInABranch", "if (t < 64 - 4 * FAULTY * one)\n__syncthreads();",
          "4: only part of a block reaches a barrier", "threads 60-63 returned"},
  Planted{"TwoBarriers", "if (t < 64 - 32 * FAULTY * one) { data[t] = 1; __syncthreads(); }\nelse __syncthreads();",
          "4: only part of a block reaches a barrier", "some threads wait here, and others at a.mu:3"},
  Planted{"WideShift", "data[t] = 1U << (t / 2 + FAULTY);",
          "3: a shift by the full width or more", "thread .62, 0, 0. shifts"},
  Planted{"OverflowingCast", "data[t] = (unsigned char)(4.F * t + 3.5F + FAULTY);",
          "3: a cast to an integer overflows", "thread .63, 0, 0. casts"}),
  [](const auto &each) { return each.param.name; });
// clang-format on

using CpuChecks = ScratchTest;

TEST_F(CpuChecks, TheHostMayUseManagedMemoryButNotTheDevices) {
  writeFiles(".", {{"a.mu", R"(int main() {
  int *managed, *device;
  musaMallocManaged(&managed, 8), musaMalloc(&device, 8);
  managed[1] = 0;
  device[1] = 0;
  return managed[1];
})"}});
  EXPECT_THAT(buildChecked({}, {"-O2"}).err,
              ContainsRegex("^[^\n]*a.mu:5: a device pointer on the host\n[^\n]*\n[^\n]*\n$"));
}

TEST_F(CpuChecks, RunNamesTheOriginalsLineAndHasACardsResult) {
  // The lowering of the asm moves the later lines.
  writeFiles(".", {{"a.cu", R"(#include <cstdio>
__global__ void total() {
  __shared__ int part[32];
  int t = threadIdx.x;
  asm("abs.s32 %0, %0;" : "+r"(t));
  part[t] = t + 1;
  __syncthreads();
  for (int step = 16; step > 0; step /= 2)
    if (t < step) part[t] += part[t + step];
  if (t == 0) printf("%d", part[0]);
}
int main() { total<<<1, 32>>>(); return cudaDeviceSynchronize(); })"}});
  const Outcome checked = musaport({"run", "a.cu", "-o", "port"});
  ASSERT_TRUE(succeeded(checked));
  const Outcome again = execute({"port/a.out"});
  EXPECT_EQ(again.out, "528");
  EXPECT_THAT(
      again.err,
      ContainsRegex(R"(a.mu:[1-9][0-9] \(a.cu:9 in the original\): a race between the lanes)"));

  const Outcome unchecked = execute({MUSAPORT_PROGRAM, "run", "a.cu", "--no-sanitize"});
  EXPECT_EQ(unchecked.out, "528");
  EXPECT_THAT(unchecked.err, Not(HasSubstr("race")));
  EXPECT_THAT(execute({MUSAPORT_PROGRAM, "run", "a.cu"}).err,
              HasSubstr("(a.cu:9 in the original)"));

  const std::string build = "mcc port/a.mu -o whole && ./whole";
  EXPECT_THAT(
      execute({MUSAPORT_PROGRAM, "toolkit", "--cpu", "--sanitize", "--", "sh", "-c", build}).err,
      HasSubstr("(a.cu:9 in the original): a race"));
  fs::remove("a.cu");
  EXPECT_THAT(
      execute({MUSAPORT_PROGRAM, "toolkit", "--cpu", "--sanitize", "--", "sh", "-c", build}).err,
      ContainsRegex("port/a.mu:[0-9]+: a race"));
  EXPECT_THAT(musaport({"toolkit", "--sanitize", "--", "true"}).err,
              HasSubstr("--sanitize needs --cpu"));
}

TEST_F(CpuChecks, AFaultInsideAnEmulationIsReportedAtItsStatement) {
  writeFiles(".", {{"a.cu", R"(#include <cuda.h>
__global__ void k(const __grid_constant__ CUtensorMap map, const int *from) {
  __shared__ __align__(1024) int box[1024];
  const unsigned at = __cvta_generic_to_shared(box);
  if (threadIdx.x == 0) asm volatile("cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group [%0, {%2}], [%1];" :: "l"(&map), "r"(at), "r"(0));
  float d[4] = {};
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(at / 16ULL));
  __syncthreads();
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(at), "l"(from + 4 * threadIdx.x));
  box[threadIdx.x + 512] = d[0];
}
int main() {
  int *data;
  cudaMalloc(&data, 4096);
  CUtensorMap map;
  const cuuint64_t size = 64;
  const cuuint32_t box = 4, step = 1;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 1, data, &size, &size, &box, &step, {}, {}, {}, {});
  k<<<1, 128>>>(map, data);
  return cudaDeviceSynchronize();
})"}});
  EXPECT_THAT(execute({MUSAPORT_PROGRAM, "run", "a.cu"}).err,
              AllOf(HasSubstr("(a.cu:5 in the original): a read"),
                    HasSubstr("(a.cu:7 in the original): a read"),
                    HasSubstr("(a.cu:9 in the original): a race"),
                    Not(HasSubstr("musaport_support"))));
}

TEST_F(CpuChecks, ThoseThatCostNothingAreAlwaysOn) {
  writeFiles(".", {{"a.mu", "__global__ void k() { __shfl_xor_sync(~0U, 1, 1); }\n"
                            "int main() { k<<<2, 33>>>(); return musaDeviceSynchronize(); }"}});
  EXPECT_THAT(buildAndRunOnCpu({"a.mu"}).err,
              AllOf(HasSubstr("a.mu:1: a shuffle"),
                    HasSubstr("thread (32, 0, 0) reads lane 1, which the block does not have")));
  EXPECT_THAT(execute({MUSAPORT_PROGRAM, "toolkit", "--cpu", "--sanitize", "--", "./program"}).err,
              HasSubstr("kernel k() was built without the checks"));
}

TEST_F(CpuChecks, NameAStaticKernelOfRelocatableCodeAsItIsWritten) {
  writeFiles(".", {{"a.mu", "static __global__ void k() { __shfl_xor_sync(~0U, 1, 1); }\n"
                            "int main() { k<<<1, 1>>>(); return musaDeviceSynchronize(); }"}});
  EXPECT_THAT(buildAndRunOnCpu({"-fgpu-rdc", "a.mu"}).err, HasSubstr("kernel k(), block"));
}

TEST_F(CpuChecks, ASumOverAPartOfAWarpCountsOnlyItsLanes) {
  // vLLM's layer norm and llm.c's bias gradient add like this, and pass their tests on cards.
  writeFiles(".", {{"a.mu", R"(__global__ void k(int lanes) {
  if (threadIdx.x >= lanes) return;
  int count = 1;
  for (int step = 16; step > 0; step /= 2) count += __shfl_down_sync(~0U, count, step);
  EXPECT(threadIdx.x != 0 || count == lanes);
}
int main() { return runChecks([] { k<<<1, 5>>>(5); k<<<1, 32>>>(19); }); })"}});
  for (const char *level : {"-O0", "-O2"})
    EXPECT_TRUE(succeeded(
        buildAndRunOnCpu({level, "-include", sourceFolder() / "tests/cpu/expect.muh", "a.mu"})));
}

TEST_F(CpuChecks, AShiftByTheWidthGivesWhatNvidiasCardsDo) {
  writeFiles(".", {{"a.mu", R"(__global__ void k(int base) {
  const int n = base + threadIdx.x;
  EXPECT(1U << n == 0 && ~0U >> n == 0 && -8 >> n == -1 && 8 >> n == 0 && 1ULL << (n + 32) == 0);
}
int main() { return runChecks([] { k<<<1, 40>>>(32); }); })"}});
  for (const char *level : {"-O0", "-O2"})
    EXPECT_TRUE(succeeded(
        buildAndRunOnCpu({level, "-include", sourceFolder() / "tests/cpu/expect.muh", "a.mu"})));
}

} // namespace
} // namespace musaport::test
