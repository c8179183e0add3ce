#include "base/read_file.h"
#include "harness/cuda.h"
#include "verify/machine_code.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

namespace musaport::test {
namespace {

class Verify : public CudaTest {
protected:
  static Outcome verify(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"verify", "in", "out", "--cuda-path", cudaFolder()});
    return musaport(options);
  }

  static void change(const std::string &file, const std::string &from, const std::string &to) {
    std::string text = readFile(file);
    ASSERT_THAT(text, HasSubstr(from));
    writeFiles(".", {{file, text.replace(text.find(from), from.size(), to)}});
  }
};

/// It has all that must make no difference: a shifted line, file names, hashes and a stringified
/// name.
std::string program() {
  return R"(#include <cassert>
#include <cstdio>
#include <cuda_fp8.h>
#include <sizes.cuh>
#define CHECK(call) if (call) printf("%s:%d: %s", __FILE__, __LINE__, #call)
__constant__ float weights[2] = {0.5f, 1.5f};
namespace {
__global__ void __launch_bounds__(256) scale(float *p) {
  assert(__nv_cvt_float_to_fp8(*p, __NV_NOSAT, __NV_E4M3) != 0);
#if __CUDA_ARCH__ >= 800
  *p = __fmul_rn(*p, weights[threadIdx.x]);
#else
  *p = 0;
#endif
}
}
__global__ void bystander(int *p) { __shared__ int tile[9000]; tile[*p] = size; *p = tile[7]; }
int main() {
  float *p;
  CHECK(cudaMalloc(&p, 64));
  CHECK(__nv_cvt_float_to_fp8(2.5f, __NV_NOSAT, __NV_E4M3));
  scale<<<1, 2>>>(p);
  puts("done");
}
)";
}

Files tree() {
  return {{"src/a.cu", program()}, {"include/sizes.cuh", "constexpr int size = 3;\n"}};
}

TEST_F(Verify, ACorrectPortIsIdentical) {
  portTree(tree());
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "src/a.cu: identical\n"
                         "  kernel bystander(int*): identical\n"
                         "  kernel (anonymous namespace)::scale(float*): identical\n"
                         "Files:  1 identical\nPassed: same code on NVIDIA through the shim.\n");
  EXPECT_TRUE(succeeded(verify({"--", "-Xcompiler", "-Wall", "-O2", "-rdc=true", "-Iinclude"})));
}

struct Fault {
  const char *name;
  const char *from;
  const char *to;
  const char *reported;
};

class VerifyFault : public Verify, public testing::WithParamInterface<Fault> {};

TEST_P(VerifyFault, Fails) {
  portTree(tree());
  change("out/src/a.mu", GetParam().from, GetParam().to);
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(GetParam().reported));
  EXPECT_THAT(outcome.out, Not(HasSubstr("bystander(int*): different")));
}

INSTANTIATE_TEST_SUITE_P(
    , VerifyFault,
    testing::Values(Fault{"DeviceConstant", "1.5f", "1.25f", "device data weights: different"},
                    Fault{"RoundingMode", "__fmul_rn", "__fmul_rz", "scale(float*): different"},
                    Fault{"LaunchBounds", "(256)", "(128)", "scale(float*): different"},
                    Fault{"HostCode", "&p, 64", "&p, 32", "host code main: different"},
                    Fault{"HostLiteral", "2.5f", "3.5f", "host code main: different"},
                    Fault{"DeviceString", "!= 0);", "!= 0 && \"why\");", "why\"\": different"},
                    Fault{"HostString", "done", "gone", "host code main: different"},
                    Fault{"FlippedGuard", "MUSAPORT_CUDA_ARCH", "__MUSA_ARCH__",
                          "scale(float*): different"},
                    Fault{"UntranslatedName", "musaMalloc", "cudaMalloc",
                          "src/a.mu:21: 'cudaMalloc' is not translated"},
                    Fault{"Syntax", "float *p;", "float *p", "src/a.cu: does not compile: "}),
    [](const auto &each) { return each.param.name; });

TEST_F(Verify, AnUntranslatedFileFailsThoughItsCodeIsTheSame) {
  const std::string code = "#include <cuda_runtime.h>\nvoid f() { cudaFree(0); }\n";
  portTree(
      {{"a.cpp", code},
       {"kept.cpp", "#include <cuda_runtime.h>\nvoid f() { cudaFree(0); } // MUSIFY_EXCL_LINE\n"}});
  EXPECT_TRUE(succeeded(verify()));
  writeFiles("out", {{"a.cpp", code}});
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("a.cpp:1: 'cuda_runtime.h' is not translated, and has no "
                                     "finding or exclusion\na.cpp:2: 'cudaFree'"));
  EXPECT_THAT(outcome.out, HasSubstr("2 identical\nFailed."));
  EXPECT_TRUE(succeeded(verify({"--exclude", "a.cpp"})));
}

TEST_F(Verify, LongStringsAndTheOrderOfThrustsObjectsMakeNoDifference) {
  std::string calls;
  for (int i = 0; i < 40; ++i)
    calls += "cudaFree ";
  portTree({{"a.cu", "#include <cuda_runtime.h>\n#include <thrust/for_each.h>\n#include "
                     "<thrust/device_ptr.h>\n#include <thrust/sort.h>\n#define TEXT(x) #x\nconst "
                     "char *text = TEXT(" +
                         calls + ");\n__global__ void k() {}\n"}});
  EXPECT_TRUE(succeeded(verify()));
}

TEST_F(Verify, OwnNamesExcuseOnlyThemselves) {
  portTree({{"a.cpp", "#include <cuda_runtime.h>\nstruct Pool { void cudaFree(); };\nvoid "
                      "Pool::cudaFree() { ::cudaFree(0); }\n"},
            {"hip.h", "#define cudaFree hipFree\n"}},
           {"--semantic", "--cuda-path", cudaFolder()});
  EXPECT_TRUE(succeeded(verify()));
  change("out/a.cpp", "musaFree", "cudaFree");
  EXPECT_THAT(verify().out, HasSubstr("a.cpp:3: 'cudaFree' is not translated"));
}

TEST_F(Verify, ARewriteExcusesOnlyItsOwnChange) {
  portTree({{"a.cu", "__global__ void lane(unsigned *p) { unsigned x; asm(\"mov.u32 %0, "
                     "%%laneid;\" : \"=r\"(x)); *p = x + 5; }\n"
                     "__global__ void logarithm(float *p) { *p = __log2f(*p); }\n__global__ void "
                     "plain(int *p) { *p = 1; }\n"}});
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(
      outcome.out,
      HasSubstr("a.cu: changed by a named rewrite (lowered PTX, polyfill)\n  kernel lane(unsigned "
                "int*): changed by a named rewrite\n  kernel plain(int*): identical\n"));
  change("out/a.mu", "x + 5", "x + 6");
  const Outcome changed = verify();
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, HasSubstr("lane(unsigned int*): different\n  kernel plain(int*): "
                                     "identical\n  kernel logarithm(float*): changed by"));
}

TEST_F(Verify, AsMusaListsWhatIsStillLive) {
  const std::string guarded =
      "__global__ void k(int *p) {\n#if __CUDA_ARCH__ >= 800\n  asm volatile(\"mov.u32 "
      "%0, %%smid;\" : \"+r\"(*p));\n#else\n  *p = 1;\n#endif\n}\n";
  portTree({{"a.cu", guarded}});
  EXPECT_THAT(
      verify({"--as", "mp_31"}).out,
      testing::AllOf(HasSubstr("a.cu: changed by a named rewrite (guards)"), HasSubstr("Passed")));
  portTree(
      {{"a.cu",
        guarded +
            "__global__ void l(int n) { asm volatile(\"mov.u32 %0, %%nsmid;\" : \"+r\"(n));\n  "
            "__threadfence_cluster(); }\n"}});
  const Outcome outcome = verify({"--as", "mp_31"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr("a.mu:9: inline PTX 'mov.u32' is live in the branches that MUSA "
                        "takes\na.mu:10: unsupported '__threadfence_cluster'"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("redux")));
}

TEST_F(Verify, JsonHasEachVerdict) {
  portTree({{"a.c", "#define CAT(a, b) a##b\n#define NAME(n) CAT(x, n)\nint NAME(__LINE__) = "
                    "1;\nint NAME(__LINE__) = 2;\n"},
            {"bad.c", "nonsense\n"},
            {"gone.c", ""},
            {"$(touch run).c", ""}});
  fs::remove("out/gone.c");
  const Outcome outcome = verify({"--format", "json"});
  EXPECT_EQ(outcome.status, 1);
  const llvm::json::Value report = llvm::cantFail(llvm::json::parse(outcome.out));
  std::vector<std::string> verdicts;
  for (const llvm::json::Value &file : *report.getAsObject()->getArray("files"))
    verdicts.push_back(file.getAsObject()->getString("verdict").value_or("").str());
  EXPECT_THAT(verdicts, ElementsAre("original-does-not-compile", "identical",
                                    "original-does-not-compile", "does-not-compile"));
  EXPECT_FALSE(fs::exists("run"));
}

TEST_F(Verify, WhatCompilesForTheDeviceAloneIsComparedThere) {
  portTree({{"a.cu", "#ifndef __CUDA_ARCH__\n#error device only\n#endif\n__global__ void k(int *p) "
                     "{ *p = 1; }\n"}});
  EXPECT_THAT(verify().out, HasSubstr("a.cu: identical: device code only"));
  change("out/a.mu", "= 1", "= 2");
  EXPECT_EQ(verify().status, 1);
}

TEST_F(Verify, NothingComparedIsNoPass) {
  portTree({{"bad.c", "nonsense\n"}});
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("nothing could be compared"));
}

TEST_F(Verify, UncheckedFilesAreCountedAndFailAStrictRun) {
  portTree({{"bad.c", "nonsense\n"}, {"worse.c", "nonsense\n"}, {"good.c", "int a;\n"}});
  const Outcome lenient = verify();
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.out, HasSubstr("Passed with 1 of 3 files checked and 2 unchecked"));
  const Outcome strict = verify({"--strict"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out, HasSubstr("Failed with 1 of 3 files checked and 2 unchecked"));
  portTree({{"good.c", "int a;\n"}});
  EXPECT_EQ(verify({"--strict"}).status, 0);
}

TEST_F(Verify, AsMusaFailsWhereMusasBranchLosesTheWork) {
  const auto function = [](const std::string &name, const std::string &otherwise) {
    return "__device__ void " + name +
           "(int *p) {\n#if __CUDA_ARCH__ >= 800\n  asm volatile(\"mov.u32 %0, "
           "%%smid;\" : \"+r\"(*p));\n#else\n" +
           otherwise + "\n#endif\n}\n__global__ void call_" + name + "(int *p) { " + name +
           "(p); }\n";
  };
  portTree({{"a.cu", "#include <cassert>\n" + function("traps", "__trap();") +
                         function("asserts", "assert(false && \"needs Ampere\");") +
                         function("idles", "(void)p;") + function("works", "*p += 1;")}});
  const Outcome outcome = verify({"--as", "mp_31"});
  EXPECT_EQ(outcome.status, 1);
  for (const std::string name : {"traps", "asserts", "idles"})
    EXPECT_THAT(outcome.out, HasSubstr("the function '" + name + "' gives up or does nothing"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("the function 'works'")));
}

TEST_F(Verify, AsMusaNamesPyTorchsBackEndEvenWithoutItsHeaders) {
  portTree({{"a.cpp", "#include <c10/cuda/Missing.h>\nbool b = torch::cuda::is_available();\n"},
            {"good.c", "int a;\n"}});
  const Outcome outcome = verify({"--as", "mp_31"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("a.cpp:2: unsupported 'torch::cuda'"));
}

TEST_F(Verify, UsesTheLauncherAndStopsAtTheTimeLimit) {
  portTree({{"a.c", "int a;\n"}});
  writeFiles(".",
             {{"launch.sh", "echo \"$1\" >> launched\nexec \"$@\"\n"}, {"hang.sh", "sleep 600\n"}});
  EXPECT_TRUE(succeeded(verify({"--compiler-launcher", "sh launch.sh"})));
  EXPECT_EQ(llvm::StringRef(readFile("launched")).count("nvcc"), 2);
  const Outcome outcome = verify({"--compiler-launcher", "sh hang.sh", "--timeout", "1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("took more than 1 s"));
  EXPECT_EQ(verify({"--compiler-launcher", "no-such-launcher"}).status, 2);
}

TEST_F(Verify, KeepsItsResultsUntilAnInputChanges) {
  portTree({{"src/a.cpp", "#include <sizes.cuh>\nint f() { return size; }\n"},
            {"include/sizes.cuh", "constexpr int size = 3;\n"}});
  writeFiles(".", {{"count.sh", "echo >>count; exec \"$@\"\n"}, {"count", ""}});
  const auto compilations = [](int status, std::vector<std::string> options = {}) {
    writeFiles(".", {{"count", ""}});
    options.insert(options.end(), {"--compiler-launcher", "sh count.sh"});
    EXPECT_EQ(verify(options).status, status);
    return readFile("count").size();
  };
  EXPECT_EQ(compilations(0), 2);
  EXPECT_EQ(compilations(0), 0);

  // The header keeps its size and its time. The original's result still counts.
  const auto written = fs::last_write_time("out/include/sizes.muh");
  change("out/include/sizes.muh", "3", "4");
  fs::last_write_time("out/include/sizes.muh", written);
  EXPECT_EQ(compilations(1), 1);
  EXPECT_EQ(compilations(1), 0);

  // A new header hides the edited one.
  writeFiles("out", {{"first/sizes.muh", "constexpr int size = 3;\n"}});
  writeFiles("in", {{"first/other.h", ""}});
  fs::rename("out/first/sizes.muh", "out/first/later.muh");
  EXPECT_GT(compilations(1, {"-I", "in/first"}), 0);
  fs::rename("out/first/later.muh", "out/first/sizes.muh");
  EXPECT_EQ(compilations(0, {"-I", "in/first"}), 1);
  EXPECT_EQ(compilations(0, {"-I", "in/first", "--no-cache"}), 2);
}

TEST_F(Verify, WorksThroughCcache) {
  if (!llvm::sys::findProgramByName("ccache"))
    MUSAPORT_MISSING_TOOL("ccache was not found; scripts/test.sh installs it");
  portTree({{"a.cu", "#include \"size.h\"\n__global__ void k(int *p) { *p = size; }\n"},
            {"size.h", "constexpr int size = 3;\n"}});
  const std::string folder = "CCACHE_DIR=" + fs::absolute("ccache").native();
  const std::vector<std::string> options{"--no-cache", "--compiler-launcher",
                                         "env " + folder + " ccache"};
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(verify(options).out, HasSubstr("kernel k(int*): identical"));
  EXPECT_THAT(execute({"env", folder, "ccache", "--print-stats"}).out,
              testing::ContainsRegex("(direct|preprocessed)_cache_hit\t[12]"));
  change("out/size.h", "3", "4");
  EXPECT_THAT(verify({options[1], options[2]}).out, HasSubstr("kernel k(int*): different"));
}

TEST_F(Verify, ASignalStopsTheCompilerAndLeavesNoTemporaryFolder) {
  portTree({{"a.c", "int a;\n"}});
  // The compiler sends the signal, so that it is known to be running.
  writeFiles(".", {{"launch.sh", "echo $$ > compiler\nkill -$SIGNAL $PPID\nexec sleep 600\n"}});
  fs::create_directory("temporary");
  for (const auto &[name, status] : Files{{"HUP", "129"}, {"INT", "130"}, {"TERM", "143"}}) {
    const Outcome outcome =
        execute({"sh", "-c", R"(env --default-signal "$@"; printf %s $?)", "sh", "SIGNAL=" + name,
                 "TMPDIR=temporary", MUSAPORT_PROGRAM, "verify", "in", "out", "--cuda-path",
                 cudaFolder(), "--compiler-launcher", "sh launch.sh"});
    EXPECT_EQ(outcome.out, status) << outcome.err;
    EXPECT_TRUE(fs::is_empty("temporary")) << name;
    EXPECT_NE(execute({"sh", "-c", "kill $(cat compiler)"}).status, 0) << name;
  }
}

TEST_F(Verify, ASignalThatComesTwiceStillLeavesNoTemporaryFolder) {
  portTree({{"a.c", "int a;\n"}});
  // The compiler repeats the signal once it has been passed on, so the two cannot merge.
  writeFiles(".", {{"launch.sh", "trap 'kill -$SIGNAL $PPID; exit 1' $SIGNAL\n"
                                 "sleep 600 &\nkill -$SIGNAL $PPID\nwait\n"}});
  fs::create_directory("temporary");
  for (const std::string name : {"HUP", "TERM"}) {
    const Outcome outcome =
        execute({"env", "--default-signal", "SIGNAL=" + name, "TMPDIR=temporary", MUSAPORT_PROGRAM,
                 "verify", "in", "out", "--cuda-path", cudaFolder(), "--compiler-launcher",
                 "sh launch.sh"});
    EXPECT_LT(outcome.status, 0) << "the signal must end it: " << outcome.err;
    EXPECT_TRUE(fs::is_empty("temporary")) << name;
  }
}

TEST_F(Verify, AnIgnoredSignalStaysIgnored) {
  portTree({{"a.c", "int a;\n"}});
  writeFiles(".", {{"launch.sh", "kill -HUP $PPID\nexec \"$@\"\n"}});
  EXPECT_TRUE(succeeded(execute({"nohup", MUSAPORT_PROGRAM, "verify", "in", "out", "--cuda-path",
                                 cudaFolder(), "--compiler-launcher", "sh launch.sh"})));
}

using VerifyWithSdk = ScratchTest;

TEST_F(VerifyWithSdk, ABackEndsOwnMessageIsReportedAndNotTheDriversAfterIt) {
  portTree({{"a.cu", "__global__ void k() {}\n"}});
  for (const std::string cause : {"LLVM ERROR: Cannot select", "Error: unknown opcode"}) {
    writeFiles("sdk", {{"bin/mcc", "#!/bin/sh\necho '" + cause +
                                       "'\necho 'mcc: error: command failed'\nexit 1\n"}});
    fs::permissions("sdk/bin/mcc", fs::perms::owner_all);
    const Outcome outcome = musaport({"verify", "in", "out", "--sdk", "sdk"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("mcc: " + cause));
  }
}

TEST(HostCode, ANopMakesNoDifference) {
  const auto read = [](llvm::StringRef assembly) {
    return verify::readMachineCode(assembly, [](llvm::StringRef text) { return text.str(); });
  };
  EXPECT_TRUE(read("f:\n\tcall g\n\tnop\n\tret\n") == read("f:\n\tcall g\n\tret\n"));
  EXPECT_FALSE(read("f:\n\tcall g\n\tret\n") == read("f:\n\tret\n"));
}

TEST_F(Verify, TakesTwoFiles) {
  writeFiles(".", {{"a b/k.cu", "#include \"k.h\"\n__global__ void k(unsigned *p) { asm(\"mov.u32 "
                                "%0, %%laneid;\" : \"=r\"(*p)); }\n"},
                   {"a b/k.h", ""}});
  ASSERT_EQ(musaport({"translate", "a b/k.cu"}).status, 0);
  EXPECT_THAT(musaport({"verify", "a b/k.cu", "a b/k.mu", "--cuda-path", cudaFolder()}).out,
              HasSubstr("k.cu: changed by a named rewrite (lowered PTX)"));
}

TEST_F(Verify, TakesThePortsOptionsFromItsManifestAndNotFromItsText) {
  // The comment looks like lowered PTX, though this port has none.
  portTree({{"a.cu", "/* asm is fast */\n__global__ void k(int *p) {\n"
                     "  asm(\"add.s32 %0, %0, 1;\" : \"+r\"(*p));\n"
                     "  asm(\"mul24.lo.s32 %0, %0, %0;\" : \"+r\"(*p));\n"
                     "  p[1] = __fns(p[1], p[2], p[3]); }\n"}},
           {"--no-lower-ptx", "--polyfill"});
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("polyfill"));
  // Without a record, the port that comes nearest tells them.
  fs::remove_all("out/.musaport");
  EXPECT_EQ(verify().out, outcome.out);
}

TEST_F(Verify, TakesExclusionsRulesAndTheTargetFromTheManifest) {
  writeFiles(".", {{"own.rules", "function cudaFree - unsupported ours Ours has none.\n"}});
  portTree({{"a.cpp", "#include <cuda_runtime.h>\nvoid f() { cudaFree(0); }\n"},
            {"third/b.cpp", "int x = cudaSuccess;\n"}},
           {"--exclude", "third", "--rules", "own.rules"});
  EXPECT_TRUE(succeeded(verify({"--strict"})));
}

TEST_F(Verify, ItsResultsAreNeverStale) {
  const auto expectSeen = [](const Files &files, llvm::function_ref<void()> alter) {
    portTree(files);
    EXPECT_TRUE(succeeded(verify()));
    alter();
    EXPECT_THAT(verify().out, HasSubstr(": different")) << files.begin()->second;
  };
  // The header is looked for and never read, and only by the host's pass.
  expectSeen(
      {{"a.cu",
        "#if !defined(__CUDA_ARCH__) && __has_include(\"a/b/c/d/e/f.h\")\nint found;\n#endif\n"}},
      [] { writeFiles("out", {{"a/b/c/d/e/f.h", ""}}); });
  expectSeen({{"a.cpp", "#include \"sizes/size.h\"\nint f() { return SIZE; }\n"},
              {"one/size.h", "#define SIZE 1\n"},
              {"two/size.h", "#define SIZE 2\n"},
              {"sizes", "-> one"}},
             [] {
               fs::remove("out/sizes");
               fs::create_symlink("two", "out/sizes");
             });
}

TEST_F(Verify, CompilesEachArchitectureOfTheBuild) {
  portTree(
      {{"a.cu", "__global__ void k(int *p) {\n#if __CUDA_ARCH__ < 900\n  *p = 1;\n#endif\n}\n"}});
  writeFiles("build",
             {{"compile_commands.json", R"([{"directory": "../in", "file": "a.cu", "command":
    "nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 -c a.cu"}])"}});
  change("out/a.mu", "= 1", "= 2");
  EXPECT_THAT(verify({"-p", "build"}).out,
              testing::AllOf(HasSubstr("a.cu (-arch=sm_80): different"),
                             HasSubstr("a.cu (-arch=sm_90): identical")));
  EXPECT_TRUE(succeeded(verify({"-p", "build", "--arch", "sm_90"})));
}

TEST_F(Verify, AnOwnNameIsExcusedInAUnitThatTheBuildLeavesOut) {
  portTree({{"a.cu", "__global__ void k() {}\n"},
            {"other.cpp", "struct __nv_fp8_e4m3 { char raw; };\n__nv_fp8_e4m3 own;\n"}});
  ASSERT_THAT(readFile("out/other.cpp"), HasSubstr("__nv_fp8_e4m3 own"));
  writeFiles("build", {{"compile_commands.json",
                        R"([{"directory": "../in", "file": "a.cu", "command": "nvcc -c a.cu"}])"}});
  EXPECT_TRUE(succeeded(verify({"-p", "build"})));
}

TEST_F(Verify, FailsALostOrChangedUnitWhoseOriginalDoesNotCompile) {
  const Files files{
      {"fine.c", "int fine;\n"},
      {"lacks.cpp", "#include <missing.h>\n#include \"own.h\"\n"},
      {"own.h", "int f() { return cudaSuccess + 1; }\n"},
      {"kernel.cu",
       "__global__ void k() {}\n#ifndef __CUDA_ARCH__\nint g() { return unknown + 1; }\n#endif\n"}};
  portTree(files);
  change("out/own.h", "+ 1", "+  1 /* the same */");
  EXPECT_TRUE(succeeded(verify()));
  change("out/own.h", "+  1", "+ 2");
  change("out/kernel.mu", "+ 1", "+ 2");
  EXPECT_THAT(verify().out,
              testing::AllOf(HasSubstr("lacks.cpp: different: own.h:1 is not what musaport makes"),
                             HasSubstr("kernel.cu: different: kernel.mu:3 is not what")));
  fs::remove("out/lacks.cpp");
  EXPECT_THAT(verify().out, HasSubstr("lacks.cpp: does not compile: the port has no such file"));
}

TEST_F(Verify, AskingForTheDevicesPropertiesIsTheSameCode) {
  const std::string code =
      "#include <cuda_runtime.h>\nint cores(void) {\n  struct cudaDeviceProp card;\n"
      "  return cudaGetDeviceProperties(&card, 0) ? 0 : card.multiProcessorCount;\n}\n";
  portTree({{"a.cu", code}, {"b.cpp", code}, {"c.c", code}});
  for (const char *level : {"-O0", "-O2"})
    EXPECT_THAT(verify({"--", level}).out, HasSubstr("Files:  3 identical\nPassed"));
}

} // namespace
} // namespace musaport::test
