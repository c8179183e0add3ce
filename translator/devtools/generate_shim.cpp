// Rewrites the shim's generated headers and the coverage page from the built-in rules; see
// docs/rules.md.

#include "devtools/coverage_page.h"
#include "devtools/shim_generator.h"
#include "workspace/safe_write.h"

#include <iostream>

namespace fs = std::filesystem;

int main(int argc, char **argv) try {
  if (argc != 2) {
    std::cerr << "usage: generate-shim PROJECT_FOLDER\n";
    return 2;
  }
  const fs::path project = argv[1];
  const fs::path folder = project / "shim/include";
  const musaport::RuleSet rules;
  musaport::writeFile(project / "docs/coverage.md", musaport::generateCoveragePage(rules),
                      musaport::ordinaryFilePermissions);
  const auto shim = musaport::generateShim(rules, folder);
  for (const auto &[path, text] : musaport::readGeneratedShim(folder))
    if (!shim.contains(path))
      fs::remove(folder / path);
  for (const auto &[path, text] : shim) {
    fs::create_directories((folder / path).parent_path());
    musaport::writeFile(folder / path, text, musaport::ordinaryFilePermissions);
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << "generate-shim: error: " << error.what() << '\n';
  return 2;
}
