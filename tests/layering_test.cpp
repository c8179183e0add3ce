#include "support/scratch.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace musaport::test {
namespace {

/// Each folder of translator/ may include only those on the lines above its own. The folders on one
/// line know nothing of each other. docs/architecture.md shows the same order.
constexpr std::array layers{
    "base",
    "lex workspace report",
    "preprocess syntax rules",
    "ptx support_headers toolchain clang",
    "analysis devtools",
    "edit sdk kernels",
    "rewrite checks languages",
    "pipeline",
    "verify",
    "cli",
    "main.cpp CMakeLists.txt",
};

std::ptrdiff_t layerOf(const std::string &folder) {
  return llvm::find_if(layers,
                       [&](const char *layer) {
                         return llvm::is_contained(llvm::split(layer, ' '), folder);
                       }) -
         layers.begin();
}

TEST(Layering, IncludesRunOneWay) {
  const Files files = readFiles(sourceFolder() / "translator");
  int checked = 0;
  for (const auto &[path, text] : files) {
    const std::string folder = fs::path(path).begin()->native();
    ASSERT_LT(layerOf(folder), std::ssize(layers)) << folder << " has no place in the order";
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      if (!line.consume_front("#include \"") && !line.consume_front("#include <"))
        continue;
      const std::string header = line.substr(0, line.find_first_of("\">")).str();
      const std::string used = header.substr(0, header.find('/'));
      if (files.contains(header)) {
        ++checked;
        EXPECT_TRUE(used == folder || layerOf(used) < layerOf(folder))
            << path << " includes " << header;
      } else if (used == "clang") {
        // The rest of Clang would make the program slow to start.
        EXPECT_THAT(folder, testing::AnyOf("lex", "clang", "devtools")) << path;
      } else if (used == "cxxopts.hpp") {
        EXPECT_EQ(folder, "cli") << path;
      }
    }
  }
  EXPECT_GT(checked, 0);
}

} // namespace
} // namespace musaport::test
