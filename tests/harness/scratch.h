#pragma once

#include "harness/tools.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace musaport::test {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Contents by relative path. A link's contents are "-> target".
using Files = std::map<std::string, std::string>;

inline fs::path sourceFolder() {
  return MUSAPORT_SOURCE_DIR;
}

void writeFiles(const fs::path &folder, const Files &files);
/// Leaves out .musaport/.
Files readFiles(const fs::path &folder);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  /// Each printed finding as "line:column id". Most inputs of tests are fragments, so the notes
  /// that Clang has met errors are left out.
  [[nodiscard]] std::vector<std::string> findings() const;
};

/// Runs a program, found on PATH unless it has a slash.
Outcome execute(const std::vector<std::string> &command);

/// Runs each test in an empty current folder.
class ScratchTest : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  /// Runs `musaport ARGUMENTS` in this process.
  static Outcome musaport(const std::vector<std::string> &arguments);

  /// Ports a tree from in/ to out/, and expects that to succeed.
  static Outcome portTree(const Files &files, const std::vector<std::string> &options = {});
  /// Ports one .cu file. The outcome's `out` is the port.
  static Outcome portCode(const std::string &code, const std::vector<std::string> &options = {});
  /// The same by tokens alone, for text that is no C++, in which Clang would find errors.
  static Outcome portWords(const std::string &code) { return portCode(code, {"--no-semantic"}); }

  [[nodiscard]] fs::path cacheFolder() const { return folder_.native() + "-cache"; }

private:
  fs::path before_;
  fs::path folder_;
};

} // namespace musaport::test
