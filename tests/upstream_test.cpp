#include "base/read_file.h"
#include "support/cuda.h"

namespace musaport::test {
namespace {

class Upstream : public ScratchTest {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    portTree({{"a.cu", "cudaFree(a);\n"},
              {"old/b.cu", "#if __CUDA_ARCH__ > 1\n#endif\n"},
              {"data", "1"}});
  }
  static Outcome again(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"translate", "in", "-o", "out"});
    return musaport(options);
  }
};

TEST_F(Upstream, OnlyWhatChangedIsWritten) {
  const auto longAgo = fs::last_write_time("out/a.mu") - std::chrono::hours(1);
  for (const char *file : {"out/a.mu", "out/data", "out/musaport_support/guards.h"})
    fs::last_write_time(file, longAgo);
  writeFiles("in", {{"data", "2"}});
  EXPECT_TRUE(succeeded(again({"--force"})));
  EXPECT_EQ(readFile("out/data"), "2");
  EXPECT_EQ(fs::last_write_time("out/a.mu"), longAgo);
  EXPECT_EQ(fs::last_write_time("out/musaport_support/guards.h"), longAgo);
}

TEST_F(Upstream, WhatVanishedGoesWithItsFolderAndSupportHeader) {
  fs::remove_all("in/old");
  fs::remove("in/data");
  writeFiles(".", {{"out/mine.txt", "mine"}, {"in/data/now-a-folder", ""}});
  EXPECT_TRUE(succeeded(again()));
  EXPECT_EQ(readFiles("out"),
            (Files{{"a.mu", "musaFree(a);\n"}, {"mine.txt", "mine"}, {"data/now-a-folder", ""}}));
  EXPECT_FALSE(fs::exists("out/old"));
}

TEST_F(Upstream, AnEditedFileOutlivesItsSourceUntilForced) {
  fs::remove("in/a.cu");
  writeFiles("out", {{"a.mu", "edited"}});
  for (int run = 0; run < 2; ++run) {
    const Outcome outcome = again();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a.mu: was edited, and its source has gone"));
    EXPECT_EQ(readFile("out/a.mu"), "edited");
  }
  EXPECT_TRUE(succeeded(again({"--force"})));
  EXPECT_FALSE(fs::exists("out/a.mu"));
}

TEST_F(Upstream, OtherInputsAndSingleFilesRemoveNothing) {
  Files expected = readFiles("out");
  writeFiles("other", {{"c.cu", ""}});
  EXPECT_TRUE(succeeded(musaport({"translate", "in/a.cu", "-o", "out"})));
  EXPECT_TRUE(succeeded(musaport({"translate", "other", "-o", "out"})));
  EXPECT_TRUE(succeeded(again()));
  expected["c.mu"] = "";
  EXPECT_EQ(readFiles("out"), expected);
}

TEST_F(Upstream, AManifestWithoutOriginsOpensAndCannotReachOutside) {
  // The digest of no bytes, from xxHash's own test vectors.
  writeFiles(
      ".",
      {{"out/.musaport/manifest.json",
        R"({"schema": 1, "files": {"gone": "2d06800538d394c2", "../outside": "2d06800538d394c2",
                                               "link/outside": "2d06800538d394c2"}})"},
       {"out/gone", ""},
       {"out/link", "-> .."},
       {"outside", ""}});
  EXPECT_TRUE(succeeded(again()));
  EXPECT_FALSE(fs::exists("out/gone"));
  EXPECT_TRUE(fs::exists("outside"));
}

using ManifestOptions = ScratchTest;

TEST_F(ManifestOptions, AreRecordedWhileTheyHoldForEveryFile) {
  const auto recorded = [] { return readFile("out/.musaport/manifest.json"); };
  portTree({{"a.cu", ""}, {"b.cu", ""}}, {"--polyfill"});
  EXPECT_THAT(recorded(), HasSubstr("\"polyfill\": true"));
  ASSERT_EQ(musaport({"translate", "in/a.cu", "-o", "out"}).status, 0);
  EXPECT_THAT(recorded(), Not(HasSubstr("options")));
  ASSERT_EQ(musaport({"translate", "in", "-o", "out"}).status, 0);
  EXPECT_THAT(recorded(), HasSubstr("\"polyfill\": false"));
}

} // namespace
} // namespace musaport::test
