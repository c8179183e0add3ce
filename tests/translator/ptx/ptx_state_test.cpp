// PTX that does not stand alone: the carry flag, shared registers, branches, and text from macros.

#include "harness/emulation.h"

namespace musaport::test {
namespace {

class PtxState : public EmulationTest {
protected:
  /// Expects that the port is the input, and that each statement has an error.
  static void expectAllStay(const std::string &code, const std::string &reason) {
    const Outcome port = portCode(code);
    EXPECT_EQ(port.out, code);
    EXPECT_THAT(port.err, HasSubstr(reason)) << code;
    EXPECT_EQ(llvm::StringRef(port.err).count("error: inline PTX"),
              llvm::StringRef(code).count("asm("))
        << port.err;
  }

  static std::string inFunction(const std::string &body) {
    return "__device__ void f(unsigned a) {\n" + body + "\n}\n";
  }
};

TEST_F(PtxState, GivesWhatPlainCppGives) {
  EXPECT_THAT(portProgram("state").err, HasSubstr("with a carry flag in shared memory"));
  for (const char *flag : {"-O2", "-O0", "--offload-arch=mp_22", "-DROUNDS_DOWN"})
    expectPassesOnCpu("state", flag);
}

TEST_F(PtxState, TheCarryPassesBetweenFilesAndObjects) {
  const Files files{
      {"chain.h", "inline __device__ void first(unsigned a) {\n"
                  "  asm volatile(\"add.cc.u32 %0, %0, 1; addc.u32 %0, 0, 0;\" : \"+r\"(a));\n}\n"
                  "__device__ unsigned last();\n"},
      {"last.cu", "#include \"chain.h\"\n__device__ unsigned last() { unsigned r; "
                  "asm volatile(\"addc.u32 %0, 4, 0;\" : \"=r\"(r)); return r; }\n"},
      {"a.cu",
       "#include \"chain.h\"\n#include \"self_check.h\"\n"
       "__global__ void k() { first(0 - threadIdx.x); EXPECT(last() == 4 + (threadIdx.x == 1)); }\n"
       "int main() { run(\"k\", k, 64); }\n"},
      {"self_check.h", readFile(ptxFolder() / "self_check.h")},
      {"apart.cu", inFunction("asm(\"add.cc.u32 %0, %0, 1; addc.u32 %0, 0, 0;\" : \"+r\"(a));")}};
  portTree(files, {"--fail-on", "error"});
  EXPECT_TRUE(succeeded(buildAndRunOnCpu({"-w", "-fgpu-rdc", "out/a.mu", "out/last.mu"})));
  EXPECT_THAT(readFile("out/apart.mu"), Not(HasSubstr("carry_flag")));
}

TEST_F(PtxState, ALaunchThatTakesAllSharedMemoryStillRuns) {
  const auto program = [](const std::string &add, const std::string &launches) {
    return R"(#include <cstdio>
)" + add + R"(
__global__ void k(unsigned low, int bytes) {
  extern __shared__ char all[];
  unsigned high = all[bytes - 1] = 6;
  asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(low));
  ADD
  printf("%u", high);
}
int main() {
  cudaDeviceProp card;
  int asked = 0;
  cudaGetDeviceProperties(&card, 0);
  cudaDeviceGetAttribute(&asked, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
)" + launches +
           "  return cudaDeviceSynchronize();\n}\n";
  };
  const std::string carry = R"(asm volatile("addc.u32 %0, %0, 0;" : "+r"(high));)";
  const std::string constant = "  k<<<1, 1, 192 * 1024>>>(~0U, 192 * 1024);\n";
  const auto withinOneFunction = [&](std::string text) {
    return text.replace(text.find("ADD"), 3, carry);
  };
  const std::string helper =
      "__device__ void add(unsigned &high) { " + carry + " }\n#define ADD add(high);";

  EXPECT_THAT(portCode(withinOneFunction(program("", constant))).findings(), IsEmpty());
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/a.mu"}).out, "7");
  portCode(program(helper,
                   "  k<<<1, 1, asked>>>(~0U, asked);\n"
                   "  k<<<1, 1, (&card)->sharedMemPerBlock>>>(0, card.sharedMemPerBlock);\n"));
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/a.mu"}).out, "76");
  EXPECT_THAT(portCode(program(helper, constant)).err,
              HasSubstr("asks for 196608 bytes of shared memory, and mp_31 has 195584 beside"));
}

TEST_F(PtxState, WhatCannotBeFollowedStays) {
  const std::string declares = "asm(\".reg .u32 t; mov.u32 t, 1;\");\n";
  const std::string uses = "asm(\"mov.u32 %0, t;\" : \"=r\"(a));\n";
  expectAllStay(inFunction("asm(\"addc.u32 %0, %0, 0;\" : \"+r\"(a));"),
                "no statement of the inputs sets");
  expectAllStay(inFunction(declares) + inFunction(uses), "another function");
  expectAllStay(inFunction(declares + "[=]() mutable {" + uses + "}();"), "another function");
  expectAllStay(inFunction("#if A\n" + declares + "#else\n" + declares + "#endif\n" + uses),
                "preprocessor branch");
  expectAllStay("#define START " + declares + inFunction("START\n" + uses),
                "'t' is not a register");
  expectAllStay(inFunction("asm(\"{ .reg .u32 t;\");\n" + uses), "does not close");
  expectAllStay(inFunction("asm(\"not.b32 %0, %0; }\" : \"+r\"(a));"), "does not open");
  expectAllStay(inFunction("asm(\"{ .reg .u32 t;\");\n#if A\nasm(\"}\");\n#endif"),
                "another preprocessor branch");
  expectAllStay(inFunction(declares + "asm(\"mov.u32 t, %smid;\");\n" + uses),
                "another statement that stays");
  expectAllStay(inFunction("asm(\"AGAIN: not.b32 %0, %0;\" : \"+r\"(a));\nasm(\"bra AGAIN;\");"),
                "is not in this statement");
  expectAllStay(inFunction("asm(\"{ L: bra L; } { L: bra L; }\");"), "twice");
  expectAllStay(inFunction("asm(\"add.u32 %0, %0, %0 * 2;\" : \"+r\"(a));"), "is no constant");
}

TEST_F(PtxState, AnExcludedStatementKeepsItsGroup) {
  const std::string code = inFunction("asm(\".reg .u32 t; mov.u32 t, 1;\");\n"
                                      "asm(\"mov.u32 %0, t;\" : \"=r\"(a)); // MUSIFY_EXCL_LINE");
  EXPECT_EQ(portCode(code).out, code);
}

TEST_F(PtxState, NvidiaKeepsTheAsmOfAWholeGroupOrOfNone) {
  const Outcome port =
      portCode(inFunction("asm(\"{ .reg .pred p; setp.eq.u32 p, %0, 0;\" :: \"r\"(a));\n"
                          "asm(\"@p cp.async.wait_all;\");\nasm(\"}\");"));
  EXPECT_EQ(llvm::StringRef(port.out).count("MUSAPORT_ON_NVIDIA_OR_ELSE(asm"), 3);
}

TEST_F(PtxState, MacrosOfOtherFilesSupplyText) {
  const Files headers{
      {"text.h", "#define WIDTH \"32\"\n"},
      {"op.h",
       "#include \"text.h\"\n#define OP(name, r) asm(#name \".b\" WIDTH \" %0, %0;\" : \"+r\"(r))\n"
       "#define WHOLE(text, r) asm volatile(text : \"+r\"(r))\n"}};
  EXPECT_TRUE(succeeded(runKernel(
      "#include \"op.h\"\n__global__ void k() { unsigned a = 1; OP(brev, a); OP(not, a);\n"
      "  WHOLE(\"popc.b32 %0, %0;\", a); EXPECT(a == 31); }",
      1, headers)));
  // A text that the port has no code for must not compile.
  writeFiles("out", {{"text.h", "#define WIDTH \"16\"\n"}});
  EXPECT_THAT(cpuMcc({"-c", "out/a.mu"}).err, HasSubstr("musaport has not lowered this text"));
}

TEST_F(PtxState, AStatementStaysIfAnyOfItsTextsDoes) {
  expectAllStay("#if A\n#define REG \"%%smid\"\n#else\n#define REG \"%%laneid\"\n#endif\n" +
                    inFunction("asm(\"mov.u32 %0, \" REG \";\" : \"=r\"(a));"),
                "'%smid'");
  expectAllStay("#define OP(name) asm(name \".b32 %0, %0;\" : \"+r\"(a))\n" +
                    inFunction("OP(\"not\"); OP(UNSEEN);"),
                "do not show what they give");
}

TEST_F(PtxState, HostAssemblyFromMacrosIsLeftAlone) {
  const std::string code =
      "#define LOCK \"lock; \"\nvoid f(int a) { asm(LOCK \"incl %0\" : \"+r\"(a)); }\n";
  const Outcome port = portCode(code);
  EXPECT_EQ(port.out, code);
  EXPECT_THAT(port.findings(), IsEmpty());
}

} // namespace
} // namespace musaport::test
