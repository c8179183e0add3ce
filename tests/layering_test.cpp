#include "support/scratch.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace musaport::test {
namespace {

TEST(Layering, IncludesRunOneWay) {
  const std::map<std::string, std::set<std::string>> allowed{
      {"base", {}},
      {"rules", {"base"}},
      {"scan", {"base", "clang"}},
      {"ptx", {"base", "scan"}},
      {"guards", {"base", "rules", "scan", "ptx"}},
      {"passes", {"base", "rules", "scan", "ptx", "guards"}},
      {"buildfiles", {"base", "rules"}},
      {"workspace", {"base"}},
      {"report", {"base"}},
      {"toolchain", {"base"}},
      {"semantic", {"base", "clang"}},
      {"verify", {"base", "toolchain", "report"}},
      {"pipeline",
       {"base", "scan", "ptx", "toolchain", "verify", "rules", "guards", "passes", "buildfiles",
        "workspace", "report"}},
      {"cli",
       {"base", "toolchain", "verify", "rules", "workspace", "report", "pipeline", "cxxopts.hpp"}},
      {"devtools", {"base", "rules", "workspace", "clang"}},
      {"main.cpp", {"cli"}},
  };
  int checked = 0;
  for (const auto &[path, text] : readFiles(sourceFolder() / "translator")) {
    const std::string layer = fs::path(path).begin()->native();
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      if (!line.consume_front("#include \"") && !line.consume_front("#include <"))
        continue;
      const std::string used = line.substr(0, line.find_first_of("/\">")).str();
      if (used == layer || !(allowed.contains(used) || used == "clang" || used == "cxxopts.hpp"))
        continue;
      ++checked;
      EXPECT_TRUE(allowed.at(layer).contains(used)) << path << " includes " << used;
    }
  }
  EXPECT_GT(checked, 0);
}

} // namespace
} // namespace musaport::test
