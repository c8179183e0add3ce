#include "harness/scratch.h"

namespace musaport::test {
namespace {

std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(sourceFolder() / "tests/cases"))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

class Case : public ScratchTest, public testing::WithParamInterface<std::string> {
protected:
  static fs::path folder(const char *side) {
    return sourceFolder() / "tests/cases" / GetParam() / side;
  }
};

TEST_P(Case, GivesTheExpectedTree) {
  ASSERT_EQ(musaport({"translate", folder("in"), "-o", "out"}).status, 0);
  ASSERT_EQ(readFiles("out"), readFiles(folder("want")));
  for (const auto &[name, contents] : readFiles("out"))
    EXPECT_EQ(fs::status("out/" + name).permissions() & fs::perms::owner_exec,
              fs::status(folder("want") / name).permissions() & fs::perms::owner_exec)
        << name;
}

TEST_P(Case, IsTheSameInPlaceAndUnchangedByASecondRun) {
  fs::copy(folder("in"), "tree", fs::copy_options::recursive);
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(musaport({"translate", "tree", "-i"}).status, 0);
    EXPECT_EQ(readFiles("tree"), readFiles(folder("want")));
  }
}

TEST_P(Case, IsTheSameAsAPatch) {
  fs::copy(folder("in"), "tree", fs::copy_options::recursive);
  writeFiles(".", {{"port.patch", musaport({"translate", "tree", "--diff"}).out}});
  if (fs::file_size("port.patch") > 0) {
    const Outcome applied = execute({"git", "-C", "tree", "apply", "../port.patch"});
    ASSERT_EQ(applied.status, 0) << applied.err;
  }
  EXPECT_EQ(readFiles("tree"), readFiles(folder("want")));
}

INSTANTIATE_TEST_SUITE_P(All, Case, testing::ValuesIn(caseNames()), [](const auto &named) {
  std::string name = named.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

} // namespace
} // namespace musaport::test
