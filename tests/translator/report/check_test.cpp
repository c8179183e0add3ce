#include "base/read_file.h"
#include "harness/check.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

using Check = CheckTest;
using testing::ContainsRegex;
using testing::StartsWith;

TEST_F(Check, ShowsTheLineAndACaretAndWritesNothing) {
  const Files files{{"a.cu", "void f() {\n\t/* \xE4\xB8\xAD */ nvmlInit();\n}\n"}};
  const Outcome outcome = check(files);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, StartsWith("in/a.cu:2:12: error: 'nvmlInit' does not port"));
  // The tab takes four cells, and the Chinese character two.
  EXPECT_THAT(outcome.out, HasSubstr("\n    2 |     /* \xE4\xB8\xAD */ nvmlInit();\n"
                                     "      |              ^~~~~~~~\n"));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(readFiles("."), (Files{{"in/a.cu", files.at("a.cu")}}));
}

TEST_F(Check, FailsFromTheLevelGiven) {
  const Files warns{{"a.cu", "void f() { cudaFrobnicate(); }\n"}};
  EXPECT_EQ(check(warns).status, 0);
  EXPECT_EQ(check(warns, {"--fail-on", "warning"}).status, 1);
  EXPECT_EQ(check({{"a.cu", "#include <nvml.h>\n"}}, {"--fail-on", "never"}).status, 0);
  const Outcome wrong = check(warns, {"--format", "xml"});
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("not 'xml'"));
}

TEST_F(Check, FoldsRepeatsUnlessAsked) {
  std::string code;
  for (int i = 0; i < 6; ++i)
    code += "int x = nvmlInit();\n";
  const std::string folded = check({{"a.cu", code}}).out;
  EXPECT_EQ(llvm::StringRef(folded).count("does not port"), 1);
  EXPECT_THAT(folded, HasSubstr("also in/a.cu:4:9\n      and 2 more"));
  EXPECT_THAT(folded, HasSubstr("6 errors"));
  EXPECT_EQ(llvm::StringRef(check({{"a.cu", code}}, {"--all"}).out).count("does not port"), 6);
}

TEST_F(Check, CountsUsesByFamilyAndFormat) {
  const std::string out =
      check({{"a.cu",
              "__nv_fp8_e4m3 a; __nv_fp4_e2m1 b; __nv_bfloat16 c, d; // __nv_bfloat16\n"
              "__device__ void f() { __nv_cvt_fp8_to_halfraw(); nvmlInit(); nvmlInit(); }\n"}},
            {"--no-polyfill"})
          .out;
  EXPECT_THAT(out, ContainsRegex("Math API +3 +- +- +1 +-\n"));
  EXPECT_THAT(out, ContainsRegex("Other libraries +- +- +- +- +2\n"));
  EXPECT_THAT(out, ContainsRegex("Format: fp8 +1 +- +- +1 +-\n"));
  EXPECT_THAT(out, ContainsRegex("Format: fp4 +1 +- +- +- +-\n"));
  EXPECT_THAT(out, ContainsRegex("Format: bf16 +1 +- +- +- +-\n"));
}

TEST_F(Check, SaysWhatOnlyTheCpuToolkitLacks) {
  const Files files{{"a.cu", R"(#include <cublas_v2.h>
#include <cuda/barrier>
#include <cudnn.h>
void f() {
  cublasSgemm(); cudaGraphLaunch(); nvmlInit(); __nv_cvt_fp8_to_halfraw();
  cudnnCreate(); cudnnCreate(); cublasSrotmg();
}
)"}};
  EXPECT_THAT(
      check(files).out,
      HasSubstr(
          "\nThe CPU toolkit lacks mudnnCreate, mublasSrotmg, mudnn.h, which MUSA may have\n"));
  EXPECT_THAT(check(files, {"--format", "json"}).out, HasSubstr("\"mudnnCreate\": 2"));
  EXPECT_THAT(check({{"a.cu", "void f() { cudaFree(0); }"}}).out, Not(HasSubstr("CPU toolkit")));
}

TEST_F(Check, RanksWorkByTheFilesThatIncludeThem) {
  const std::string out = check({{"deep.h", "int a = nvmlInit();\n"},
                                 {"opt.h", "#ifdef WITH_NVTX\nint o = cutensorCreate();\n#endif\n"},
                                 {"mid.h", "#include \"deep.h\"\n#include \"mid.h\"\n"},
                                 {"a.cu", "#include \"mid.h\"\n#include \"opt.h\"\n"},
                                 {"b.cu", "int b = nppsFree() + nppsFree();\n"}},
                                {"--all"})
                              .out;
  EXPECT_THAT(out, ContainsRegex("1. NVML: host code, 1 use, reaches 3 files\n.*2. NPP: host code, "
                                 "2 uses\n.*3. cuTENSOR"));
  EXPECT_THAT(out, ContainsRegex("hand work: 3\n +2 errors  b.cu\n +1 error  deep.h\n"));
}

TEST_F(Check, ATestForALibraryStopsNoIncluder) {
  writeFiles("in", {{"helper.h", "#ifdef NVJPEGAPI\nnvjpegStatus_t last;\n#endif\n"},
                    {"a.cu", "#include \"helper.h\"\n"},
                    {"b.cu", "#include \"helper.h\"\n"}});
  const Outcome outcome = musaport({"check", "in"});
  EXPECT_THAT(outcome.out + outcome.err, ContainsRegex("nvJPEG: [a-z ]+, 2 uses\n"));
}

TEST_F(Check, ColoursOnlyATerminalAndRespectsNoColor) {
  struct Terminal : llvm::raw_string_ostream {
    using raw_string_ostream::raw_string_ostream;
    [[nodiscard]] bool is_displayed() const override { return true; }
  };
  EXPECT_THAT(check({{"a.cu", "#include <nvml.h>\n"}}).out, Not(HasSubstr("\x1b")));
  const auto onTerminal = [](const char *noColor) {
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", noColor, 1);
    std::string text;
    Terminal out(text);
    runCommandLine({"check", "in"}, {out, llvm::nulls()});
    return text;
  };
  EXPECT_THAT(onTerminal("1"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(onTerminal(""), HasSubstr("\x1b[1;31merror:\x1b[0m"));
}

TEST_F(Check, TextCannotSteerATerminalOrMarkdown) {
  const Files files{
      {"\x1b[2J\n`@all` <b>\xFF.cu", "int x = nvmlInit(); // \x1b]0;x\x07 \xE2\x80\xAE\n"}};
  const std::string text = check(files).out;
  EXPECT_THAT(text, HasSubstr("in/\\x1B[2J\\x0A`@all` <b>\\xFF.cu:1:9"));
  EXPECT_THAT(text, HasSubstr("// \\x1B]0;x\\x07 \\xE2\\x80\\xAE\n"));
  EXPECT_THAT(
      check(files, {"--format", "markdown"}).out,
      HasSubstr(
          "- **error** `` \\x1B[2J\\x0A`@all` <b>\\xFF.cu:1 `` (unsupported-api): `'nvmlInit'"));
}

TEST_F(Check, MarkdownFitsAComment) {
  std::string code;
  for (int i = 0; i < 3000; ++i)
    code += "int x = nvmlCall" + std::to_string(i) + "();\n";
  const std::string out = check({{"a.cu", code}}, {"--format", "markdown"}).out;
  EXPECT_LT(out.size(), 65536);
  EXPECT_THAT(out, StartsWith("## musaport: 3000 errors"));
  EXPECT_THAT(out, ContainsRegex("- and 2[0-9]{3} more\n$"));
}

TEST_F(Check, WritesToAFileButNotOverAnInput) {
  const Files files{{"a.cu", "#include <nvml.h>\n"}};
  const std::string printed = check(files).out;
  EXPECT_EQ(check(files, {"-o", "report.txt"}).out, "");
  EXPECT_EQ(readFile("report.txt"), printed);
  EXPECT_EQ(check(files, {"-o", "in/a.cu"}).status, 2);
  EXPECT_EQ(readFiles("in"), files);
}

TEST_F(Check, AReportReplacesNoSourceBuildFileOrBaseline) {
  const Files files{{"a.cu", "#include <nvml.h>\n"}};
  writeFiles("kept", {{"b.cu", ""},
                      {"CMakeLists.txt", "project(p)\n"},
                      {"Makefile", "all:\n"},
                      {"gen.py", "print(1)\n"},
                      {"musaport.json", "{}\n"},
                      {"link.txt", "-> b.cu"}});
  check(files, {"--format", "json", "-o", "kept/base.json"});
  const Files before = readFiles("kept");
  ASSERT_TRUE(before.contains("base.json"));
  for (const auto &[name, text] : before) {
    const Outcome outcome = check(files, {"-o", "kept/" + name});
    EXPECT_EQ(outcome.status, 2) << name;
    EXPECT_THAT(outcome.err, HasSubstr("kept/" + name));
  }
  EXPECT_EQ(readFiles("kept"), before);
  EXPECT_EQ(check(files, {"--format", "json", "-o", "kept/base.json"}).status, 1);
  for (const char *format : {"text", "html", "markdown", "sarif", "text"})
    EXPECT_EQ(check(files, {"--format", format, "-o", "report"}).status, 1) << format;
}

TEST_F(Check, ManyFindingsGiveWayToTheSummary) {
  std::string code;
  for (int i = 0; i < 50; ++i)
    code += "int n" + std::to_string(i) + " = nvmlGet" + std::to_string(i) + "();\n";
  const std::string out = check({{"a.cu", code}}).out;
  EXPECT_LT(llvm::count(out, '\n'), 24);
  EXPECT_THAT(out, HasSubstr("NVML: host code, 50 uses"));
  EXPECT_THAT(check({{"a.cu", code}}, {"--all"}).out, HasSubstr("a.cu:50:"));
}

TEST_F(Check, ATreeThatNeedsPyTorchsCudaBackEndHasErrors) {
  const std::string use = "auto s = at::cuda::getCurrentCUDASolverDnHandle();\n";
  EXPECT_EQ(check({{"a.cpp", use}}).status, 1);
  EXPECT_EQ(check({{"setup.py", "modules = [CUDAExtension('a', [])]\n"}}).status, 1);
  EXPECT_EQ(
      check({{"a.cpp", "#ifdef USE_MUSA\nauto s = mine();\n#else\n" + use + "#endif\n"}}).status,
      0);
}

class Baselines : public CheckTest {
protected:
  static Outcome compare(const std::string &before, const std::string &after) {
    check({{"a.cu", before}}, {"--format", "json", "-o", "base.json"});
    return check({{"a.cu", after}}, {"--baseline", "base.json"});
  }
};

TEST_F(Baselines, SurviveMovedLinesAndReformatting) {
  const Outcome outcome =
      compare("#include <nvml.h>\nvoid f() { if (a) nvmlInit(1,2); nvmlInit(1,2); }\n"
              "__device__ void g() { asm volatile(\"tcgen05.wait_group 1;\"); }\n#define M "
              "nvmlShutdown(x)\n",
              "\r\n// New.\r\n__device__ void g() {\r\n  asm volatile(\"tcgen05.\"\r\n "
              "\"wait_group 1;\");\r\n}\r\n"
              "#  include <nvml.h> // why\r\nvoid f()\r\n{\r\n\tif (a) {\r\n nvmlInit(1, /* one "
              "*/\r\n 2);\r\n}\r\n"
              "nvmlInit( 1, 2 );\r\n}\r\n#define M \\\r\n nvmlShutdown( x )\r\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("0 new, 0 fixed, 5 unchanged"));
}

TEST_F(Baselines, PointAtTheNewUseAndNameTheFixedOne) {
  const Outcome outcome = compare("int a = nvmlInit(1);\nint b = nvmlShutdown();\n",
                                  "int c = nvmlInit(2);\nint a = nvmlInit(1);\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, StartsWith("new: in/a.cu:1:9: error: 'nvmlInit'"));
  EXPECT_THAT(outcome.out, HasSubstr("fixed: a.cu: 'nvmlShutdown'"));
  EXPECT_THAT(outcome.out, HasSubstr("1 new, 1 fixed, 1 unchanged"));
}

TEST_F(Baselines, ACopyOfAKnownLineIsNew) {
  const std::string line = "int a = nvmlInit();\n";
  EXPECT_THAT(compare(line, line + line).out, HasSubstr("1 new, 0 fixed, 1 unchanged"));
}

TEST_F(Baselines, AFindingThatGrowsMoreSevereIsNew) {
  const std::string wait = "asm volatile(\"tcgen05.fence;\");\n";
  EXPECT_EQ(compare("__device__ void f() {\n#if __CUDA_ARCH__ >= 800\n" + wait +
                        "#else\ng();\n#endif\n}\n",
                    "__device__ void f() {\n" + wait + "}\n")
                .status,
            1);
}

TEST_F(Baselines, AStoredOneStillMatches) {
  const fs::path stored = sourceFolder() / "tests/stored";
  const Outcome outcome =
      musaport({"check", stored / "tree", "--baseline", stored / "report-1.json"});
  // The first release had no lowering for that instruction.
  EXPECT_THAT(outcome.out, HasSubstr("fixed: a.cu: inline PTX 'cp.async.wait_all'"));
  EXPECT_THAT(outcome.out, HasSubstr("0 new, 1 fixed, 4 unchanged"));
}

TEST_F(Baselines, AFindingThatHasGrownMoreSevereSinceAStoredOneIsNew) {
  const fs::path stored = sourceFolder() / "tests/stored";
  const Outcome outcome =
      musaport({"check", stored / "extension", "--baseline", stored / "extension-report-1.json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("error: 'CUDAExtension' builds with nvcc"));
  EXPECT_THAT(outcome.out, HasSubstr("1 new, 2 fixed, 0 unchanged"));
}

TEST_F(Baselines, ThatOfTheSecondReleaseStillMatches) {
  const fs::path stored = sourceFolder() / "tests/stored/release-2";
  const Outcome outcome = musaport(
      {"check", stored / "src", "--baseline", stored / "baseline.json", "--fail-on", "note"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("0 new, 1 fixed, 2 unchanged"));
  EXPECT_THAT(outcome.out, HasSubstr("fixed: relay.cu: '__powf'"));
}

using NamedFiles = ScratchTest;

TEST_F(NamedFiles, AreCheckedWithTheHeadersThatTheyInclude) {
  const std::string stays =
      "__device__ void fence() { asm(\"tcgen05.fence::before_thread_sync;\"); }\n";
  const std::string kernel = "\n__global__ void k() { fence(); }\n";
  writeFiles(".", {{"src/beside.cu", "#include \"first.h\"" + kernel},
                   {"src/first.h", "#include \"../common/second.inl\"\n"},
                   {"common/second.inl", stays},
                   {"src/far.cu", "#include <lib/far.cuh>" + kernel},
                   {"include/lib/far.cuh", stays},
                   {"src/unread.h", "#include <nvml.h>\n"}});
  for (const std::string file : {"src/beside.cu", "src/far.cu"}) {
    const Outcome outcome = musaport({"check", file, "-I", "include"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("0 ready, 0 emulated, 0 traps, 1 blocked"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("nvml")));
  }
  // Paths, and so fingerprints, still start at the named files' folder.
  EXPECT_THAT(musaport({"check", "src/beside.cu", "--format", "json"}).out,
              testing::AllOf(HasSubstr("\"beside.cu\""), HasSubstr("\"../common/second.inl\"")));
}

TEST_F(Baselines, ABadOneIsNamed) {
  for (const std::string &text : {std::string("{"), std::string("[]"), std::string(100000, '['),
                                  std::string(R"({"schema": 2, "findings": []})"),
                                  std::string(R"({"schema": 1, "findings": [{}]})")}) {
    writeFiles(".", {{"base.json", text}});
    const Outcome outcome = check({{"a.cu", ""}}, {"--baseline", "base.json"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, StartsWith("musaport: error: base.json: "));
  }
}

} // namespace
} // namespace musaport::test
