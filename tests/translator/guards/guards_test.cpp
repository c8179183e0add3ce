#include "base/read_file.h"
#include "harness/cuda.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace musaport::test {
namespace {

/// A statement that has no lowering.
std::string mma() {
  return "asm(\"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0}, %0;\" : \"+d\"(d));\n";
}

/// The words that start with `got_` in preprocessed text, without that prefix.
std::string marksIn(const Outcome &outcome) {
  EXPECT_TRUE(succeeded(outcome));
  std::vector<llvm::StringRef> marks;
  for (llvm::StringRef rest = outcome.out; rest.contains("got_");) {
    rest = rest.split("got_").second;
    marks.push_back(rest.take_while(llvm::isAlnum));
  }
  return llvm::join(marks, " ");
}

/// With the macros that mcc and the SDK's headers define. Architecture 0 is the host pass.
Outcome preprocess(int arch, const std::vector<std::string> &more = {}, int sdk = 50200) {
  std::vector<std::string> command{MUSAPORT_CXX,
                                   "-E",
                                   "-P",
                                   "-x",
                                   "c++",
                                   "out/a.mu",
                                   "-D__MUSACC__",
                                   "-D__MUSA__",
                                   "-D__clang__",
                                   "-D__MUSACC_VER_MAJOR__=" + std::to_string(sdk / 10000),
                                   "-DMUSART_VERSION=" + std::to_string(sdk),
                                   "-DMUSA_VERSION=" + std::to_string(sdk)};
  if (arch != 0)
    command.push_back("-D__MUSA_ARCH__=" + std::to_string(arch));
  llvm::append_range(command, more);
  return execute(command);
}

class Guards : public ScratchTest {
protected:
  static Outcome port(const std::string &code, const std::vector<std::string> &options = {}) {
    return portTree({{"a.cu", code}}, options);
  }
  static Outcome portBody(const std::string &body, const std::vector<std::string> &options = {}) {
    return port("__device__ void f(double d) {\n" + body + "}\n", options);
  }

  /// What mp_21, mp_22 and mp_31 get.
  static std::string live() {
    return marksIn(preprocess(210)) + " | " + marksIn(preprocess(220)) + " | " +
           marksIn(preprocess(310));
  }
};

TEST_F(Guards, PortableBranchesFollowTheLevels) {
  const Outcome outcome =
      portBody("#if __CUDA_ARCH__ >= 900\n got_a();\n#elif 800 <= __CUDA_ARCH__\n got_b();\n"
               "#elif __CUDA_ARCH__ / 100 == 7\n got_c();\n#else\n got_d();\n#endif\n");
  EXPECT_EQ(live(), "c | b | a");
  EXPECT_EQ(marksIn(preprocess(320)), "a");
  EXPECT_EQ(marksIn(preprocess(0)), "d");
  EXPECT_THAT(outcome.findings(), IsEmpty());
}

TEST_F(Guards, UsersOverrideTheLevels) {
  portBody("#if __CUDA_ARCH__ >= 800\n got_a();\n#else\n got_b();\n#endif\n");
  EXPECT_EQ(marksIn(preprocess(310, {"-DMUSAPORT_LEVEL_MP31=750"})), "b");
}

TEST_F(Guards, ValuesInCppExpressionsKeepTheirScale) {
  port("#if defined(__CUDA_ARCH__)\nstatic_assert(__CUDA_ARCH__ == WANTED && CUDART_VERSION >= "
       "12000 && CUDART_VERSION < 13000);\n#endif\n");
  for (const auto &[arch, level] : {std::pair{210, "700"}, {220, "800"}, {310, "900"}}) {
    writeFiles(".", {{"a.cpp", preprocess(arch, {std::string("-DWANTED=") + level}).out}});
    EXPECT_THAT(readFile("a.cpp"), HasSubstr("static_assert"));
    EXPECT_TRUE(succeeded(execute({MUSAPORT_CXX, "-std=c++17", "-fsyntax-only", "a.cpp"})));
  }
}

TEST_F(Guards, IfStatementsAreGuardsToo) {
  const Outcome outcome =
      portBody("constexpr int ampere = 800;\nif constexpr (__CUDA_ARCH__ >= ampere) {\n" + mma() +
               "} else if (__CUDA_ARCH__ >= 700) plain(); else { assert(false); }\n"
               "if (__CUDA_ARCH__ < 1000) assert(false); else work();\n"
               "if (__CUDA_ARCH__ < 1000 && d > 0) assert(false);\n");
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("(MUSAPORT_CUDA_ARCH >= ampere)"));
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_75"));
  EXPECT_THAT(outcome.findings(), ElementsAre("4:1 inline-ptx", "6:1 arch-guard"));
  EXPECT_THAT(outcome.err, HasSubstr("2 errors"));
}

TEST_F(Guards, TheArchitectureIsBlamedBeforeTheVersion) {
  const Outcome outcome = portBody("#if CUDART_VERSION >= 11040\n#if __CUDA_ARCH__ >= 800\n#define "
                                   "FAST\n#endif\n#endif\n#ifdef FAST\n" +
                                   mma() + "#else\n plain();\n#endif\n");
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_75, because"));
}

TEST_F(Guards, NvidiaOnlyBranchesGiveWayToTheFallback) {
  const Outcome outcome = portBody("#if __CUDA_ARCH__ >= 800\n" + mma() +
                                   "#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 700\n" + mma() +
                                   "#else\n got_plain();\n#endif\n");
  EXPECT_EQ(live(), "plain | plain | plain");
  EXPECT_THAT(outcome.findings(), ElementsAre("3:1 inline-ptx", "5:1 inline-ptx"));
  EXPECT_THAT(outcome.err, HasSubstr("0 errors, 0 warnings"));
}

TEST_F(Guards, EachTargetGetsTheBestBranchOfAChain) {
  portBody("#if __CUDA_ARCH__ >= 900\n" + mma() +
           "#elif __CUDA_ARCH__ >= 800\n got_fast();\n#else\n got_slow();\n#endif\n");
  EXPECT_EQ(live(), "slow | fast | fast");
}

TEST_F(Guards, TheFallbackMayComeFirst) {
  portBody("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800\n got_plain();\n#else\n" + mma() +
           "#endif\n");
  EXPECT_EQ(live(), "plain | plain | plain");
}

TEST_F(Guards, AnOuterFallbackBeatsAnInnerTrap) {
  const Outcome outcome =
      portBody("#if __CUDA_ARCH__ >= 700\n#if __CUDA_ARCH__ >= 800\n" + mma() +
               "#else\n assert(false);\n#endif\n#else\n got_plain();\n#endif\n");
  EXPECT_EQ(live(), "plain | plain | plain");
  EXPECT_THAT(outcome.err, HasSubstr(" 0 errors"));
}

TEST_F(Guards, LoweredPtxIsPortable) {
  const std::string body = "#if __CUDA_ARCH__ >= 800\n asm(\"abs.f64 %0, %0;\" : \"+d\"(d)); "
                           "got_ptx();\n#else\n got_plain();\n#endif\n";
  portBody(body);
  EXPECT_EQ(live(), "plain | ptx | ptx");
  portBody(body, {"--no-lower-ptx"});
  EXPECT_EQ(live(), "plain | plain | plain");
}

TEST_F(Guards, AnUnlistedInstructionGivesWayOnlyToRealCode) {
  port("__device__ int f(int x) {\n#if __CUDA_ARCH__ >= 800\n got_fast(__match_any_sync(~0, "
       "x));\n#else\n got_loop();\n#endif\n}\n"
       "__device__ int g(int x) {\n#if __CUDA_ARCH__ >= 700\n got_match(__match_any_sync(~0, "
       "x));\n#else\n __trap();\n#endif\n}\n");
  EXPECT_EQ(live(), "loop match | loop match | loop match");
}

TEST_F(Guards, FeatureMacrosAreFollowedAcrossFiles) {
  const Outcome outcome = portTree({
      {"inc/config.h",
       "#ifndef CONFIG_H\n#define CONFIG_H\n#define AMPERE 800\n#define AT_LEAST(cc) "
       "(__CUDA_ARCH__ >= (cc))\n"
       "#if !defined(USE_HIP) && __CUDA_ARCH__ >= AMPERE\n#define HAS_MMA\n#endif\n"
       "#if __CUDA_ARCH__ > 750\n#define HAS_BF16 1\n#else\n#define HAS_BF16 0\n#endif\n"
       "#if defined(HAS_MMA)\n#define USE_TILES\n#endif\n#endif\n"},
      {"inc/tiles.cuh", "__device__ void tiles(double d) {\n#ifdef USE_TILES\n" + mma() +
                            "#else\n got_plain();\n#endif\n}\n"},
      {"a.cu",
       "#include \"inc/config.h\"\n#include \"inc/tiles.cuh\"\n__device__ void f(double d) {\n"
       "#if HAS_BF16\n got_bf16();\n#else\n got_fp32();\n#endif\n#if AT_LEAST(750)\n" +
           mma() + "#else\n got_old();\n#endif\n}\n"},
  });
  EXPECT_EQ(live(), "plain fp32 old | plain fp32 old | plain fp32 old");
  EXPECT_THAT(outcome.err, HasSubstr(" 0 errors"));
}

TEST_F(Guards, CallsAreFollowedAndHelpersGoWithTheirCallers) {
  const Outcome outcome =
      port("#if __CUDA_ARCH__ >= 800\n__device__ void tile(double d) { got_helper();\n" + mma() +
           "}\n#endif\n"
           "__device__ void outer(double d) {\n#if __CUDA_ARCH__ >= 800\n tile(d); "
           "got_call();\n#else\n got_plain();\n#endif\n}\n");
  EXPECT_EQ(live(), "plain | plain | plain");
  EXPECT_THAT(outcome.err, HasSubstr(" 0 errors"));
}

/// `f0` in 0.h calls `f1` in 1.h, and so on. Each header has much that nothing uses.
Files chainOfHeaders(int depth, const std::string &lastBody) {
  Files files;
  for (int i = 0; i < depth; ++i) {
    const std::string own = std::to_string(i);
    const std::string next = std::to_string(i + 1);
    std::string &text = files[own + ".h"] = i + 1 < depth ? "#include \"" + next + ".h\"\n" : "";
    for (int filler = 0; filler < (i == 1 ? 1500 : 3); ++filler)
      text += llvm::formatv("#ifdef A\n#define UNUSED_{0}_{1} 1\n#endif\n", i, filler);
    text += llvm::formatv("__device__ void unused{0}(double d) {{ {1} }\n", i, mma());
    text += llvm::formatv("__device__ void inner{0}(double d) {{ {1} }\n", i,
                          i + 1 < depth ? "f" + next + "(d);" : lastBody);
    text += llvm::formatv("__device__ void f{0}(double d) {{ inner{0}(d); }\n", i);
  }
  return files;
}

TEST_F(Guards, CallsAreFollowedThroughHeadersWithoutGuards) {
  for (const int depth : {1, 4, 45}) {
    for (const bool isPortable : {true, false}) {
      Files files = chainOfHeaders(depth, isPortable ? "d += 1;" : mma());
      files["a.cu"] = "#include \"0.h\"\n__device__ void g(double d) {\n#if __CUDA_ARCH__ >= 800\n"
                      "got_fast(); f0(d);\n#else\ngot_plain();\n#endif\n}\n";
      fs::remove_all("in");
      fs::remove_all("out");
      portTree(files);
      EXPECT_EQ(marksIn(preprocess(310)), isPortable ? "fast" : "plain") << depth;
    }
  }
}

TEST_F(Guards, OfAHeaderWithoutGuardsJustWhatIsCalledCounts) {
  const std::string header =
      "#define LEVEL 2\n#define ON (LEVEL > 1)\n"
      "__device__ void bad(double d) { " +
      mma() +
      "}\n"
      "__device__ void good(double d) { d += 1; }\n"
      "#if ON\n#define INNER(x) bad(x)\n#else\n#define INNER(x) good(x)\n#endif\n"
      "__device__ void middle(double d) { INNER(d); }\n"
      "#define BLOCKED(x) middle(x)\n#define FINE(x) good(x)\n";
  for (const auto &[macro, taken] : {std::pair{"BLOCKED", "plain"}, {"FINE", "fast"}}) {
    fs::remove_all("out");
    portTree({{"h.h", header},
              {"a.cu", std::string("#include \"h.h\"\n__device__ void g(double d) {\n"
                                   "#if __CUDA_ARCH__ >= 800\ngot_fast(); ") +
                           macro + "(d);\n#else\ngot_plain();\n#endif\n}\n"}});
    EXPECT_EQ(marksIn(preprocess(310)), taken) << macro;
  }
}

TEST_F(Guards, AThresholdIsFollowedThroughHeadersWithoutGuards) {
  const Outcome outcome = portTree(
      {{"base.h", "#define ON 1\n#if ON\n#define BASE 1000\n#else\n#define BASE 100\n#endif\n"},
       {"least.h", "#include \"base.h\"\n#define LEAST BASE\n"},
       {"a.cu", "#include \"least.h\"\n__device__ void g(double d) {\n"
                "#if __CUDA_ARCH__ >= LEAST\n" +
                    mma() + "#else\ngot_plain();\n#endif\n}\n"}});
  EXPECT_THAT(outcome.err, HasSubstr("Ported as sm_90,"));
  EXPECT_THAT(outcome.err, HasSubstr("0 errors, 0 warnings"));
}

TEST_F(Guards, EachOfManyCopiesFollowsItsOwnHeaders) {
  Files files;
  for (int i = 0; i < 70; ++i) {
    const std::string copy = std::to_string(i);
    files[copy + "/include/f.h"] =
        "__device__ void f(double d) { " + (i % 3 == 0 ? mma() : "") + "}\n";
    files[copy + "/src/a.cu"] = "#include <f.h>\n__device__ void g(double d) {\n"
                                "#if __CUDA_ARCH__ >= 530\nf(d);\n#else\nplain();\n#endif\n}\n";
  }
  portTree(files);
  for (int i = 0; i < 70; ++i)
    EXPECT_THAT(readFile("out/" + std::to_string(i) + "/src/a.mu"),
                HasSubstr(i % 3 == 0 ? "MUSAPORT_NVIDIA_ARCH >=" : "MUSAPORT_CUDA_ARCH >="))
        << i;
}

TEST_F(Guards, FilesPortedWhileTheyAreSettledComeOutTheSame) {
  // The long chain keeps the guards unsettled while the other files are ported.
  Files files = chainOfHeaders(45, mma());
  files["a.cu"] = "#include \"0.h\"\n#if __CUDA_ARCH__ >= 800\n#define FAST\n#endif\n"
                  "#define CALL(name) cuda##name(0)\n";
  for (int i = 0; i < 100; ++i) {
    const std::string name = std::to_string(i);
    files[name + ".txt"] = name;
    files[name + "_plain.cu"] = "#include \"a.cu\"\nvoid p() { CALL(Free); __powf(1, 2); }\n";
    files[name + "_switched.cu"] = "#include \"a.cu\"\n__device__ void g(double d) {\n"
                                   "#ifdef FAST\nf0(d);\n#else\nplain();\n#endif\n}\n";
  }
  const Outcome serial = portTree(files, {"-j1"});
  const Files port = readFiles("out");
  EXPECT_THAT(serial.err, HasSubstr("Ported as sm_75"));
  EXPECT_THAT(port.at("a.mu"), HasSubstr("musa##name"));
  for (const char *jobs : {"-j2", "-j3", "-j8"}) {
    fs::remove_all("out");
    EXPECT_EQ(portTree(files, {jobs}).err, serial.err) << jobs;
    EXPECT_EQ(readFiles("out"), port) << jobs;
  }
}

TEST_F(Guards, AGuardThatDepartsTakesTheUsesOfItsLocalsAlong) {
  portBody("#if __CUDA_ARCH__ >= 530\n int stage = 0;\n" + mma() +
           "#else\n got_a();\n#endif\n#if __CUDA_ARCH__ >= 530\n got_use(stage);\n#else\n "
           "got_b();\n#endif\n");
  EXPECT_EQ(live(), "a b | a b | a b");
}

TEST_F(Guards, ADefinitionThatOthersNeedIsNotRemoved) {
  const Outcome outcome =
      port("#if __CUDA_ARCH__ >= 700\n__device__ void tile(double d) { got_helper();\n" + mma() +
           "}\n#endif\n__device__ void outer() { tile(1); }\n");
  EXPECT_EQ(live(), "helper | helper | helper");
  EXPECT_THAT(outcome.findings(), ElementsAre("1:1 arch-guard", "3:1 inline-ptx"));
  EXPECT_THAT(outcome.err, HasSubstr(" 2 errors"));
}

TEST_F(Guards, ATestForTheDevicePassNeverReadsZero) {
  portBody("#if __CUDA_ARCH__ > 0\n got_device();\n" + mma() + "#else\n got_host();\n#endif\n");
  EXPECT_EQ(live(), "device | device | device");
}

TEST_F(Guards, NoGoodBranchIsAnError) {
  const auto expectError = [](const std::string &rest, const std::string &words) {
    EXPECT_THAT(port("#define GIVE_UP give_up()\n__device__ void give_up() { __trap(); "
                     "}\n__device__ int f(double d) {\n#if __CUDA_ARCH__ >= 800\n" +
                     mma() + rest + "#endif\n}\n")
                    .err,
                testing::ContainsRegex("a.cu:4:1: error: [^\n]*" + words + "[^\n]*arch-guard"))
        << rest;
  };
  expectError("#else\n" + mma(), "no portable one");
  expectError("#else\n assert(false && \"old card\");\n", "assert");
  expectError("#else\n asm(\"trap;\");\n", "trap");
  expectError("#else\n GIVE_UP;\n", "through 'GIVE_UP'");
  expectError("#else\n printf(\"not supported\");\n", "error message");
  expectError("#else\n#error needs Ampere\n", "no portable one");
  expectError("#else\n RUNTIME_ASSERT(\"old card\");\n", "RUNTIME_ASSERT");
  expectError("#else\n LIB_NOT_IMPLEMENTED();\n", "LIB_NOT_IMPLEMENTED");
  expectError("#else\n (void)d;\n", "is empty");
  expectError("#else\n return 0;\n", "is a stub");
  expectError("", "is empty");
}

TEST_F(Guards, ErrorsAreForTheTargetAndEditsAreNot) {
  const std::string body = "#if __CUDA_ARCH__ >= 800\n work();\n#else\n assert(0);\n#endif\n";
  EXPECT_THAT(portBody(body).findings(), IsEmpty());
  const Files forDefault = readFiles("out");
  EXPECT_THAT(portBody(body, {"--target", "mp_21"}).findings(), ElementsAre("2:1 arch-guard"));
  EXPECT_EQ(readFiles("out"), forDefault);
}

TEST_F(Guards, ABodyOrKernelThatVanishesIsAnError) {
  EXPECT_THAT(portBody("#if __CUDA_ARCH__ >= 1000\n work();\n#endif\n", {"--like", "sm_90"}).err,
              HasSubstr("error: the branch that mp_31 gets is empty, so 'f' does nothing"));
  EXPECT_THAT(port("struct S { __device__ void operator()() {\n#if __CUDA_ARCH__ >= 1000\n"
                   " work();\n#endif\n} };\n__global__ void k() { S()(); }\n",
                   {"--like", "sm_90"})
                  .err,
              HasSubstr("so 'operator()' does nothing"));
  EXPECT_THAT(port("#if __CUDA_ARCH__ >= 890\n__global__ void k() { work(); }\n#endif\n",
                   {"--target", "mp_22"})
                  .findings(),
              ElementsAre("1:1 arch-guard"));
}

TEST_F(Guards, HarmlessGapsAndChecksAreQuiet) {
  EXPECT_THAT(portBody("#if __CUDA_ARCH__ < 600\n workaround();\n#endif\n").findings(), IsEmpty());
  EXPECT_THAT(portBody(" work();\n#if __CUDA_ARCH__ >= 1000\n extra();\n#endif\n").findings(),
              IsEmpty());
  EXPECT_THAT(portBody("#if __CUDA_ARCH__ >= 700\n if (d < 0) { assert(false); }\n switch (n) { "
                       "default: __trap(); }\n#endif\n")
                  .findings(),
              IsEmpty());
}

TEST_F(Guards, VersionsFollowTheSdk) {
  const Outcome outcome =
      port("#if CUDART_VERSION >= 13000\ngot_13\n#elif 12000 <= CUDA_VERSION\ngot_12\n#elif "
           "CUDART_VERSION / 1000 == 11\ngot_11\n#endif\n"
           "#if __CUDACC_VER_MAJOR__ > 12 || (__CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ "
           ">= 4)\ngot_new\n#elif __CUDACC_VER_MAJOR__ >= 11\ngot_old\n#endif\n");
  EXPECT_EQ(live(), "12 new | 12 new | 12 new");
  EXPECT_EQ(marksIn(preprocess(0)), "12 new");
  EXPECT_EQ(marksIn(preprocess(310, {}, 40300)), "11 old");
  EXPECT_EQ(marksIn(execute({MUSAPORT_CXX, "-E", "-x", "c++", "out/a.mu"})), "")
      << "a build without any toolkit";
  EXPECT_THAT(outcome.findings(), IsEmpty());
}

TEST_F(Guards, AVersionGuardAroundPtxTakesTheFallback) {
  portBody("#if CUDART_VERSION >= 11080\n" + mma() + "#else\n got_plain();\n#endif\n");
  EXPECT_EQ(live(), "plain | plain | plain");
}

TEST_F(Guards, WhatHasNoLevelIsReported) {
  EXPECT_THAT(
      port("#if CUBLAS_VERSION > 1 || defined(__CUDA_ARCH_HAS_FEATURE__)\n#endif\nbool old = "
           "driver < CUDART_VERSION;\n")
          .findings(),
      ElementsAre("1:5 version-guard", "1:35 arch-guard", "3:21 version-guard"));
}

TEST_F(Guards, NvccMeansTheGpuCompilerUnlessItIsToldFromClang) {
  port("#ifdef __NVCC__\n#define BOTH __host__ __device__\ngot_gpu\n#endif\n"
       "#if defined(__NVCC__)\n#pragma nv_diag_suppress got_pragma\n#endif\n"
       "#if defined(__clang__) && !defined(__NVCC__)\ngot_clang\n#endif\n");
  EXPECT_EQ(live(), "gpu pragma clang | gpu pragma clang | gpu pragma clang");
}

TEST_F(Guards, LikeTestsOfAFileGetOneAnswer) {
  const Outcome outcome =
      port("#if __CUDA_ARCH__ < 800\ngot_narrow\n#else\ngot_wide\n#endif\n"
           "__device__ void f(double d) {\n#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 800)\n" +
           mma() + "#else\n got_plain();\n#endif\n}\n");
  EXPECT_EQ(live(), "narrow plain | narrow plain | narrow plain");
  EXPECT_THAT(outcome.err, HasSubstr("0 errors, 0 warnings"));
}

TEST_F(Guards, AWaitMayBeEmptyButACopyMayNot) {
  const auto guarded = [](const std::string &ptx) {
    return portBody("#if __CUDA_ARCH__ >= 800\nasm volatile(\"" + ptx + "\");\n#endif\n").err;
  };
  EXPECT_THAT(guarded("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"),
              HasSubstr(" 0 errors"));
  EXPECT_THAT(
      guarded(
          "cp.async.bulk.global.shared::cta.bulk_group [a], [b], 16; cp.async.bulk.wait_group 0;"),
      HasSubstr(" 1 error"));
}

TEST_F(Guards, SeparateBlocksForTheTwoCompilersStayAlternatives) {
  const Outcome outcome = port("#ifdef __CUDACC__\n#define BACK_END got_cuda\ngot_first\n#endif\n"
                               "int a_declaration_that_stands_between_the_two_blocks;\n"
                               "#if defined(__MUSACC__)\n#define BACK_END got_musa\n#endif\n"
                               "BACK_END\n");
  EXPECT_EQ(live(), "musa | musa | musa");
  EXPECT_THAT(outcome.err, HasSubstr("1 warning"));
}

TEST_F(Guards, CodeThatKnowsMusaKeepsItsAuthorsChoice) {
  port("#if defined(__CUDA_ARCH__)\ngot_cuda\n#elif defined(__MUSA_ARCH__)\ngot_musa\n#endif\n"
       "#if (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800) || (defined(__MUSA_ARCH__) && "
       "__MUSA_ARCH__ >= 310)\ngot_fast\n#endif\n"
       "#if __CUDA_ARCH__ >= 700\ngot_nvidia\n#elif defined(APP_USE_MUSA)\ngot_own\n#endif\n");
  EXPECT_EQ(live(), "musa | musa | musa fast");
  EXPECT_EQ(marksIn(preprocess(310, {"-DAPP_USE_MUSA"})), "musa fast own");
}

TEST_F(Guards, AnotherVendorsBuildKeepsItsOwnArchitecture) {
  portBody("#if __CUDA_ARCH__ >= 1200\n got_new();\n#endif\n work();\n");
  EXPECT_EQ(marksIn(execute({MUSAPORT_CXX, "-E", "-x", "c++", "-D__CUDA_ARCH__=1300", "out/a.mu"})),
            "new");
}

TEST_F(Guards, AnEarlierPortsGuardsAreFinished) {
  portTree({{"a.cu", "#include \"b.h\"\n"},
            {"b.h", "#if defined(__MUSA_ARCH__) && __CUDA_ARCH__ >= 900\ngot_a\n#elif "
                    "defined(__MUSA_ARCH__) && __CUDA_ARCH__ >= 800\ngot_b\n#endif\n"}});
  EXPECT_EQ(live(), " | b | a");
}

TEST_F(Guards, BrokenConditionalsAreSurvived) {
  port("#else\n#endif\n#define A B\n#define B A\n#if A && __CUDA_ARCH__ >= (800\n#elif\n#elif "
       "defined\n#if 1 / 0 < __CUDA_ARCH__\n");
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("1 / 0 < MUSAPORT_CUDA_ARCH"));
}

class GuardsOnTheShim : public CudaTest {};

TEST_F(GuardsOnTheShim, TakeNvidiasBranchesUnlessToldToActAsMusa) {
  portTree(
      {{"a.cu", "__device__ void f(double d) {\n#if __CUDA_ARCH__ >= 750\n got_mma();\n" + mma() +
                    "#else\n got_plain();\n#endif\n"
                    "#if __CUDA_ARCH__ == 860\n got_86();\n#elif __CUDA_ARCH__ == 700\n "
                    "got_70();\n#else\n got_other();\n#endif\n"
                    "#if CUDART_VERSION == 12080 && __CUDACC_VER_MINOR__ == 8\n "
                    "got_level();\n#endif\n}\n"}});
  const auto marks = [](const std::string &flag) {
    return marksIn(nvcc({"-E", "-arch=sm_86", "-include", "musaport/prelude.h", flag, "out/a.mu"}));
  };
  EXPECT_THAT(marks("-DUNRELATED"), testing::StartsWith("mma 86"));
  EXPECT_EQ(marks("-DMUSAPORT_AS=310"), "plain 70 level");
  EXPECT_EQ(marks("-DMUSAPORT_AS=220"), "plain 70 level");
}

TEST_F(Guards, FollowMacrosThatPasteOrTakeVariableArguments) {
  const std::string cat = "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n";
  for (const auto &[macros, test] : std::vector<std::pair<std::string, std::string>>{
           {"#define GE(x) (__CUDA_ARCH__ >= x##0)\n", "GE(90)"},
           {"#define SM(a, b) a##b##0\n", "__CUDA_ARCH__ >= SM(9, 0)"},
           {cat + "#define MAJOR 9\n", "__CUDA_ARCH__ >= CAT(MAJOR, 00)"},
           {cat, "CAT(__CUDA_ARCH__, 0) >= 9000"},
           {"#define SECOND(a, b, ...) b\n#define GE(...) (__CUDA_ARCH__ >= SECOND(__VA_ARGS__))\n",
            "GE(0, 900, 0)"},
           {"#define HAS(x) HAS_##x\n#include \"features.h\"\n", "HAS(MMA)"},
           {"#define HAS(x) HAS_##x()\n#include \"features.h\"\n", "HAS(CALLED)"}}) {
    fs::remove_all("out");
    const Outcome outcome = portTree(
        {{"features.h",
          "#define HAS_MMA (__CUDA_ARCH__ >= 900)\n#define HAS_CALLED() (__CUDA_ARCH__ > 890)\n"},
         {"macros.h", macros},
         {"a.cu", "#include \"macros.h\"\n__device__ void f(double d) {\n#if " + test + "\n" +
                      mma() + "got_ptx;\n#else\ngot_plain;\n#endif\n}\n"}});
    EXPECT_EQ(live(), "plain | plain | plain") << test;
    EXPECT_THAT(outcome.err, Not(HasSubstr("error:"))) << test;
  }
}

TEST_F(Guards, InALongChainOfElifEachTargetStillGetsItsBestBranch) {
  // Only the branches for 750 and below are portable.
  std::string body = "#if 0\n";
  for (int level = 990; level >= 600; --level)
    body += llvm::formatv("#elif __CUDA_ARCH__ >= {0}\n{1}d = got_{0};\n", level,
                          level > 750 ? mma() : "");
  EXPECT_THAT(portBody(body + "#endif\n").err, Not(HasSubstr("error:")));
  EXPECT_EQ(live(), "700 | 750 | 750");
}

TEST_F(Guards, EmulationReplacesATrapOrAGapAndNeverARealFallback) {
  const std::string emulated =
      "got_emulated(); asm(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : \"+r\"(x));\n";
  const auto guarded = [&](const std::string &rest) {
    const Outcome outcome = portBody("int x = d;\n#if __CUDA_ARCH__ >= 800\n" + emulated +
                                         "#ifdef A\n" + emulated + "#endif\n" + rest + "#endif\n",
                                     {"--target", "mp_22"});
    EXPECT_THAT(outcome.err, Not(HasSubstr("error:"))) << rest;
    return marksIn(preprocess(220));
  };
  EXPECT_EQ(guarded(""), "emulated");
  EXPECT_EQ(guarded("#else\n__trap();\n"), "emulated");
  EXPECT_EQ(guarded("#elif defined(USE_ROCM)\ngot_amd();\n#else\nassert(false);\n"), "emulated");
  EXPECT_EQ(guarded("#else\n" + emulated + "got_older();\n"), "emulated");
  EXPECT_EQ(guarded("#else\ngot_plain();\n"), "plain");
  EXPECT_EQ(guarded("#elif __CUDA_ARCH__ >= 700\ngot_plain();\n#else\n__trap();\n"), "plain");
}

TEST_F(Guards, ACallersFallbackBeatsAnEmulatedHelper) {
  const Outcome outcome =
      port("#if __CUDA_ARCH__ >= 800\n#define ASYNC\n#endif\n"
           "__device__ void fetch(int s, int *g) { asm(\"cp.async.ca.shared.global [%0], [%1], "
           "4;\" :: \"r\"(s), \"l\"(g)); }\n"
           "__device__ void wait() {\n#ifdef ASYNC\nasm(\"cp.async.wait_all;\");\n#endif\n}\n"
           "__device__ void f(int s, int *g) {\n#ifdef ASYNC\nfetch(s, g); "
           "got_async();\n#else\ngot_plain();\n#endif\nwait(); }\n");
  EXPECT_EQ(live(), "plain | plain | plain");
  EXPECT_THAT(outcome.err, Not(HasSubstr("error:")));
}

TEST_F(Guards, ManyTrappingHelpersDoNotOutweighOneFallbackUnderTheSameMacro) {
  std::string code = "#if __CUDA_ARCH__ >= 750\n#define TILES\n#endif\n";
  for (int i = 0; i < 20; ++i)
    code += "__device__ void helper" + std::to_string(i) +
            "(int x) {\n#ifdef TILES\n"
            "asm(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : "
            "\"+r\"(x));\n#else\n__trap();\n#endif\n}\n";
  port(code + "__global__ void k() {\n#ifdef TILES\ngot_tiles(); helper0(0); "
              "helper7(0);\n#else\ngot_plain();\n#endif\n}\n");
  EXPECT_EQ(live(), "plain | plain | plain");
}

} // namespace
} // namespace musaport::test
