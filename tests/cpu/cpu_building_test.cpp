// Building against the CPU toolkit, as build files do against an SDK.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

using CpuBuilding = ScratchTest;

constexpr const char *tripler = R"(
__global__ void triple(int *value) { *value *= 3; }
extern "C" int tripled(int value) {
  int *managed;
  musaMallocManaged(&managed, sizeof value);
  *managed = value;
  triple<<<1, 1>>>(managed);
  return musaDeviceSynchronize() == musaSuccess ? *managed : -1;
}
)";
constexpr const char *callerOfTripler =
    "extern \"C\" int tripled(int);\nint main() { return tripled(14); }\n";

Outcome inShell(const std::string &script) {
  return execute({"env", "MUSA_PATH=" + cpuToolkit().native(), std::string("CXX=") + MUSAPORT_CXX,
                  std::string("CC=") + MUSAPORT_CC, std::string("CMAKE=") + MUSAPORT_CMAKE, "bash",
                  "-ec", "PATH=$MUSA_PATH/bin:$PATH\n" + script});
}

TEST_F(CpuBuilding, TheCommandPrintsItsRoot) {
  EXPECT_EQ(execute({MUSAPORT_PROGRAM, "toolkit", "--cpu"}).out,
            fs::canonical(cpuToolkit()).native() + "\n");
  EXPECT_THAT(cpuMcc({"--version"}).out, HasSubstr("CPU model of MUSA"));
}

TEST_F(CpuBuilding, ACommandRunsInItsEnvironmentAndLaunchesAreCounted) {
  writeFiles(".", {{"a.mu", tripler},
                   {"main.cpp", callerOfTripler},
                   {"CMakeLists.txt",
                    "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
                    "find_package(MUSAToolkit REQUIRED mublas)\nfind_package(MUSA REQUIRED)\n"
                    "musa_add_executable(p a.mu main.cpp)\n"}});
  const auto under = [](const std::string &script) {
    return execute({MUSAPORT_PROGRAM, "toolkit", "--cpu", "--", "sh", "-c", script});
  };
  const Outcome build =
      under(std::string("mcc -c a.mu && ") + MUSAPORT_CMAKE + " -B b && make -C b");
  ASSERT_TRUE(succeeded(build));
  EXPECT_THAT(build.err, HasSubstr("warning: no kernel was launched"));
  const Outcome run = under("b/p; b/p");
  EXPECT_EQ(run.status, 42);
  EXPECT_EQ(run.err, "musaport: 2 kernels were launched on the CPU toolkit\n");
  EXPECT_THAT(
      execute({MUSAPORT_PROGRAM, "toolkit", "--", "sh", "-c", "command -v mcc; echo $MUSA_HOME"})
          .out,
      testing::MatchesRegex(".*/lib/musaport/bin/mcc\n.*/lib/musaport\n"));
  EXPECT_THAT(musaport({"toolkit", "--cpu", "--", "absent"}).err,
              HasSubstr("absent: no such command"));
  EXPECT_THAT(musaport({"toolkit", "--"}).err, HasSubstr("name a command"));
}

TEST_F(CpuBuilding, BothMccsReadOptionsAsClangDoes) {
  writeFiles(".", {{"a.mu", "#include <own.h>\nstatic_assert(ONE + TWO + THREE == 6, \"\");\n"},
                   {"folder/own.h", "#define ONE 1\n"},
                   {"two.h", "#define TWO 2\n"}});
  for (const fs::path &toolkit : {cpuToolkit(), cpuToolkit().parent_path() / "musaport"}) {
    if (toolkit != cpuToolkit() && !fs::exists(MUSAPORT_NVCC))
      continue;
    const std::string mcc = toolkit / "bin/mcc";
    EXPECT_TRUE(succeeded(execute({mcc, "--sysroot", "/", "--include-directory", "folder",
                                   "-imacros", "two.h", "--define-macro=THREE=3", "--std", "c++17",
                                   "--compile", "a.mu", "--output", "b.o"})));
    EXPECT_TRUE(fs::remove("b.o"));
    EXPECT_THAT(execute({mcc, "-w", "--version"}).out, testing::StartsWith("clang version 14."));
  }
}

TEST_F(CpuBuilding, DependenciesIncludeWhatOnlyTheDevicePassReads) {
  writeFiles(".",
             {{"a.mu",
               "#ifdef __MUSA_ARCH__\n#include \"device.h\"\n#else\n#include \"host.h\"\n#endif\n"},
              {"device.h", ""},
              {"host.h", ""}});
  const auto both = testing::AllOf(HasSubstr("a.o:"), HasSubstr("device.h"), HasSubstr("host.h"));
  ASSERT_TRUE(succeeded(cpuMcc({"-MD", "-c", "a.mu"})));
  EXPECT_THAT(readFile("a.d"), both);
  EXPECT_THAT(cpuMcc({"-MM", "a.mu"}).out, both);
}

TEST_F(CpuBuilding, HostCodeMayUseOpenMp) {
  writeFiles(".", {{"a.mu", std::string("#include <omp.h>\n") + tripler + R"(int main() {
  int sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : sum)
  {
    int *value;
    musaMallocManaged(&value, sizeof *value);
    *value = omp_get_thread_num();
    triple<<<1, 1>>>(value);
    musaDeviceSynchronize();
    sum += *value;
  }
  return sum;
})"}});
  EXPECT_EQ(buildAndRunOnCpu({"-fopenmp", "a.mu"}).status, 18);
}

TEST_F(CpuBuilding, TheDriverLoadsAModuleFromAFileOrFromMemory) {
  writeFiles(".", {{"k.mu", "extern \"C\" __global__ void add(int *p) { *p += STEP; }\n"},
                   {"a.cpp", R"(#include <musa.h>
#include <fstream>
#include <iterator>
#include <string>
int main() {
  MUcontext context; MUmodule modules[2]; MUfunction add; MUdeviceptr value;
  if (muCtxCreate(&context, 0, 0) != MUSA_ERROR_NOT_INITIALIZED || muInit(0) || muCtxCreate(&context, 0, 0)) return 1;
  std::ifstream file("ten.elf");
  const std::string image(std::istreambuf_iterator<char>(file), {});
  if (muModuleLoad(modules, "a.cpp") != MUSA_ERROR_INVALID_IMAGE || muModuleLoad(modules, "one.elf") ||
      muModuleLoadData(modules + 1, image.data()) || muMemAlloc(&value, 4) || muMemsetD8(value, 0, 4)) return 2;
  void *arguments[]{&value};
  for (MUmodule module : modules)
    if (muModuleGetFunction(&add, module, "absent") != MUSA_ERROR_NOT_FOUND || muModuleGetFunction(&add, module, "add") ||
        muLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0)) return 3;
  int result;
  return muMemcpyDtoH(&result, value, 4) ? 4 : result;
})"}});
  ASSERT_TRUE(succeeded(cpuMcc({"--cuda-device-only", "-DSTEP=1", "k.mu", "-o", "one.elf"})));
  ASSERT_TRUE(
      succeeded(cpuMcc({"--cuda-device-only", "-c", "-DSTEP=10", "k.mu", "-o", "ten.elf"})));
  EXPECT_EQ(buildAndRunOnCpu({"a.cpp", "-lmusa"}).status, 11);
}

TEST_F(CpuBuilding, OnlyAProgramThatUsesOpenBlasNeedsIt) {
  writeFiles(
      ".", {{"a.cpp", "#include <mublas.h>\nint main(int count, char **) { mublasHandle_t handle; "
                      "return count > 1 ? int(mublasCreate(&handle)) : int(musaFree(0)); }"}});
  ASSERT_TRUE(succeeded(cpuMcc({"a.cpp", "-lmublas"})));
  EXPECT_TRUE(succeeded(execute({"env", "MUSAPORT_OPENBLAS=/absent.so", "./a.out"})));
  const Outcome needed = execute({"env", "MUSAPORT_OPENBLAS=/absent.so", "./a.out", "blas"});
  EXPECT_NE(needed.status, 0);
  EXPECT_THAT(needed.err, HasSubstr("need OpenBLAS (Debian: libopenblas0-pthread)"));
}

TEST_F(CpuBuilding, ThePlainHostCompilerLinksAndLoadsItsLibraries) {
  writeFiles(
      ".",
      {{"a.mu", tripler},
       {"main.cpp", callerOfTripler},
       {"load.c",
        "#include <dlfcn.h>\nint main(void) { void *library = dlopen(\"./libown.so\", RTLD_NOW);\n"
        "int got = ((int (*)(int))dlsym(library, \"tripled\"))(14); dlclose(library); return got; "
        "}\n"}});
  ASSERT_TRUE(succeeded(inShell(R"(
mcc -fPIC -c a.mu && $CXX -shared a.o -o liba.so && ar rc libstatic.a a.o && mcc -shared a.o -o libown.so
runtime=(-L"$MUSA_PATH/lib" -Wl,-rpath,"$MUSA_PATH/lib" -lmusart)
$CXX main.cpp ./liba.so "${runtime[@]}" -o shared && $CXX main.cpp libstatic.a "${runtime[@]}" -o static
$CC load.c -ldl -o loaded)")));
  for (const char *program : {"./shared", "./static", "./loaded"})
    EXPECT_EQ(execute({program}).status, 42) << program;
}

TEST_F(CpuBuilding, TheHeadersServePlainCAndOldCpp) {
  writeFiles(".",
             {{"a.c", "#include <musa_runtime.h>\n#include <musa.h>\n#include <mufft.h>\n#include "
                      "<mublasLt.h>\n#include <musolverDn.h>\n#include <musparse.h>\n"
                      "int main(void) { struct musaDeviceProp p; musaGetDeviceProperties(&p, 0); "
                      "return p.warpSize; }\n"},
              {"b.cpp",
               "#include <musa_runtime.h>\n#include <musa_fp4.h>\n"
               "int main() { return int(float(__mt_fp4_e2m1(__half(2.0F) * __half(2.6F)))); }\n"}});
  ASSERT_TRUE(succeeded(inShell(R"(
flags=(-Wall -Wextra -Werror -I"$MUSA_PATH/include" -L"$MUSA_PATH/lib" -Wl,-rpath,"$MUSA_PATH/lib")
$CC -std=c99 a.c "${flags[@]}" -lmusart -o a && $CXX -std=c++11 b.cpp "${flags[@]}" -o b)")));
  EXPECT_EQ(execute({"./a"}).status, 32);
  EXPECT_EQ(execute({"env", "MUSAPORT_CPU_ARCH=mp_22", "./a"}).status, 128);
  EXPECT_EQ(execute({"./b"}).status, 6);
}

TEST_F(CpuBuilding, RelocatableDeviceCodeSharesFunctionsAndVariables) {
  writeFiles(".", {{"shared.muh", R"(
extern __device__ int base;
extern __managed__ int total;
inline __device__ int &slot() { __shared__ int value; return value; }
inline __host__ __device__ int side() {
#ifdef __MUSA_ARCH__
  return 1;
#else
  return 100;
#endif
}
__device__ void addOwn();
void setOwn(int value);
static __constant__ int own;
)"},
                   {"a.mu", R"(#include "shared.muh"
__device__ int base;
__managed__ int total;
__device__ void addOwn() { slot() += own + side(); }
void setOwn(int value) { musaMemcpyToSymbol(own, &value, sizeof value); }
)"},
                   {"b.mu", R"(#include "shared.muh"
__global__ void k() { slot() = base + own; addOwn(); total += slot(); }
int main() {
  const int ten = 10, two = 2;
  musaMemcpyToSymbol(base, &ten, sizeof ten);
  musaMemcpyToSymbol(own, &two, sizeof two);
  setOwn(4);
  total = side();
  k<<<1, 1>>>();
  musaDeviceSynchronize();
  return total;
})"}});
  EXPECT_EQ(inShell("mcc -dc a.mu && mcc -fgpu-rdc -g -c b.mu && mcc -dlink a.o b.o -o link.o && "
                    "ar rc liba.a a.o\n"
                    "mcc b.o link.o -L. -la -lmusart && ./a.out")
                .status,
            117);
  EXPECT_THAT(cpuMcc({"-c", "b.mu"}).err,
              testing::AllOf(HasSubstr("b.mu: device code uses '"), HasSubstr("-fgpu-rdc")));
}

TEST_F(CpuBuilding, ARequestForTooMuchSharedMemoryFailsAndGivesBothSizes) {
  writeFiles(".", {{"a.mu", R"(__global__ void k() {}
int ask(int n) { return musaFuncSetAttribute(k, musaFuncAttributeMaxDynamicSharedMemorySize, n); }
int main() { return 10 * ask(192 * 1024) + ask(192 * 1024 + 1); })"}});
  const Outcome run = buildAndRunOnCpu({"a.mu"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("asks for 196609 bytes of dynamic shared memory, and its target "
                                 "has 196608"));
}

TEST_F(CpuBuilding, AStaticObjectMayLaunchAKernel) {
  writeFiles(".", {{"a.mu", "extern \"C\" int tripled(int);\nstruct Early { int value = "
                            "tripled(2); ~Early() { printf(\"%d\", tripled(value)); } } early;\n" +
                                std::string(tripler) + "int main() {}\n"}});
  EXPECT_EQ(buildAndRunOnCpu({"a.mu"}).out, "18");
}

TEST_F(CpuBuilding, WritesDependencyFilesAndKeepsOddNamesAsText) {
  writeFiles("my $dir", {{"a b.cpp", "#include \"own.muh\"\nstatic_assert(sizeof TEXT == 8);\n"},
                         {"own.muh", tripler}});
  writeFiles(".", {{"flags", "'-DTEXT=\"a $b `c\"' -x musa -mtgpu"}});
  ASSERT_TRUE(succeeded(cpuMcc({"@flags", "-MMD", "-c", "my $dir/a b.cpp", "-o", "my $dir/a.o"})));
  EXPECT_THAT(readFile("my $dir/a.d"),
              testing::AllOf(testing::StartsWith("my\\ $$dir/a.o:"), HasSubstr("own.muh")));
}

TEST_F(CpuBuilding, PortedMakefilesAndCMakeProjectsBuildUnchanged) {
  ASSERT_TRUE(succeeded(musaport({"translate", sourceFolder() / "samples", "-o", "port"})));
  const Outcome outcome = inShell(R"(
make -s -C port int8_dot && port/int8_dot
"$CMAKE" -S port -B build -G Ninja >/dev/null && "$CMAKE" --build build --target opencl_sign >/dev/null && build/opencl_sign)");
  EXPECT_TRUE(succeeded(outcome));
  EXPECT_THAT(outcome.out,
              testing::AllOf(HasSubstr("int8_dot: PASSED"), HasSubstr("opencl_sign: PASSED")));
}

TEST_F(CpuBuilding, BothFindModulesWork) {
  writeFiles("my project",
             {{"CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.20)
project(example CXX)
list(APPEND CMAKE_MODULE_PATH "$ENV{MUSA_PATH}/cmake")
find_package(MUSA REQUIRED)
set(MUSA_MCC_FLAGS --offload-arch=mp_22 -Werror -fgpu-rdc)
musa_add_library(kernel SHARED a.mu)
add_executable(app main.cpp)
target_link_libraries(app kernel)
find_package(MUSAToolkit REQUIRED COMPONENTS mufft)
add_executable(fft fft.cpp)
target_link_libraries(fft MUSA::musart MUSA::mufft)
)"},
              {"a.mu", tripler},
              {"main.cpp", callerOfTripler},
              // A wave that turns five times in twelve samples has all of its spectrum at 5.
              {"fft.cpp", R"(#include <musa_runtime.h>
#include <mufft.h>
#include <cmath>
#include <cstdio>
int main() {
  mufftComplex *signal;
  musaMallocManaged(&signal, 12 * sizeof *signal);
  for (int i = 0; i < 12; ++i)
    signal[i] = make_float2(std::cos(M_PI * i * 10 / 12), std::sin(M_PI * i * 10 / 12));
  mufftHandle plan;
  mufftPlan1d(&plan, 12, MUFFT_C2C, 1);
  mufftExecC2C(plan, signal, signal, MUFFT_FORWARD);
  musaDeviceSynchronize();
  for (int i = 0; i < 12; ++i)
    std::printf("%.3g ", std::round(1000 * std::hypot(signal[i].x, signal[i].y)) / 1000);
})"}});
  ASSERT_TRUE(succeeded(
      inShell(R"("$CMAKE" -S 'my project' -B build -G Ninja && "$CMAKE" --build build)")));
  EXPECT_EQ(execute({"build/app"}).status, 42);
  EXPECT_EQ(execute({"build/fft"}).out, "0 0 0 0 0 12 0 0 0 0 0 0 ");
}

TEST_F(CpuBuilding, BadCommandLinesGetClearErrors) {
  writeFiles(".", {{"a.mu", ""}, {"b.mu", "int main() {}"}});
  for (const auto &[arguments, message] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{}, "no input files"},
           {{"missing.mu"}, "missing.mu: no such file"},
           {{"a.mu", "-o"}, "-o needs a value"},
           {{"-c", "a.mu", "b.mu", "-o", "a.o"}, "takes one source file"},
           {{"--offload-arch=sm_90", "a.mu"}, "takes mp_21, mp_22, mp_31 or mp_32, not 'sm_90'"},
           {{"--extended-lambda", "a.mu"}, "--extended-lambda"},
           {{"b.mu", "-lmccl"}, "'mccl': MUSA may have this library, but"}}) {
    const Outcome outcome = cpuMcc(arguments);
    EXPECT_EQ(outcome.status, 1) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(inShell("MUSAPORT_CLANG=/no/clang mcc a.mu").err,
              HasSubstr("/no/clang was not found"));
}

TEST_F(CpuBuilding, ALocalStructTakesVectorStores) {
  writeFiles(".", {{"a.mu", R"(#include <cstdio>
struct Fragment { short values[8]; };
__device__ __noinline__ void fill(Fragment &f, char &pad) {
  printf("%d ", int(reinterpret_cast<size_t>(&f) % 16));
  *reinterpret_cast<int4 *>(&f) = make_int4(pad, 0, 0, 0);
}
__global__ void k() {
  Fragment a; char pad = 7; Fragment b;
  fill(a, pad); fill(b, pad);
  printf("%d\n", a.values[0] + b.values[0]);
}
int main() { k<<<1, 1>>>(); musaDeviceSynchronize(); }
)"}});
  EXPECT_EQ(buildAndRunOnCpu({"-O0", "a.mu"}).out, "0 0 14\n");
}

} // namespace
} // namespace musaport::test
