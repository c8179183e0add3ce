// Which NVIDIA card a port behaves as, and how that choice is kept and reported.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

#include "llvm/Support/JSON.h"

namespace musaport::test {
namespace {

constexpr const char *blocks = "asm(\"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16;\");\n";
constexpr const char *emulates =
    "asm(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : \"+r\"(*p));\n";
constexpr const char *works = "*p += 1;\n";
constexpr const char *traps = "__trap();\n";

/// A kernel with one guard.
std::string kernel(const std::string &test, const std::string &then, const std::string &otherwise) {
  static int count = 0;
  return "__global__ void k" + std::to_string(count++) + "(int *p) {\n#if " + test + "\n" + then +
         "#else\n" + otherwise + "#endif\n}\n";
}

std::string from(int arch) {
  return "__CUDA_ARCH__ >= " + std::to_string(arch);
}

class Card : public ScratchTest {
protected:
  static llvm::json::Object summaryOf(const Files &files, std::vector<std::string> options = {}) {
    fs::remove_all("in");
    writeFiles("in", files);
    options.insert(options.begin(), {"check", "in", "--format", "json"});
    return *llvm::cantFail(llvm::json::parse(musaport(options).out))
                .getAsObject()
                ->getObject("summary");
  }
  static std::string likeOf(const Files &files, const std::vector<std::string> &options = {}) {
    return summaryOf(files, options).getString("like").value_or("").str();
  }
  static std::string like(const std::string &code, const std::vector<std::string> &options = {}) {
    return likeOf({{"a.cu", code}}, options);
  }
};

TEST_F(Card, CompilingBeatsTrapsWhichBeatEmulationWhichBeatsNearness) {
  EXPECT_EQ(like(kernel(from(800), works, works)), "sm_90");
  EXPECT_EQ(like(kernel(from(800), emulates, works)), "sm_75");
  EXPECT_EQ(like(kernel(from(800), emulates, works) + kernel(from(800), emulates, works) +
                 kernel(from(860), works, traps)),
            "sm_90");
  EXPECT_EQ(like(kernel(from(800), blocks, works) + kernel(from(800), works, traps) +
                 kernel(from(800), works, traps)),
            "sm_75");
  EXPECT_EQ(like(kernel(from(900), blocks, works)), "sm_89");
  EXPECT_EQ(like(kernel(from(890), blocks, works)), "sm_86") << "Jetson's sm_87 comes after it";
}

TEST_F(Card, KernelsAreCountedAndNotTheirGuards) {
  const std::string helper = "__device__ void tile(int *p) {\n#if __CUDA_ARCH__ < "
                             "1000\n__trap();\n#else\n*p += 2;\n#endif\n}\n";
  const std::string old = kernel("__CUDA_ARCH__ < 1000", works, traps);
  Files files{{"tile.cuh", helper}, {"old.cu", old + kernel("__CUDA_ARCH__ < 1000", works, traps)}};
  for (const std::string name : {"a", "b", "c"}) {
    EXPECT_EQ(likeOf(files), "sm_90") << name;
    files[name + ".cu"] = "#include \"tile.cuh\"\n__global__ void " + name +
                          "(int *p) { for (int i = 0; i < 2; ++i) tile(p); }\n";
  }
  EXPECT_EQ(likeOf(files), "sm_100");
}

TEST_F(Card, KernelsAreFoundThroughMacrosFunctorsAndSeparateCompilation) {
  const std::string body = "{\n#if __CUDA_ARCH__ >= 800\n*p += 1;\n#else\n__trap();\n#endif\n}\n";
  const std::string slow = kernel(from(800), emulates, works);
  EXPECT_EQ(like(slow + "__device__ void unused(int *p) " + body), "sm_75");
  EXPECT_EQ(like(slow + "#define KERNEL(name) __global__ void name(int *p)\nKERNEL(k) " + body),
            "sm_90");
  EXPECT_EQ(like(slow + "#define GLOBAL __global__\nGLOBAL void k(int *p) " + body), "sm_90");
  EXPECT_EQ(like(slow + "struct F { __device__ void operator()(int *p) " + body + "};\n"), "sm_90");
  EXPECT_EQ(likeOf({{"a.cu", slow + "__device__ void f(int *p) " + body},
                    {"b.cu", "__device__ void f(int *p);\n__global__ void k(int *p) { f(p); }\n"}}),
            "sm_90");
}

TEST_F(Card, EachWayToLeaveOutTheResultCounts) {
  const std::string convert =
      "asm(\"cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;\" : \"=h\"(r) : \"f\"(x));\n";
  const auto cardFor = [](const std::string &function) {
    return like(function + "__global__ void k(float *p) { f(*p, p); }\n");
  };
  const std::string head = "__device__ float f(float x, float *out) {\n";
  for (const char *stub :
       {"return 0;", "return -1;", "return {};", "return float(0.0f);", "return NAN;",
        "(void)x; return static_cast<float>(0);", "assert(false);", ""})
    EXPECT_EQ(cardFor(head + "#if __CUDA_ARCH__ >= 1000\nreturn x * 2;\n#else\n" + stub +
                      "\n#endif\n}\n"),
              "sm_100")
        << stub;
  for (const std::string &body : std::vector<std::string>{
           "#if __CUDA_ARCH__ >= 1000\nreturn x * 2;\n#endif\nreturn 0;\n",
           "#if __CUDA_ARCH__ < 1000\nreturn 0;\n#endif\nreturn x * 2;\n",
           "float r = 0;\n#if __CUDA_ARCH__ >= 1000\nr = g(x);\n#endif\nreturn r;\n",
           "short r = 0; x *= 2;\n#if __CUDA_ARCH__ >= 1000\n" + convert + "#endif\n*out = r;\n",
           "x *= 2;\n#if __CUDA_ARCH__ >= 1000\nout[1] = g(x);\n#else\nout[1] = 0;\n#endif\n",
           std::string(
               "int i = threadIdx.x; if (i > 9) return;\n#if __CUDA_ARCH__ >= 1000\nout[i] = ") +
               "x;\n#endif\n",
           "#if __CUDA_ARCH__ >= 1000\nshort r; " + convert +
               "return r;\n#else\nreturn 0x7f;\n#endif\n",
           "if (__CUDA_ARCH__ < 1000) return 0;\nreturn x * 2;\n"})
    EXPECT_EQ(cardFor(head + body + "}\n"), "sm_100") << body;
  for (const char *body :
       {"#if __CUDA_ARCH__ >= 1000\nreturn true;\n#else\nreturn false;\n#endif\n",
        "#if __CUDA_ARCH__ >= 1000\nreturn 2 * TILE;\n#else\nreturn 0;\n#endif\n",
        "#if __CUDA_ARCH__ >= 1000\nreturn x > 9 ? 128 : 64;\n#else\nreturn 64;\n#endif\n",
        "int stages;\n#if __CUDA_ARCH__ >= 1000\nstages = g(x);\n#else\nstages = 0;\n#endif\n*out "
        "= stages;\n",
        "*out = x;\n#if __CUDA_ARCH__ >= 1000\nprefetch(out);\n#endif\n",
        "#if __CUDA_ARCH__ >= 1000\n*out = g(x);\n#else\n*out += x * x;\n#endif\n",
        "#if __CUDA_ARCH__ < 800\nassert(false);\n#else\nreturn "
        "x;\n#endif\n__builtin_unreachable();\n"})
    EXPECT_THAT(
        summaryOf({{"a.cu", head + body + "}\n__global__ void k(float *p) { f(*p, p); }\n"}}),
        testing::Truly([](const llvm::json::Object &summary) {
          return summary.getString("like") == "sm_90" && summary.getInteger("errors") == 0;
        }))
        << body;
}

TEST_F(Card, AStubMayHideInAMacroAVariableOrAConstant) {
  const std::string convert =
      R"(asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(r) : "f"(1.f));)";
  const auto either = [](const std::string &newer, const std::string &older) {
    return "#if __CUDA_ARCH__ >= 1000\n" + newer + "\n#else\n" + older + "\n#endif\n";
  };
  const auto function = [](const std::string &body) {
    return "__device__ int f(int x) {\n" + body + "}\n";
  };
  for (const std::string &code :
       {either("#define SET(r) " + convert, "#define SET(r) r = 0;") +
            function("short r; SET(r) return r;"),
        either("#define f(x) convert(x)", "#define f(x) 0"),
        function(either("return convert(x);", "int none = 0; return none;")),
        function(either("return convert(x);", "return Pair{0, 0};")),
        function(either("return convert(x);", "printf(\"too old\"); return 0;")),
        either("#define HAS_FP4 1", "#define HAS_FP4 0") +
            function("if (HAS_FP4) return convert(x); return 0;"),
        either("constexpr bool hasFp4 = true;", "constexpr bool hasFp4 = false;") +
            function("if constexpr (hasFp4) return convert(x); else return 0;"),
        "constexpr int arch = __CUDA_ARCH__;\n" +
            function("if constexpr (arch < 1000) return 0; return convert(x);")})
    EXPECT_EQ(like(code + "__global__ void k(int *p) { *p = f(*p); }\n"), "sm_100") << code;
  for (const std::string &code : {either("#define f(x) (4 * (x))", "#define f(x) 0"),
                                  either("#define f(x) prefetch(x)", "#define f(x) ((void)0)"),
                                  function(either("return fast(x);", "return x;"))})
    EXPECT_EQ(like(code + "__global__ void k(int *p) { *p = f(*p); }\n"), "sm_90") << code;
}

TEST_F(Card, OneThatTheProgramRefusesDoesNotCompile) {
  const std::string slow = kernel(from(800), emulates, works);
  for (const char *refusal :
       {"#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800\n#error too old\n#endif\n",
        "#ifdef __CUDA_ARCH__\nstatic_assert(__CUDA_ARCH__ >= 800, \"too old\");\n#endif\n",
        "#if __CUDA_ARCH__ >= 800\n__device__ void f() {}\n#endif\n__device__ void g() { f(); }\n",
        "#if __CUDA_ARCH__ < 800\n__device__ half2 __hfma2(half2 a, half2 b, half2 c) { return a; "
        "}\n#endif\n"})
    EXPECT_EQ(like(slow + refusal), "sm_90") << refusal;
}

TEST_F(Card, AHeaderThatOnlyAGuardIncludesGoesWithIt) {
  const Files files{
      {"a.cu",
       "#if __CUDA_ARCH__ >= 900\n#include \"new.cuh\"\n#else\n#include \"old.cuh\"\n#endif\n"
       "__global__ void k(int *p) { f(p); }\n"},
      {"new.cuh", "#include \"tiles.cuh\"\n__device__ void f(int *p) { tiles(); }\n"},
      {"tiles.cuh", std::string("__device__ void tiles() {") + blocks + "}\n"},
      {"old.cuh", "__device__ void f(int *p) { *p += 1; }\n"}};
  const llvm::json::Object summary = summaryOf(files);
  EXPECT_EQ(summary.getString("like"), "sm_89");
  EXPECT_EQ(summary.getInteger("errors"), 0);
  EXPECT_EQ(summary.getObject("kernels")->getInteger("ready"), 1);
}

TEST_F(Card, OlderTargetsGetNoCardWhoseFormatsTheyLack) {
  const std::string code = kernel(from(890), works, traps) + kernel(from(860), works, traps) +
                           kernel(from(750), works, traps);
  EXPECT_EQ(like(code, {"--target", "mp_21"}), "sm_75");
  EXPECT_EQ(like(code, {"--target", "mp_22"}), "sm_86");
  EXPECT_EQ(like(code, {"--target", "mp_32"}), "sm_90");
  EXPECT_THAT(portTree({{"a.cu", code}}, {"--target", "mp_21", "--like", "sm_80"}).err,
              HasSubstr("though mp_21 lacks some of its number formats"));
}

TEST_F(Card, TheBuildsListComesFirstUnlessNoneOfItCompiles) {
  const auto listed = [](const std::string &name, const std::string &text,
                         const std::string &then = works) {
    return likeOf({{"a.cu", kernel(from(800), then, works)}, {name, text}});
  };
  EXPECT_EQ(listed("CMakeLists.txt", "set(CMAKE_CUDA_ARCHITECTURES\n 70-real\n 86) # 90\n"),
            "sm_86");
  EXPECT_EQ(listed("Makefile", "FLAGS = -gencode arch=compute_75,code=sm_75\n"), "sm_75");
  EXPECT_EQ(listed("setup.py", "os.environ['TORCH_CUDA_ARCH_LIST'] = '8.0;8.9+PTX'\n"), "sm_89");
  EXPECT_EQ(listed("Makefile", "FLAGS = -arch=sm_90a\n"), "sm_90a");
  EXPECT_EQ(listed("Makefile", "A = -arch=sm_80\nB = -arch=sm_90a\n"), "sm_90a");
  EXPECT_EQ(listed("Makefile", "A = -arch=sm_90\nB = -arch=sm_90a\n"), "sm_90");
  EXPECT_EQ(listed("Makefile", "A = -arch=sm_75\nB = -arch=native\n"), "sm_90");
  EXPECT_EQ(listed("Makefile", "A = -arch=sm_75 -gencode arch=compute_$(N),code=sm_$(N)\n"),
            "sm_90");
  EXPECT_EQ(listed("Makefile", "ARCH = sm_60\nFLAGS = -arch=$(ARCH)\n"), "sm_90");
  EXPECT_EQ(listed("Makefile", "FLAGS = -arch=sm_86\n", emulates), "sm_86");
  EXPECT_EQ(listed("Makefile", "FLAGS = -arch=sm_86\n", blocks), "sm_75");
}

TEST_F(Card, AVariantIsTakenWhereTheTreeAsksForIt) {
  for (const std::string test :
       {"defined(__CUDA_ARCH_FEAT_SM100_ALL)", "__CUDA_ARCH_SPECIFIC__ == 1000",
        "defined __CUDA_ARCH_FAMILY_SPECIFIC__ && __CUDA_ARCH__ >= 1000"}) {
    fs::remove_all("out");
    const Outcome outcome =
        portTree({{"a.cu", "#include <cstdio>\n__global__ void k() {\n#if " + test +
                               "\nprintf(\"new\");\n#else\n__trap();\n#endif\n}\n"
                               "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n"}});
    EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_100a,")) << test;
    EXPECT_THAT(outcome.findings(), IsEmpty());
    EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).out, "new");
  }
  EXPECT_EQ(like(kernel("defined(__CUDA_ARCH_FEAT_SM90_ALL)", blocks, works)), "sm_90");
}

TEST_F(Card, TheCudaVersionIsOneChoiceForGuardsAndBuildFiles) {
  const Outcome outcome = portTree(
      {{"a.cu", kernel("CUDART_VERSION >= 12030", blocks, works)},
       {"b.cu", "#include <cstdio>\n#include <cuda_runtime.h>\nint main() { printf(\"%d\", "
                "CUDART_VERSION > 12020 ? 0 : __CUDACC_VER_MINOR__ == 2); }\n"},
       {"CMakeLists.txt", "find_package(CUDAToolkit)\nmessage(${CUDAToolkit_VERSION})\n"}});
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_90 with CUDA 12.2, because"));
  EXPECT_THAT(readFile("out/CMakeLists.txt"), HasSubstr("12.2.0"));
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu", "out/b.mu"}).out, "1");
  EXPECT_EQ(like(kernel("CUDART_VERSION >= 11060", blocks, works)), "sm_86")
      << "CUDA 11.5 has no sm_89 or sm_90";
}

TEST_F(Card, AGuardDepartsOnlyWhereNoCardCompiles) {
  const std::string needsNew =
      "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800\n#error\n#endif\n";
  const Outcome outcome = portTree({{"a.cu", kernel(from(750), blocks, works) + needsNew},
                                    {"b.cu", kernel(from(900), blocks, works)}});
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_89"));
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("a.cu:2:2: warning: [^\n]*a.cu:2 now runs as on sm_70"));
  EXPECT_THAT(outcome.err, HasSubstr("0 errors, 1 warning"));
  EXPECT_THAT(readFile("out/b.mu"), Not(HasSubstr("NVIDIA")));
  EXPECT_TRUE(succeeded(cpuMcc({"-c", "out/a.mu"})));

  const Outcome named = portTree({{"b.cu", kernel(from(900), blocks, works)}}, {"--like", "sm_90"});
  EXPECT_THAT(readFile("out/b.mu"), Not(HasSubstr("NVIDIA")));
  EXPECT_THAT(named.err, HasSubstr("With --like sm_89, more of the tree compiles"));
}

TEST_F(Card, AnErrorElsewhereMakesNoGuardDepart) {
  const Outcome outcome =
      portTree({{"a.cu", kernel(from(800), blocks, works) + kernel(from(800), works, traps)},
                {"b.cu", std::string("__global__ void k() {") + blocks + "}\n"}});
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_75"));
  EXPECT_THAT(readFile("out/a.mu"), Not(HasSubstr("NVIDIA")));
}

TEST_F(Card, AnOutputFolderKeepsItUntilToldOtherwise) {
  const auto again = [](const std::string &code, std::vector<std::string> options = {}) {
    writeFiles("in", {{"a.cu", code}});
    options.insert(options.begin(), {"translate", "in", "-o", "out"});
    return musaport(options).err;
  };
  const std::string plain = kernel(from(900), works, works);
  EXPECT_THAT(again("__global__ void k() {}\n"), HasSubstr("Ported as sm_90"));
  EXPECT_THAT(again(kernel(from(900), blocks, works)), HasSubstr("Ported as sm_89"));
  const std::string header = readFile("out/musaport_support/guards.h");
  EXPECT_THAT(readFile("out/.musaport/manifest.json"), HasSubstr("\"mp_31\": \"sm_89\""));
  EXPECT_THAT(again(plain), HasSubstr("Ported as sm_89, because the last port was; --like auto"));
  EXPECT_THAT(again(kernel(from(800), blocks, works)), HasSubstr("With --like sm_75, more of"));
  EXPECT_EQ(readFile("out/musaport_support/guards.h"), header);
  EXPECT_THAT(again(plain, {"--like", "sm_61"}), HasSubstr("sm_61, because it was asked for"));
  EXPECT_THAT(again(plain), HasSubstr("Kept:     --like sm_61"));
  EXPECT_THAT(again(plain, {"--like", "auto"}), HasSubstr("Ported as sm_90"));
  EXPECT_THAT(again(plain), Not(HasSubstr("Kept")));
}

TEST_F(Card, APortInPlaceKeepsItToo) {
  writeFiles("in", {{"a.cu", kernel(from(800), emulates, works)}});
  EXPECT_THAT(musaport({"translate", "-i", "in"}).err, HasSubstr("Ported as sm_75"));
  writeFiles("in", {{"b.cu", kernel(from(800), works, works)}});
  EXPECT_THAT(musaport({"translate", "-i", "in/b.cu"}).err, HasSubstr("Ported as sm_75"));
  EXPECT_TRUE(succeeded(musaport({"translate", "-i", "in", "--like", "sm_86"})));
  EXPECT_THAT(readFile("in/musaport_support/guards.h"), HasSubstr("CARD_MP31 860"));
}

TEST_F(Card, TheProjectFileNamesOneAndBadNamesAreRefused) {
  const Files files{{"a.cu", ""}, {"musaport.json", R"({"like": "sm_120a"})"}};
  EXPECT_EQ(likeOf(files), "sm_120a");
  EXPECT_EQ(likeOf(files, {"--like", "sm_70"}), "sm_70");
  const Outcome option = musaport({"check", "in", "--like", "sm_35"});
  EXPECT_EQ(option.status, 2);
  EXPECT_THAT(option.err, HasSubstr("--like does not take 'sm_35'; the cards are sm_60, sm_61"));
  writeFiles("in", {{"musaport.json", R"({"like": 80})"}});
  EXPECT_THAT(musaport({"check", "in"}).err, HasSubstr("musaport.json: 'like' does not take"));
}

TEST_F(Card, EveryFormatSaysWhichAndWhy) {
  writeFiles("in", {{"a.cu", kernel(from(1000), blocks, works) + kernel(from(900), blocks, works) +
                                 kernel(from(750), emulates, traps)}});
  for (const char *format : {"text", "json", "sarif", "html", "markdown"}) {
    const std::string report = musaport({"check", "in", "--format", format}).out;
    EXPECT_THAT(report, HasSubstr("Ported as sm_89, because")) << format;
    EXPECT_THAT(report, HasSubstr("as sm_90, the branch at a.cu:9 has")) << format;
    EXPECT_THAT(report, HasSubstr("With --like sm_70, fewer kernels are emulated, and more trap"))
        << format;
  }
}

TEST_F(Card, PythonIsToldItsNumber) {
  EXPECT_THAT(
      portTree({{"a.cu", kernel(from(900), blocks, works)},
                {"a.py", "import torch\nnew = torch.cuda.get_device_capability() >= (8, 0)\n"}})
          .err,
      testing::ContainsRegex("a.py:2:7: warning: [^\n]*run as sm_89, so use 8.9"));
}

TEST_F(Card, DependentLaunchDoesNothingAndClocksTick) {
  const Outcome outcome =
      portTree({{"a.cu", R"(#include <cstdio>
__global__ void k(int *ticks) {
  cudaGridDependencySynchronize();
  unsigned long long first, second;
  unsigned low, high;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(first));
  do
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(second));
  while (second == first);
  asm volatile("mov.u32 %0, %%clock; mov.u32 %1, %%clock_hi;" : "=r"(low), "=r"(high));
  const unsigned long long now = clock64();
  *ticks = first < second && second <= now && unsigned(now) - low <= now - second &&
           high >= second >> 32 && high <= now >> 32;
  ::cudaTriggerProgrammaticLaunchCompletion();
}
int main() {
  int *ticks;
  cudaMallocManaged(&ticks, sizeof *ticks);
  k<<<1, 1>>>(ticks);
  cudaDeviceSynchronize();
  printf("%d", *ticks);
}
)"},
                {"b.cpp", "int id = cudaLaunchAttributeProgrammaticStreamSerialization;\n"}});
  EXPECT_THAT(outcome.err,
              HasSubstr("a.cu:6:3: warning: 'mov.u64' reads clock64(), which counts cycles"));
  EXPECT_THAT(outcome.err, HasSubstr("0 errors, 3 warnings"));
  EXPECT_THAT(execute({MUSAPORT_CXX, "-E", "out/b.cpp"}).out,
              HasSubstr("musaLaunchAttributeIgnore"));
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).out, "1");
  writeFiles("in", {{"b.cpp", "int id = cudaLaunchAttributeProgrammaticEvent;\n"}});
  EXPECT_THAT(musaport({"translate", "in", "-o", "out"}).err,
              HasSubstr("a.cu:3:3: error: 'cudaGridDependencySynchronize' does not port"));
}

} // namespace
} // namespace musaport::test
