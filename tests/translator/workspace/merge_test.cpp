#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

std::string replaced(const std::string &text, llvm::StringRef from, llvm::StringRef to) {
  EXPECT_THAT(text, HasSubstr(from.str()));
  return llvm::join(llvm::split(text, from), to);
}

constexpr const char *upstreamText = R"(void first() { cudaFree(0); }
int a;
int b;
int middle = 1;
int c;
int d;
void last() { cudaDeviceReset(); }
)";

class Merging : public ScratchTest {
protected:
  static void edit(const std::string &path, llvm::StringRef from, llvm::StringRef to) {
    writeFiles(".", {{path, replaced(readFile(path), from, to)}});
  }
  static Outcome merge() { return musaport({"translate", "in", "-o", "out", "--merge"}); }
};

class Merge : public Merging {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    writeFiles("in", {{"a.cu", upstreamText}, {"notes.txt", "one\ntwo\nthree\nfour\n"}});
    ASSERT_EQ(musaport({"translate", "in", "-o", "out"}).status, 0);
  }
};

TEST_F(Merge, JoinsBothChangesTimeAfterTime) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  edit("out/notes.txt", "one", "mine");
  edit("in/a.cu", "cudaFree(0)", "cudaFreeHost(0)");
  edit("in/notes.txt", "four", "theirs");
  const Outcome refused = musaport({"translate", "in", "-o", "out"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--merge joins both"));

  const Outcome merged = merge();
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(merged.err, HasSubstr("out/a.mu: merged\n"));
  EXPECT_EQ(readFile("out/notes.txt"), "mine\ntwo\nthree\ntheirs\n");
  // Upstream takes its change back, which only the latest port as the ancestor shows.
  edit("in/a.cu", "cudaFreeHost(0)", "cudaFree(0)");
  edit("in/a.cu", "cudaDeviceReset", "cudaDeviceSynchronize");
  EXPECT_EQ(merge().status, 0);
  EXPECT_EQ(readFile("out/a.mu"), "void first() { musaFree(0); }\nint a;\nint b;\nint middle = 2;\n"
                                  "int c;\nint d;\nvoid last() { musaDeviceSynchronize(); }\n");
  EXPECT_EQ(musaport({"translate", "in", "-o", "out"}).status, 0);
}

TEST_F(Merge, AConflictGetsMarkersAndFailsUntilItIsResolved) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  edit("in/a.cu", "middle = 1", "middle = 3");
  const Outcome conflict = merge();
  EXPECT_EQ(conflict.status, 1);
  EXPECT_THAT(conflict.err, HasSubstr("out/a.mu: conflict"));
  const std::string marked = readFile("out/a.mu");
  EXPECT_THAT(marked, HasSubstr("int b;\n<<<<<<< edited by hand\nint middle = 2;\n"));
  EXPECT_THAT(marked, HasSubstr("=======\nint middle = 3;\n>>>>>>> new port\nint c;\n"));

  EXPECT_EQ(merge().status, 1);
  edit("in/a.cu", "cudaFree(0)", "cudaFreeHost(0)");
  EXPECT_THAT(merge().err, HasSubstr("still has the markers"));
  EXPECT_EQ(readFile("out/a.mu"), marked);

  writeFiles("out", {{"a.mu", marked.substr(0, marked.find('<')) + "int middle = 5;\n" +
                                  marked.substr(marked.find("int c;"))}});
  EXPECT_EQ(merge().status, 0);
  EXPECT_THAT(readFile("out/a.mu"),
              HasSubstr("musaFreeHost(0); }\nint a;\nint b;\nint middle = 5;"));
}

TEST_F(Merge, AnEditFollowsARenamedFile) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  writeFiles("in", {{"sub/b.cu", replaced(upstreamText, "cudaFree(0)", "cudaFreeHost(0)")},
                    {"unrelated.cu", "int x;\n"}});
  fs::remove("in/a.cu");
  const Outcome outcome = merge();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("out/sub/b.mu: merged (renamed upstream"));
  EXPECT_THAT(readFile("out/sub/b.mu"),
              testing::AllOf(HasSubstr("musaFreeHost"), HasSubstr("middle = 2")));
  EXPECT_FALSE(fs::exists("out/a.mu"));
  EXPECT_EQ(merge().status, 0);
}

TEST_F(Merge, AnEditFollowsRenamesThatPlainRunsHaveSeen) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  for (const auto &[from, to] :
       {std::pair("in/a.cu", "in/b.cu"), std::pair("in/b.cu", "in/c.cu")}) {
    fs::rename(from, to);
    EXPECT_EQ(musaport({"translate", "in", "-o", "out"}).status, 2);
  }
  edit("out/c.mu", "musaDeviceReset", "mine");
  EXPECT_EQ(merge().status, 0);
  EXPECT_EQ(readFiles("out").size(), 2);
  EXPECT_THAT(readFile("out/c.mu"), testing::AllOf(HasSubstr("middle = 2"), HasSubstr("mine")));
}

TEST_F(Merge, AnEditFollowsARenameInAReleaseBesideTheOldOne) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  writeFiles("in-2.0", {{"b.cu", upstreamText}, {"notes.txt", "one\n"}});
  EXPECT_EQ(musaport({"translate", "in-2.0", "-o", "out", "--merge"}).status, 0);
  EXPECT_FALSE(fs::exists("out/a.mu"));
  EXPECT_THAT(readFile("out/b.mu"), HasSubstr("middle = 2"));
}

TEST_F(Merge, ASharedLicenceMakesNoRename) {
  std::string words;
  for (int i = 0; i < 30; ++i)
    words += "@Clause " + std::to_string(i) + " of a licence that every file of the tree has.\n";
  for (const std::string &licence :
       {"/*\n" + replaced(words, "@", "") + "*/\n", replaced(words, "@", "// ")}) {
    portTree({{"a.cu", licence + "#include <vector>\nint first() { return 1; }\n"}});
    edit("out/a.mu", "Clause 7", "Edited 7");
    fs::remove("in/a.cu");
    writeFiles("in", {{"b.cu", licence + "#include <vector>\nint other() { return 2; }\n"}});
    EXPECT_EQ(merge().status, 1);
    EXPECT_THAT(readFile("out/a.mu"), HasSubstr("Edited"));
    EXPECT_EQ(readFile("out/b.mu"), readFile("in/b.cu"));
  }
}

TEST_F(Merge, AnEditDoesNotGoToTheSuccessorOfATwin) {
  const std::string twin = replaced(upstreamText, "int d;", "int e;");
  writeFiles("in", {{"twin.cu", twin}});
  ASSERT_EQ(merge().status, 0);
  edit("out/a.mu", "middle = 1", "middle = 2");
  fs::remove_all("in");
  writeFiles("in", {{"own.cu", replaced(upstreamText, "cudaFree(0)", "cudaFreeHost(0)")},
                    {"twins.cu", twin}});
  EXPECT_EQ(merge().status, 0);
  EXPECT_THAT(readFile("out/own.mu"), HasSubstr("middle = 2"));
  EXPECT_THAT(readFile("out/twins.mu"), HasSubstr("middle = 1"));
}

TEST_F(Merge, AnEditedFileStaysIfItsSourceHasGoneOrHasTwoSuccessors) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  const std::string edited = readFile("out/a.mu");
  fs::remove("in/a.cu");
  for (const Files &added :
       {Files{{"other.cu", "int x;\n"}}, Files{{"b.cu", upstreamText}, {"c.cu", upstreamText}}}) {
    writeFiles("in", added);
    const Outcome outcome = merge();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                HasSubstr("out/a.mu: conflict; it was edited, and its source has gone"));
    EXPECT_EQ(readFile("out/a.mu"), edited);
  }
  fs::remove("out/a.mu");
  EXPECT_EQ(merge().status, 0);
}

TEST_F(Merge, AnEditorsLineEndsAndTheFilesModeStay) {
  edit("out/a.mu", "middle = 1", "middle = 2");
  edit("out/a.mu", "\n", "\r\n");
  fs::permissions("out/a.mu", fs::perms::owner_all);
  edit("in/a.cu", "cudaFree(0)", "cudaFreeHost(0)");
  EXPECT_EQ(merge().status, 0);
  EXPECT_THAT(readFile("out/a.mu"),
              HasSubstr("musaFreeHost(0); }\r\nint a;\r\nint b;\r\nint middle = 2;\r\n"));
  EXPECT_EQ(fs::status("out/a.mu").permissions(), fs::perms::owner_all);
}

TEST_F(Merge, AFolderWithoutTheLastPortLosesNothingAndSaysWhatToDo) {
  fs::remove("out/.musaport/generated");
  edit("out/a.mu", "middle = 1", "middle = 2");
  const std::string edited = readFile("out/a.mu");
  edit("in/a.cu", "cudaFree(0)", "cudaFreeHost(0)");
  const Outcome refused = merge();
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              testing::ContainsRegex("a.mu: .*earlier release.*Translate the earlier source"));
  EXPECT_EQ(readFile("out/a.mu"), edited);

  writeFiles("in", {{"a.cu", upstreamText}});
  EXPECT_EQ(musaport({"translate", "in", "-o", "out"}).status, 0);
  edit("in/a.cu", "cudaFree(0)", "cudaFreeHost(0)");
  EXPECT_EQ(merge().status, 0);
  EXPECT_EQ(readFile("out/a.mu"), replaced(edited, "musaFree", "musaFreeHost"));
}

class ReleasedPort : public Merging {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    fs::copy(sourceFolder() / "tests/stored/release-2/src", "in", fs::copy_options::recursive);
    fs::copy(sourceFolder() / "tests/stored/release-2/port", "out", fs::copy_options::recursive);
  }
};

TEST_F(ReleasedPort, EditsBesideItsLoweringsAndIncludesMerge) {
  edit("out/relay.mu", "#include <cstdio>\n", "#include <stdio.h>\n#include <cstdio> // Mine.\n");
  edit("out/relay.mu", "  else\n", "  else // Mine.\n");
  edit("out/relay.mu", "  if (threadIdx.x == 63)\n", "  if (threadIdx.x == 62)\n");
  edit("in/relay.cu", "40", "50");
  EXPECT_TRUE(succeeded(merge()));
  const std::string merged = readFile("out/relay.mu");
  EXPECT_THAT(merged, HasSubstr("<stdio.h>\n#include <cstdio> // Mine.\n"));
  EXPECT_THAT(merged, HasSubstr("musaport_bar_arrive(1u, 64u);\n  else // Mine.\n"));
  EXPECT_THAT(merged, HasSubstr("(1u);\n  if (threadIdx.x == 62)\n"));
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/relay.mu"}).out, "53\n");
}

TEST_F(ReleasedPort, AnEditedLoweringConflictsAndStillBuildsIfItIsKept) {
  const std::string own = "    musaport_barrier_arrive(1u, 32u + 32u);\n";
  edit("out/relay.mu", "    musaport_barrier_arrive(1u, 64u);\n", own);
  EXPECT_EQ(merge().status, 1);
  edit("out/relay.mu",
       "<<<<<<< edited by hand\n" + own +
           "=======\n    musaport_bar_arrive(1u, 64u);\n>>>>>>> new port\n",
       own);
  EXPECT_TRUE(succeeded(merge()));
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/relay.mu"}).out, "43\n");
}

TEST_F(ReleasedPort, ItsSupportHeadersAreBroughtUpToDateInPlace) {
  fs::remove_all("out/.musaport");
  writeFiles("out",
             {{"more.cu", "__global__ void k(int *p) { asm(\"bar.sync 2, 64;\"); "
                          "asm(\"ld.global.u32 %0, [%1];\" : \"=r\"(*p) : \"l\"(p + 1)); }\n"}});
  EXPECT_TRUE(succeeded(musaport({"translate", "-i", "out"})));
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/relay.mu", "out/more.mu"}).out, "43\n");
}

TEST_F(Merge, WhatIsNoTextIsRefusedAndKept) {
  const std::string binary("mine\0", 5);
  writeFiles("out", {{"notes.txt", binary}});
  edit("in/notes.txt", "four", "theirs");
  const Outcome refused = merge();
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("only text can be merged"));
  EXPECT_EQ(readFile("out/notes.txt"), binary);
}

TEST_F(Merge, NeedsAnOutputFolder) {
  for (const char *other : {"-i", "--diff", "--force"})
    EXPECT_EQ(musaport({"translate", "in", "--merge", other}).status, 2) << other;
  EXPECT_THAT(musaport({"translate", "in/a.cu", "--merge"}).err,
              HasSubstr("needs an output folder"));
  EXPECT_EQ(readFile("in/a.cu"), upstreamText);
}

} // namespace
} // namespace musaport::test
