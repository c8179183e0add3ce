#pragma once

#include "cli/cli.h"
#include "harness/scratch.h"

namespace musaport::test {

class CheckTest : public ScratchTest {
protected:
  /// Checks a tree in in/.
  static Outcome check(const Files &files, std::vector<std::string> options = {}) {
    fs::remove_all("in");
    writeFiles("in", files);
    options.insert(options.begin(), {"check", "in"});
    return musaport(options);
  }

  /// Each finding of the text report as "line:column id".
  static std::vector<std::string> findingsOf(const Files &files,
                                             std::vector<std::string> options = {}) {
    options.emplace_back("--all");
    return Outcome{.err = check(files, options).out}.findings();
  }
};

} // namespace musaport::test
