#include "harness/scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <array>

namespace musaport::test {
namespace {

/// Each folder of translator/ may include only those on the lines above its own. The folders on one
/// line know nothing of each other. docs/architecture.md shows the same order.
constexpr std::array layers{
    "base",
    "lex workspace report clang_facts",
    "preprocess syntax rules",
    "ptx support_headers toolchain clang",
    "index devtools",
    "ptx_tree",
    "guards",
    "analysis",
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

TEST(Layering, AProductFolderNamesOnlyThoseThatItBuildsOn) {
  const std::map<std::string, std::vector<std::string>> buildsOn{
      {"support", {}},
      {"shim", {}},
      {"cpu", {"shim", "translator"}},
      {"selftest", {"shim"}},
      {"translator", {"translator", "support", "shim"}}};
  // A path that leaves a folder starts with `../` or at the project's root.
  const llvm::Regex path(R"((\.\./|SOURCE_DIR}/|"))"
                         "(support|shim|cpu|selftest|translator|tests)/");
  int found = 0;
  for (const auto &[folder, allowed] : buildsOn)
    for (const auto &[name, text] : readFiles(sourceFolder() / folder))
      for (const llvm::StringRef line : llvm::split(text, '\n'))
        if (llvm::SmallVector<llvm::StringRef> parts;
            (!name.ends_with(".cpp") || line.starts_with("#include")) && path.match(line, &parts)) {
          ++found;
          EXPECT_THAT(allowed, testing::Contains(parts[2].str())) << folder << "/" << name;
        }
  EXPECT_GT(found, 0);
}

TEST(Layering, TestsMirrorTheTranslatorsFolders) {
  for (const fs::path &folder : fs::directory_iterator(sourceFolder() / "tests/translator"))
    EXPECT_TRUE(fs::is_directory(sourceFolder() / "translator" / folder.filename())) << folder;
}

} // namespace
} // namespace musaport::test
