#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

class InlinePtx : public ScratchTest {
protected:
  static std::string inFunction(const std::string &body) {
    return "__device__ void f(unsigned a, unsigned b, float x, int *p) {\n" + body + "\n}\n";
  }

  static void expectStays(const std::string &statement, const std::string &reason) {
    const Outcome port = portCode(inFunction(statement));
    EXPECT_EQ(port.out, inFunction(statement));
    EXPECT_THAT(port.err, HasSubstr("2:1: error: inline PTX")) << statement;
    EXPECT_THAT(port.err, HasSubstr(reason));
  }
};

TEST_F(InlinePtx, OneInstructionBecomesOneCallThatIsNamedAfterIt) {
  const Files calls{
      {R"(asm volatile("xor.b32 %0, %1, 0xff;" : "=r"(a) : "r"(b)); // why)",
       "a = musaport_xor_b32(b, 0xFFu); // why"},
      {R"(asm("abs.f32 %0, %0;" : "+f"(*(float *)p));)",
       "*(float *)p = musaport_abs_f32(*(float *)p);"},
      {R"(asm("neg.f32 %0, %1;" : "=r"(p[a]) : "f"(float(*(__nv_bfloat16 *)p)));)",
       "p[a] = musaport_s32(musaport_neg_f32(float(*(__mt_bfloat16 *)p)));"},
      {"asm volatile(\"ld.global.v2.u32 {%0, %1}, [%2 + 8];\"\n: \"=r\"(a), \"=r\"(b) : \"l\"(p));",
       "musaport_ld_global_v2_u32(a, b, musaport_offset(p, 8));"},
  };
  for (const auto &[statement, call] : calls) {
    const Outcome port = portWords(inFunction(statement));
    EXPECT_EQ(port.out, "#include \"musaport_support/ptx.h\"\n" + inFunction(call));
    EXPECT_THAT(port.findings(), IsEmpty());
  }
}

TEST_F(InlinePtx, AMatrixInstructionTakesItsSumsOnceAndKeepsItsAsm) {
  const std::string statement =
      R"(asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%4, %5};" )"
      R"(: "=r"(p[0]), "=r"(p[1]) : "r"(a), "r"(b), "r"(p[0]), "r"(p[1]));)";
  EXPECT_THAT(portWords(inFunction(statement)).out,
              HasSubstr("MUSAPORT_ON_NVIDIA_OR_ELSE(" + statement +
                        ")\nmusaport_mma_m8n8k16_s32_s8_s8_s32(p[0], p[1], a, b);\n"));
}

TEST_F(InlinePtx, SeveralInstructionsAndCommentsStayAboveTheCallsUntranslated) {
  const std::string several =
      R"(asm("{ .reg .u32 t; not.b32 t, %1; shr.u32 %0, t, 1; }" : "=r"(a) : "r"(*(cuuint32_t *)p));)";
  EXPECT_THAT(portWords(inFunction(several)).out,
              HasSubstr("/* " + several +
                        " */\n{\n  musaport_u32_t __ptx_t = musaport_not_b32(*(muuint32_t *)p);\n"
                        "  a = musaport_shr_u32(__ptx_t, 1u);\n}"));
  EXPECT_THAT(portWords(inFunction("asm(\"not.b32 %0, %0;\" // why\n: \"+r\"(a));")).out,
              HasSubstr("// why\n: \"+r\"(a)); */\na = musaport_not_b32(a);"));
}

TEST_F(InlinePtx, KeepsTheEncodingAndLineEnds) {
  EXPECT_THAT(
      portCode("__device__ void f(float \xC3\xA9) {\r\n\tasm(\"neg.f32 %0, %0; abs.f32 %0, %0;\" : "
               "\"+f\"(\xC3\xA9));\r\n}\r\n")
          .out,
      HasSubstr("*/\r\n\t{\r\n\t  \xC3\xA9 = musaport_neg_f32(\xC3\xA9);\r\n"));
}

TEST_F(InlinePtx, OperandsAreCopiedOnlyWhereAnAccessMayReachThem) {
  const auto loads = [](const std::string &declarations, const std::string &space) {
    const std::string load = "ld" + space + ".u32 ";
    return portWords(inFunction(declarations + "\nasm volatile(\"" + load + "%0, [%3]; " + load +
                                "%1, [%3+4]; " + load +
                                "%2, [%3+8];\" : \"=r\"(v.x), \"=r\"(v.y), "
                                "\"=r\"(w.x) : \"l\"(from));"))
        .out;
  };
  const std::string locals = "uint2 v = {0, 0}, w = {0, 0}; const char *from = g();";
  EXPECT_THAT(loads(locals, ".global"), HasSubstr("v.y = musaport_ld_global_u32("));
  EXPECT_THAT(loads(locals, ".global"), Not(HasSubstr("__ptx_")));
  EXPECT_THAT(loads(locals, ""), HasSubstr("__ptx_0"));
  for (const std::string other : {"__shared__ uint2 v, w;", "uint2 &v = a, &w = b;", "Union v, w;"})
    EXPECT_THAT(loads(other + "const char *from = g();", ".shared"), HasSubstr("__ptx_0")) << other;
}

TEST_F(InlinePtx, AnOperandThatMayHaveAnEffectIsReadOnce) {
  const auto squared = [](const std::string &before, const std::string &operand) {
    return portWords(before + inFunction("asm(\"mul.f32 %0, %1, %1;\" : \"=f\"(x) : \"f\"(" +
                                         operand + "));"))
        .out;
  };
  EXPECT_THAT(squared("", "next"), HasSubstr("x = musaport_mul_f32(next, next);"));
  EXPECT_THAT(squared("#define next draw()\n", "next"), HasSubstr("__ptx_1 = next;"));
  for (const std::string operand :
       {"g(a)", "(*g)(a)", "g<1>(a)", "x++", "x += 1", "*(volatile float *)p"})
    EXPECT_THAT(squared("", operand), HasSubstr("__ptx_1 = " + operand + ";"));
}

TEST_F(InlinePtx, AMacroForAsmIsLoweredWhereItIsUsed) {
  for (const std::string macros :
       {"#define PTX asm volatile\n", "#define PTX(...) __asm__ __volatile__(__VA_ARGS__)\n",
        "#define KEYWORD asm\n#define PTX KEYWORD volatile\n"}) {
    const Outcome port =
        portTree({{"m.h", macros}, {"a.cu", inFunction("PTX(\"not.b32 %0, %0;\" : \"+r\"(a));")}});
    EXPECT_THAT(readFile("out/a.mu"), HasSubstr("{\na = musaport_not_b32(a);")) << macros;
    EXPECT_THAT(port.findings(), IsEmpty());
  }
}

TEST_F(InlinePtx, PtxThatMacrosHideIsAnError) {
  const std::string use = inFunction("PTX(\"not.b32 %0, %0;\" : \"+r\"(a));");
  for (const auto &[macros, code] : std::vector<std::pair<std::string, std::string>>{
           {"", use},
           {"#if A\n#define PTX(...) asm(__VA_ARGS__)\n#else\n#define PTX(...)\n#endif\n", use},
           {"#define OP(name, r) asm(name \".b32 %0, %0;\" : \"+r\"(r))\n",
            inFunction("OP(UNSEEN, a);")},
           {"#define WAIT asm volatile(\"yield;\")\n", inFunction("WAIT;")}})
    EXPECT_THAT(portTree({{"m.h", macros}, {"a.cu", code}}).err,
                HasSubstr("a.cu:2:1: error: inline PTX"))
        << macros;
}

TEST_F(InlinePtx, PtxThatBecomesAStringStaysAndIsReported) {
  const std::string statement = "asm(\"not.b32 %0, %0;\" : \"+r\"(a));";
  const Outcome port =
      portCode("#define S(...) #__VA_ARGS__\n#define T(n, ...) auto n = S(__VA_ARGS__)\nT(text, " +
               inFunction(statement) + ");\n");
  EXPECT_THAT(port.findings(), ElementsAre("3:1 api-in-string", "4:1 inline-ptx"));
  EXPECT_THAT(port.out, Not(HasSubstr("musaport_not")));
  EXPECT_THAT(portCode("auto text = R\"(" + statement + ")\";").findings(),
              ElementsAre("1:13 api-in-string"));
  // An assertion's argument is code first.
  EXPECT_THAT(portCode("#define RUN(x) puts(#x); x\n" + inFunction("RUN(" + statement + ")")).out,
              HasSubstr("a = musaport_not_b32(a);"));
}

TEST_F(InlinePtx, OrderingBecomesFencesOnTheRightSide) {
  const auto lowered = [](const std::string &statement) {
    fs::remove_all("out");
    portCode(inFunction(statement));
    return readFile("out/musaport_support/ptx.h");
  };
  EXPECT_THAT(lowered("asm(\"ld.acquire.sys.u32 %0, [%1];\" : \"=r\"(a) : \"l\"(p));"),
              testing::ContainsRegex("atomic_load.*musaport_threadfence_system"));
  EXPECT_THAT(lowered("asm(\"st.release.gpu.u32 [%0], %1;\" :: \"l\"(p), \"r\"(g()));"),
              testing::ContainsRegex("musaport_threadfence\\(\\).*atomic_store"));
  EXPECT_THAT(lowered("asm(\"atom.acq_rel.cta.add.u32 %0, [%1], 1;\" : \"=r\"(a) : \"l\"(p));"),
              testing::ContainsRegex("fence_block.*atomicAdd.*fence_block"));
  EXPECT_THAT(lowered("asm volatile(\"ld.cg.u32 %0, [%1];\" : \"=r\"(a) : \"l\"(p));"),
              testing::ContainsRegex("compiler_barrier.*musaport_ldcg"));
}

TEST_F(InlinePtx, ApproximationsAndUnlistedCallsAreReported) {
  EXPECT_THAT(
      portCode(inFunction("asm(\"ex2.approx.f32 %0, %0;\" : \"+f\"(x));\nasm(\"ld.shared.u32 %0, "
                          "[%1];\" : \"=r\"(a) : \"r\"(b));"))
          .findings(),
      ElementsAre("2:1 precision", "3:1 unlisted-api"));
}

TEST_F(InlinePtx, WhatHasNoPortableFormStaysWithAdvice) {
  expectStays(
      "asm(\"add.u32 %0, %0, 1; wmma.load.a.sync.aligned.row.m8n8k4.f64 {%0}, [%1];\" : "
      "\"+r\"(a) : \"l\"(p));",
      "'wmma.load.a.sync.aligned.row.m8n8k4.f64' stays, because it has no portable form. Use "
      "mtmusa::wmma");
  expectStays("asm(\"cvt.rs.f16x2.f32 %0, %1, %1, %2;\" : \"=r\"(a) : \"f\"(x), \"r\"(b));",
              "stochastic");
  expectStays("asm(\"mov.u32 %0, %%smid;\" : \"=r\"(a));", "'%smid'");
  expectStays("asm(\"ret;\");", "control flow");
}

TEST_F(InlinePtx, WhatIsNotUnderstoodStays) {
  expectStays("asm(\"add.new.u32 %0, %0, 1;\" : \"+r\"(a));", "modifier '.new'");
  expectStays("asm(\"add.u32 %0, %0;\" : \"+r\"(a));", "too few");
  expectStays("asm(\"not.b32 %0, %0, %0;\" : \"+r\"(a));", "too many");
  expectStays("asm(\"add.u32 %0, %0, %5;\" : \"+r\"(a));", "'%5' is not a register");
  expectStays("asm(\"mov.u32 %1, %0;\" : \"=r\"(a) : \"r\"(b));", "is an input");
  expectStays("asm(\"ld\" HINT \".u32 %0, [%1];\" : \"=r\"(a) : \"l\"(p));", "macros");
  expectStays("asm(\"mov.u32 %0, 1;\" : \"=r\"(p[\n#if A\na\n#else\nb\n#endif\n]));",
              "could not be read");
  expectStays("asm(\"mov.u32 %0, 1;\"\n#pragma nothing\n: \"=r\"(a));", "directive");
  expectStays("asm(\"mov.u32 %0, %1;\" : \"=r\"(a) : WORD(b));", "not a pointer's");
  expectStays("asm(\"mov.u32 %0, 1;\" : \"=r\"((int)a));", "cast");
  expectStays("asm(\"mov.u32 %0, 1;\" : \"=r\"(a) junk);", "could not be read");
}

TEST_F(InlinePtx, OperandTypesMustBeCompatible) {
  expectStays("asm(\"add.s32 %0, %0, 1;\" : \"+f\"(x));",
              "'%0' is fp32, which is not compatible with s32");
  expectStays("asm(\"add.f16 %0, %0, %0;\" : \"+r\"(a));", "widths differ");
  expectStays("asm(\"add.u64 %0, %0, 1;\" : \"+l\"(a));", "u32, which does not fit");
  EXPECT_THAT(
      portCode(
          inFunction("asm(\"and.b32 %0, %0, %1; add.f32 %1, %1, %0;\" : \"+f\"(x), \"+r\"(a));"))
          .findings(),
      IsEmpty());
}

TEST_F(InlinePtx, NoLowerPtxAndKeptTextLeaveItAsItIs) {
  const std::string code = inFunction("asm(\"not.b32 %0, %0;\" : \"+r\"(a));");
  EXPECT_THAT(portTree({{"a.cu", code}}, {"--no-lower-ptx"}).findings(),
              ElementsAre("2:1 inline-ptx"));
  EXPECT_EQ(readFile("out/a.mu"), code);
  EXPECT_THAT(portTree({{"b.mu", code}}).err,
              HasSubstr("b.mu:2:1: error: inline PTX 'not.b32' stays"));
  EXPECT_EQ(readFile("out/b.mu"), code);
}

TEST_F(InlinePtx, WhatStaysCanBecomeATrapThatPrintsItsPlace) {
  const Files tree{{"a.cu", R"(#include <cstdio>
__global__ void good(int *p) { *p = 7; }
__global__ void bad(int *p) {
  if (*p == 7) asm volatile("tcgen05.wait::ld.sync.aligned;"); else *p = 1;
}
int main(int count, char **) {
  int *p;
  cudaMallocManaged(&p, 4);
  good<<<1, 1>>>(p);
  if (count > 1) bad<<<1, 1>>>(p);
  return cudaDeviceSynchronize() == cudaSuccess ? *p : 1;
}
)"}};
  portTree(tree);
  EXPECT_NE(cpuMcc({"out/a.mu"}).status, 0);
  EXPECT_THAT(
      portTree(tree, {"--trap-unported"}).err,
      HasSubstr("a.cu:4:16: error: inline PTX 'tcgen05.wait::ld.sync.aligned' becomes a trap"));
  EXPECT_EQ(buildAndRunOnCpu({"out/a.mu"}).status, 7);
  const Outcome run = execute({"./program", "bad"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out,
              HasSubstr("out/a.mu:6: the PTX 'tcgen05.wait::ld.sync.aligned' has no port"));
  const Outcome check = musaport({"check", "in", "--trap-unported"});
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("1 ready, 0 emulated, 1 traps, 0 blocked"));
  // The folder keeps the option.
  EXPECT_THAT(musaport({"translate", "in", "-o", "out"}).err,
              HasSubstr("Kept:     --trap-unported"));
}

TEST_F(InlinePtx, OtherAssemblyIsLeftAlone) {
  const std::string code = "void host() { asm volatile(\"pause\"); __asm__(\"cpuid\" : \"=a\"(x)); "
                           "asm(\"vadd.f32 %0, %0, %0\" : \"+w\"(v)); }\n"
                           "__device__ void f() { asm volatile(\"\" ::: \"memory\"); "
                           "asm(\"v_add_u32 %0, %0, 1\" : \"+v\"(x)); }\n";
  const Outcome port = portCode(code);
  EXPECT_EQ(port.out, code);
  EXPECT_THAT(port.findings(), IsEmpty());
}

} // namespace
} // namespace musaport::test
