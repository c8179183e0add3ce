// Host code that asks for the compute capability gets that of the port's card.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

constexpr const char *reads = R"(#include <cassert>
#include <cstdio>
#include <cuda_runtime.h>
#include <memory>
#include <tuple>
#include <vector>
#include "version.h"
#define CAPABILITY(p) ((p).major * 10 + (p).minor)
#define SPELL(x) #x
#define CHECK(x) ((x) ? 0 : puts(SPELL(x)))
#define ASK cudaDeviceGetAttribute
namespace app {
struct Device : cudaDeviceProp {};
template <int> const cudaDeviceProp *cached() {
  static cudaDeviceProp one;
  cudaGetDeviceProperties(&one, 0);
  return &one;
}
}
template <typename T> int of(const T &any) { return any.major * 10 + any.minor; }
int ask(cudaDeviceAttr attribute) {
  int value = 0;
  ::cudaDeviceGetAttribute(&value, attribute, 0);
  return value;
}
__global__ void k(cudaDeviceProp card, int *seen) { *seen = card.major * 10 + card.minor; }
int main() {
  cudaDeviceProp prop = *app::cached<0>();
  const std::vector<cudaDeviceProp> all{prop};
  const auto owned = std::make_unique<cudaDeviceProp>(prop);
  app::Device derived;
  cudaGetDeviceProperties(&derived, 0);
  void *opaque = &prop;
  int i = 0, high, low, *seen;
  ASK(&high, cudaDevAttrComputeCapabilityMajor, 0);
  cudaDeviceGetAttribute(&low, cudaDevAttrComputeCapabilityMinor, 0);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, k);
  cudaMallocManaged(&seen, sizeof *seen);
  k<<<1, 1>>>(prop, seen);
  cudaDeviceSynchronize();
  assert(owned->major > 5);
  CHECK(cudaGetDeviceProperties(&prop, 0) == cudaSuccess && prop.major > 5);
  const int &bound = owned.get()->major;
  const int values[] = {
      CAPABILITY(prop), of(derived), all[i++].major * 10 + all.at(0).minor,
      bound * 10 + all.begin()->minor, owned->major * 10 + (*owned).minor,
      app::cached<1>()->major * 10 + static_cast<cudaDeviceProp *>(opaque)->minor,
      (int)(prop).major * 10 + (0xff & prop.minor), high * 10 + low,
      ask(cudaDevAttrComputeCapabilityMajor) * 10 + ask(cudaDevAttrComputeCapabilityMinor),
      attributes.ptxVersion, attributes.binaryVersion, *seen};
  for (int value : values)
    printf("%d ", value);
  Version version{2, 1};
  std::tie(version.major, version.minor) = std::make_tuple(3, 1);
  printf("| %d %d %d %d", std::tie(prop.major, prop.minor) >= std::make_tuple(6, 1), of(version), i,
         ask(cudaDevAttrWarpSize) == prop.warpSize);
}
)";

Files program() {
  return {{"a.cu", reads}, {"version.h", "struct Version { int major, minor; };\n"}};
}

std::string printed(const std::string &capability) {
  std::string text;
  for (int i = 0; i < 12; ++i)
    text += capability + " ";
  return text + "| 1 31 1 1";
}

class CardOnHost : public ScratchTest {};

TEST_F(CardOnHost, EachReadOfTheRuntimeGivesTheCardAndOtherStructsKeepTheirs) {
  EXPECT_THAT(portTree(program(), {"--like", "sm_86"}).err, HasSubstr("0 errors, 0 warnings"));
  EXPECT_EQ(buildAndRunOnCpu({"-Wall", "-Wextra", "-Werror", "out/a.mu"}).out, printed("86"));
  EXPECT_EQ(execute({"env", "MUSAPORT_CPU_ARCH=mp_21", "sh", "-c",
                     (cpuToolkit() / "bin/mcc").native() + " out/a.mu -o old && ./old"})
                .out,
            printed("70"));
  EXPECT_EQ(buildAndRunOnCpu({"-DMUSAPORT_LEVEL_MP31=750", "out/a.mu"}).out, printed("75"));
}

TEST_F(CardOnHost, TheWayBackAndASecondRunUndoAndRepeatNothing) {
  portTree(program());
  ASSERT_TRUE(succeeded(musaport({"translate", "out", "-d", "m2c", "-o", "back"})));
  Files original = program();
  original["a.cu"].erase(original["a.cu"].find("::cudaDeviceGet"), 2);
  const std::string bound = "owned.get()->major";
  original["a.cu"].replace(original["a.cu"].find(bound), bound.size(), "(*owned.get()).major");
  EXPECT_EQ(readFiles("back"), original);

  writeFiles("own",
             {{"a.cpp", "int f(cudaDeviceProp *p) { return p->major; }\n"
                        "int g(Props p) { return at::cuda::getDeviceProperties(0)->major; }\n"}});
  musaport({"translate", "-i", "own"});
  const Files once = readFiles("own");
  EXPECT_THAT(once.at("a.cpp"),
              HasSubstr("MUSAPORT_CARD(at::musa::getDeviceProperties(0))->major"));
  EXPECT_TRUE(succeeded(musaport({"translate", "-i", "own"})));
  EXPECT_EQ(readFiles("own"), once);
}

/// The CPU toolkit has no driver API. This one is for a card of capability 3.1, whose kernels have
/// version 7.
constexpr const char *driver = R"(
typedef enum { MUSA_SUCCESS, MUSA_ERROR_INVALID_DEVICE } MUresult;
typedef enum { MU_DEVICE_ATTRIBUTE_WARP_SIZE, MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
               MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR } MUdevice_attribute;
typedef enum { MU_FUNC_ATTRIBUTE_NUM_REGS, MU_FUNC_ATTRIBUTE_PTX_VERSION,
               MU_FUNC_ATTRIBUTE_BINARY_VERSION } MUfunction_attribute;
static MUresult muCtxGetDevice(int *device) { return *device = 0, MUSA_SUCCESS; }
static MUresult muDeviceGetAttribute(int *value, MUdevice_attribute which, int device) {
  if (device != 0) return MUSA_ERROR_INVALID_DEVICE;
  return *value = which == 0 ? 32 : which == 1 ? 3 : 1, MUSA_SUCCESS;
}
static MUresult muDeviceComputeCapability(int *high, int *low, int device) {
  return *high = 3, *low = 1, (MUresult)device;
}
static MUresult muFuncGetAttribute(int *value, MUfunction_attribute which, void *kernel) {
  return (void)which, (void)kernel, *value = 7, MUSA_SUCCESS;
}
static MUresult muKernelGetAttribute(int *value, MUfunction_attribute which, void *kernel, int device) {
  return (void)device, muFuncGetAttribute(value, which, kernel);
}
)";

TEST_F(CardOnHost, TheDriverApiAndCGetItToo) {
  const std::string code = R"(#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include "version.h"
int main(void) {
  int v[9] = {0}, i = 0;
  struct cudaDeviceProp props[1];
  struct Version version = {3};
  const CUfunction_attribute registers = CU_FUNC_ATTRIBUTE_NUM_REGS;
  cuDeviceGetAttribute(v, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  cuDeviceGetAttribute(v + 1, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  cuDeviceComputeCapability(v + 2, v + 3, 0);
  cuFuncGetAttribute(v + 4, CU_FUNC_ATTRIBUTE_PTX_VERSION, 0);
  cuKernelGetAttribute(v + 5, CU_FUNC_ATTRIBUTE_BINARY_VERSION, 0, 0);
  cuFuncGetAttribute(v + 6, registers, 0);
  v[7] = cuDeviceGetAttribute(v + 8, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 1);
  cudaGetDeviceProperties(props, 0);
  printf("%d %d ", props[i++].major, version.major);
  printf("%d %d %d:", i, props->minor, (&version)->major);
  for (i = 0; i < 9; ++i)
    printf(" %d", v[i]);
  return 0;
}
)";
  portTree({{"a.c", code}, {"b.cpp", code}, {"version.h", "struct Version { int major; };\n"}},
           {"--like", "sm_89"});
  writeFiles("driver", {{"musa.h", driver}});
  const std::string libraries = cpuToolkit() / "lib";
  for (const auto &[compiler, file] :
       {std::pair{MUSAPORT_CC, "out/a.c"}, {MUSAPORT_CXX, "out/b.cpp"}}) {
    ASSERT_TRUE(
        succeeded(execute({compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Idriver",
                           "-isystem", cpuToolkit() / "include", file, "-L" + libraries,
                           "-Wl,-rpath," + libraries, "-lmusart", "-o", "program"})));
    EXPECT_EQ(execute({"./program"}).out, "8 3 1 9 3: 8 9 8 9 89 89 7 1 0") << file;
  }
}

TEST_F(CardOnHost, CodeForMusasOwnNumbersAndWritesAreLeftAlone) {
  const Files files{
      {"native.cpp", "bool f(musaDeviceProp prop) { return prop.major >= 3; }\n"},
      {"native.mu", "bool f(const Props &prop) { return prop.major >= 3; }\n"},
      {"torch.cpp", "int f() { return at::musa::getCurrentDeviceProperties()->major; }\n"},
      {"plain.cpp", "int f(Version version) { return version.major; }\n"},
      {"both.cpp", "struct Own { int major; };\nvoid f(cudaDeviceProp prop, Own own) {\n"
                   "#if defined(APP_USE_MUSA)\n a(prop.major);\n#elif defined(USE_ROCM)\n "
                   "b(prop.major);\n#endif\n"
                   "#ifndef __MUSACC__\n#else\n c(prop.major);\n#endif\n"
                   "prop.major = 7; d(&prop.minor, own.major); Own other{.major = 1};\n"
                   "cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 0);\n}\n"},
      {"asks.cpp", "int id = cudaDevAttrComputeCapabilityMajor;\n"}};
  portTree(files);
  for (const auto &[name, text] : readFiles("out"))
    EXPECT_THAT(llvm::StringRef(text).lower(), Not(HasSubstr("musaport"))) << name;
}

TEST_F(CardOnHost, ABitwiseAndIsARead) {
  EXPECT_THAT(portCode("int f(cudaDeviceProp prop, int m) { return (m) & prop.major; }\n").out,
              Not(HasSubstr("& prop.major")));
}

TEST_F(CardOnHost, WhatCannotBeRewrittenIsAWarning) {
  const std::string asks = "void f() { api.cuDeviceGetAttribute(&v, "
                           "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0); }\n";
  EXPECT_THAT(portTree({{"a.cpp", asks}}).err,
              testing::ContainsRegex("a.cpp:1:16: warning: [^\n]*so make it give 9.0"));
  writeFiles("kept", {{"a.cu", "int f(cudaDeviceProp p) { return p.major; }\n"}});
  EXPECT_THAT(musaport({"header", "kept", "-o", "aliases.h"}).findings(),
              ElementsAre("1:36 capability-test"));
}

TEST_F(CardOnHost, TheProgramForAGpuPassesOnTheCpuToolkit) {
  Files files = readFiles(sourceFolder() / "tests/gpu/card");
  files["self_check.h"] = readFile(sourceFolder() / "selftest/ptx/self_check.h");
  portTree(files);
  EXPECT_EQ(buildAndRunOnCpu({"out/card.mu"}).out, "passed\n");
}

class CardOnTheShim : public CudaTest {};

TEST_F(CardOnTheShim, ThePortIsTheSameCodeAsItsOriginal) {
  Files files = program();
  files["b.cu"] =
      "__global__ void k(long long *t) {\n#if __CUDA_ARCH__ >= 900\n"
      "cudaGridDependencySynchronize(); cudaTriggerProgrammaticLaunchCompletion();\n#endif\n"
      "#ifdef __CUDA_ARCH_LIST__\nconst int all[] = {__CUDA_ARCH_LIST__}; t[1] = all[0];\n#endif\n"
      "asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(*t));\n}\n";
  files["b.cu"] += "int overlap() { return cudaLaunchAttributeProgrammaticStreamSerialization; }\n";
  portTree(files, {"--like", "sm_61"});
  const Outcome outcome = musaport({"verify", "in", "out", "--no-cache"});
  EXPECT_TRUE(succeeded(outcome));
  EXPECT_THAT(outcome.out, HasSubstr("2 identical"));
  for (const char *file : {"out/a.mu", "out/b.mu"})
    EXPECT_TRUE(
        succeeded(nvcc({"-c", "-include", "musaport/prelude.h", "-DMUSAPORT_AS=310", file})));
}

} // namespace
} // namespace musaport::test
