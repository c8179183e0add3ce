#include "base/read_file.h"
#include "harness/ptx_forms.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

std::string guard() {
  return "#if __CUDA_ARCH__ >= 800\nint a;\n#endif\n";
}

std::string portedGuard() {
  return "#if MUSAPORT_CUDA_ARCH >= 800\nint a;\n#endif\n";
}

std::string include() {
  return "#include \"musaport_support/guards.h\"\n";
}

std::string halfSum() {
  return "inline __device__ unsigned sum(unsigned a) {\n  asm(\"add.f16x2 %0, "
         "%0, %0;\"\n      : \"+r\"(a));\n  return a;\n}\n";
}

using SupportHeaders = ScratchTest;

TEST_F(SupportHeaders, AreIncludedByRelativePathAndOnlyWhereNeeded) {
  portTree({{"x/y/a.cu", guard()}, {"b.cu", "#ifdef __CUDA_ARCH__\n#endif\n"}});
  EXPECT_EQ(readFiles("out"),
            (Files{{"x/y/a.mu", "#include \"../../musaport_support/guards.h\"\n" + portedGuard()},
                   {"b.mu", "#ifdef __MUSA_ARCH__\n#endif\n"},
                   {"musaport_support/guards.h", readFile(sourceFolder() / "support/guards.h")}}));
}

TEST_F(SupportHeaders, TheIncludeFollowsTheLeadingOnes) {
  for (const auto &[before, after] : std::vector<std::pair<std::string, std::string>>{
           {"/* licence\n */\n\n", ""},
           {"#pragma once\n", "\n"},
           {"#ifndef A_H\n#define A_H\n", "#define B 1\n"},
           {"#include \"pch.h\" /* a long\n comment */\n#if A\n#include <b>\n#endif\n",
            "namespace n {}\n#include <late>\n"},
           {"", "/* on the\n line */ int b;\n"},
       })
    EXPECT_EQ(portCode(llvm::join_items("", before, after, guard())).out,
              llvm::join_items("", before, include(), after, portedGuard()));
}

TEST_F(SupportHeaders, TheIncludeReachesEveryUse) {
  const std::string ported =
      portCode("#if A\n#include <a>\n" + guard() + "#else\n" + guard() + "#endif\n").out;
  EXPECT_THAT(ported, testing::StartsWith(include() + "#if A\n"));
}

TEST_F(SupportHeaders, AFileIncludedInsideBracesIsServedWhicheverIsPortedFirst) {
  const std::string includer = "namespace n {\n#include \"m.inl\"\n}\n";
  portTree({{"a.cu", includer}, {"m.inl", halfSum()}, {"z.cu", includer}}, {"-j1"});
  EXPECT_THAT(readFile("out/a.mu"), testing::StartsWith("#include \"musaport_support/"));
  EXPECT_EQ(readFile("out/z.mu"), readFile("out/a.mu"));
}

TEST_F(SupportHeaders, EachOutputGetsThem) {
  for (const auto &[arguments, header] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"t/in"}, "t/in_musa/musaport_support/guards.h"},
           {{"t/in/a.cu"}, "t/in/musaport_support/guards.h"},
           {{"t/in/a.cu", "-o", "t/o"}, "t/o/musaport_support/guards.h"},
           {{"t/in", "-i"}, "t/in/musaport_support/guards.h"},
           {{"t/in", "-c"}, "t/in/musaport_support/guards.h"},
       }) {
    fs::remove_all("t");
    writeFiles("t/in", {{"a.cu", guard()}});
    std::vector<std::string> command{"translate"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    EXPECT_EQ(musaport(command).status, 0);
    EXPECT_TRUE(fs::exists(header)) << header;
  }
  EXPECT_THAT(musaport({"translate", "t/in/a.cu", "-t"}).findings(),
              ElementsAre("1:1 support-header"));
}

TEST_F(SupportHeaders, APatchAndASecondRunEqualAPortInPlace) {
  const Files tree{{"k/a.cu", "// a\n\n\n\n" + guard() + "\n\n\n\n\n\n\n\n" + halfSum()},
                   {"b.h", halfSum() + guard().substr(0, guard().size() - 1)}};
  writeFiles("direct", tree);
  writeFiles("patched", tree);
  writeFiles(".", {{"port.patch", musaport({"translate", "patched", "--diff"}).out}});
  ASSERT_TRUE(succeeded(execute({"git", "-C", "patched", "apply", "../port.patch"})));
  ASSERT_EQ(musaport({"translate", "direct", "-i"}).status, 0);
  EXPECT_EQ(readFiles("patched"), readFiles("direct"));
  EXPECT_EQ(musaport({"translate", "direct", "--diff"}).out, "");

  for (const char *header : {"guards.h", "fp16.h", "enter.h"})
    fs::remove(fs::path("direct/musaport_support") / header);
  EXPECT_EQ(musaport({"translate", "direct", "-i"}).status, 0);
  EXPECT_EQ(readFiles("patched"), readFiles("direct")) << "headers that are lost come back";
  EXPECT_EQ(musaport({"translate", "direct", "-o", "again"}).status, 0);
  EXPECT_EQ(readFiles("again"), readFiles("direct"));
}

std::string withInstruction(const std::string &ptx) {
  return "inline __device__ void f(int &x) { asm(\"" + ptx + ";\" : \"+r\"(x)); }\n";
}

TEST_F(SupportHeaders, AFolderHoldsOnlyWhatItsPortNeeds) {
  portTree({{"a.cu", withInstruction("lop3.b32 %0, %0, 1, 2, 0xEA")}});
  const Files folder = readFiles("out/musaport_support");
  EXPECT_THAT(llvm::to_vector(llvm::make_first_range(folder)),
              ElementsAre("bits.h", "enter.h", "exports.h", "integers.h", "leave.h", "ptx.h"));
  EXPECT_THAT(folder.at("enter.h"), HasSubstr("#undef table\n"));
  EXPECT_THAT(folder.at("enter.h"), Not(HasSubstr("#undef mantissa\n")));
  EXPECT_EQ(llvm::StringRef(folder.at("ptx.h")).count("MUSAPORT_INLINE"), 1U);
}

TEST_F(SupportHeaders, TheFunctionsOfInstructionsLastAsLongAsAFileCallsThem) {
  const auto functions = [] { return readFile("in/musaport_support/ptx.h"); };
  writeFiles("in", {{"a.h", withInstruction("not.b32 %0, %0")}});
  ASSERT_TRUE(succeeded(musaport({"translate", "in", "-i"})));
  writeFiles("in", {{"b.h", withInstruction("brev.b32 %0, %0")}});
  ASSERT_TRUE(succeeded(musaport({"translate", "in/b.h", "-i"})));
  EXPECT_THAT(functions(),
              testing::AllOf(HasSubstr("musaport_not_b32"), HasSubstr("musaport_brev_b32")));
  fs::remove("in/a.h");
  ASSERT_TRUE(succeeded(musaport({"translate", "in", "-i"})));
  EXPECT_THAT(functions(),
              testing::AllOf(Not(HasSubstr("not_b32")), HasSubstr("musaport_brev_b32")));

  // Its asm is the only source of a function, so that stays while the header cannot be written.
  writeFiles("in", {{"musaport_support/ptx.h", functions() + "// mine\n"},
                    {"c.h", withInstruction("not.b32 %0, %0")}});
  EXPECT_THAT(musaport({"translate", "in", "-i"}).err, HasSubstr("ptx.h: exists with other"));
  EXPECT_EQ(readFile("in/c.h"), withInstruction("not.b32 %0, %0"));
  fs::remove("in/c.h");
  fs::remove("in/musaport_support/ptx.h");
  EXPECT_THAT(musaport({"translate", "in", "-i"}).err, HasSubstr("ptx.h: is missing"));
}

TEST_F(SupportHeaders, AnEditedOneIsNotOverwritten) {
  writeFiles("in", {{"a.cu", guard()}, {"musaport_support/guards.h", "// mine\n"}});
  const Outcome outcome = musaport({"translate", "in", "-i"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("guards.h: exists with other contents"));
  EXPECT_EQ(readFile("in/musaport_support/guards.h"), "// mine\n");
}

using SupportHeadersWithCuda = CudaTest;

TEST_F(SupportHeadersWithCuda, ThoseOfTheFirstReleaseAreReplacedAndItsPortStillCompiles) {
  fs::copy(sourceFolder() / "tests/stored/port-1", "tree", fs::copy_options::recursive);
  writeFiles("tree", {{"new.cu", halfSum()}});
  ASSERT_TRUE(succeeded(musaport({"translate", "tree", "-i"})));
  for (const std::string file : {"tree/old.mu", "tree/new.mu"})
    EXPECT_TRUE(succeeded(nvcc({"-ptx", "-include", "musaport/prelude.h", file})));
  // The functions that only the old file calls go with it.
  ASSERT_TRUE(succeeded(musaport({"translate", "tree", "-i"})));
  EXPECT_THAT(readFile("tree/musaport_support/integers.h"), HasSubstr("sub_with_borrow"));
  fs::remove("tree/old.mu");
  writeFiles("tree", {{"newer.cu", "__device__ int f(int x) { asm(\"lop3.b32 %0, %0, 1, 2, 3;\" : "
                                   "\"+r\"(x)); return x; }\n"}});
  ASSERT_TRUE(succeeded(musaport({"translate", "tree", "-i"})));
  EXPECT_EQ(readFile("tree/musaport_support/integers.h"),
            readFile(sourceFolder() / "support/integers.h"));
}

TEST_F(SupportHeadersWithCuda, AnEditedFileInAFolderOfTheFirstReleaseStillGivesItsValues) {
  fs::copy(sourceFolder() / "tests/stored/port-1", "out", fs::copy_options::recursive);
  writeFiles(
      ".",
      {{"in/old.cu",
        "__global__ void old(unsigned *p) { asm(\"lop3.b32 %0, %0, 1, 2, 3;\" : \"+r\"(*p)); }\n"},
       {"out/.musaport/manifest.json",
        R"({"schema": 1, "files": {"old.mu": "0123456789abcdef",
                        "musaport_support/bits.h": "fb2fbe1db0346a1a",
                        "musaport_support/integers.h": "a5deef6b7e3d89e3"}})"},
       {"main.mu", R"(#include "out/old.mu"
#include <cstdio>
__managed__ unsigned p[]{0xF0, 0xCC, 0xEE};
int main() { old<<<1, 1>>>(p); musaDeviceSynchronize(); printf("%x %x", p[0], p[1]); })"}});
  EXPECT_THAT(musaport({"translate", "in", "-o", "out"}).err, HasSubstr("old.mu: was edited"));
  // The table 0xCA picks 0xCE, from which 0xEE is taken with a borrow.
  EXPECT_EQ(buildAndRunOnCpu({"-w", "main.mu"}).out, "ffffffe0 cb");
}

TEST_F(SupportHeadersWithCuda, ServeAFunctionForHostAndDeviceThatOnlyTheDeviceCalls) {
  portTree({{"a.cu", "__host__ " + halfSum() +
                         "__global__ void k(unsigned *p) { *p = sum(*p); }\n"
                         "int main() {}\n"}});
  EXPECT_TRUE(succeeded(nvcc({"-include", "musaport/prelude.h", "out/a.mu"})));
}

TEST_F(SupportHeadersWithCuda, ServeAScopeThatAnIncludedFileOpens) {
  portTree({{"a.cu", "#include \"open.h\"\n#include \"sum.inl\"\n#include \"close.h\"\n" +
                         halfSum() + "__global__ void k(unsigned *p) { *p = n::sum(sum(*p)); }\n"},
            {"open.h", "namespace n {\n"},
            {"close.h", "}\n"},
            {"sum.inl", halfSum()}});
  EXPECT_TRUE(succeeded(nvcc({"-ptx", "-include", "musaport/prelude.h", "out/a.mu"})));
}

TEST_F(SupportHeadersWithCuda, LeaveTheProgramsOwnHalfAloneButNotTheToolkits) {
  portTree({{"types.h", "struct half { unsigned short bits; };\nusing half2 = unsigned;\n"},
            {"sum.cuh", halfSum()},
            {"own.cu", "#include \"sum.cuh\"\n#include \"types.h\"\nhalf h{1};\n"},
            {"theirs.cu", "#include \"sum.cuh\"\n#include <cuda_fp16.h>\n"
                          "namespace n { struct half; }\nhalf2 h;\n"}});
  for (const std::string file : {"out/own.mu", "out/theirs.mu"})
    EXPECT_TRUE(succeeded(nvcc({"-ptx", "-include", "musaport/prelude.h", file})));
}

TEST_F(SupportHeadersWithCuda, EveryLoweringCanBeReadByAHostCompiler) {
  Files files;
  for (const std::string group : ptxGroups)
    files[group + ".cu"] =
        execute({MUSAPORT_PTX_CHECK, sourceFolder() / "selftest/ptx/forms.txt", group}).out;
  portTree(files);
  writeFiles("out",
             {{"runner.h", "using Word = unsigned long long;\n"
                           "#define FORM(n) inline void form##n(Word *in, Word *out)\n"
                           "template <typename T> T fromBits(Word);\n"
                           "template <typename T> Word toBits(T);\n"
                           "template <void (*)(Word *, Word *)> int runAll(Word *, int);\n"}});
  for (const std::string group : ptxGroups)
    EXPECT_TRUE(succeeded(execute({MUSAPORT_CXX, "-x", "c++", "-std=c++11", "-fsyntax-only",
                                   "-Iout", "out/" + group + ".mu"})));
}

TEST_F(SupportHeadersWithCuda, ServeFilesIncludedInsideBracesAndHostCompilers) {
  portTree({{"a.cu", "namespace n {\n#include \"sum.inl\"\n}\n__global__ void k(unsigned *p) { *p "
                     "= n::sum(*p); }\n"},
            {"sum.inl", halfSum()},
            {"b.c", "#ifdef __CUDACC__\n" + halfSum() + "#endif\n" + guard()}});
  EXPECT_TRUE(succeeded(nvcc({"-ptx", "-include", "musaport/prelude.h", "out/a.mu"})));
  EXPECT_TRUE(succeeded(execute({MUSAPORT_CC, "-fsyntax-only", "out/b.c"})));
}

} // namespace
} // namespace musaport::test
