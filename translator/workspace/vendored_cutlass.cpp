#include "workspace/vendored_cutlass.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// The whole checkout where it is one, and else only its two folders of headers.
std::vector<fs::path> foldersOfCopy(const Tree &tree, const fs::path &include) {
  const fs::path checkout = include.parent_path();
  if (include.filename() == "include" && checkout != tree.root() &&
      isWithin(checkout, tree.root()) &&
      (llvm::StringRef(checkout.filename().native()).contains_insensitive("cutlass") ||
       tree.find(checkout / "tools/util/include/cutlass") != nullptr))
    return {checkout};
  return {include / "cutlass", include / "cute"};
}

} // namespace

void markVendoredCutlass(Tree &tree) {
  for (const auto &[folder, name] : {std::pair{"cutlass", "cutlass.h"}, {"cute", "tensor.hpp"}}) {
    for (const std::size_t index : tree.withFileName(name)) {
      Entry &header = tree.entries()[index];
      if (header.vendored || header.isInput() || header.source().parent_path().filename() != folder)
        continue;
      for (const fs::path &copy : foldersOfCopy(tree, header.source().parent_path().parent_path()))
        for (Entry &entry : tree.entries())
          entry.vendored |= llvm::StringRef(entry.path).starts_with(copy.native() + "/");
      header.finding = std::make_unique<Finding>(Finding{
          FindingId::UnportedFile,
          Severity::Note,
          {},
          "CUTLASS",
          "this copy of CUTLASS is copied as it is. The port includes MUTLASS instead, so put "
          "that on the include path"});
    }
  }
}

} // namespace musaport
