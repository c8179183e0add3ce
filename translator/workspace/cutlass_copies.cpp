#include "workspace/cutlass_copies.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// The headers by which a copy is known, with their folders.
constexpr std::array mainHeaders{std::pair{"cutlass", "cutlass.h"},
                                 std::pair{"cute", "tensor.hpp"}};
/// Where a checkout has the utilities that are included as <cutlass/util/...>.
constexpr const char *utilityHeaders = "tools/util/include";

/// The checkout around a folder of headers, if the tree holds it and is more than it. Else empty.
fs::path checkoutAround(const Tree &tree, const fs::path &include) {
  const fs::path checkout = include.parent_path();
  const bool isCheckout =
      include.filename() == "include" && checkout != tree.root() &&
      isWithin(checkout, tree.root()) &&
      (llvm::StringRef(checkout.filename().native()).contains_insensitive("cutlass") ||
       tree.find(checkout / utilityHeaders / "cutlass") != nullptr);
  return isCheckout ? checkout : fs::path();
}

void markBelow(Tree &tree, const fs::path &folder, CutlassPart part) {
  const std::string start = folder.native() + "/";
  for (Entry &entry : tree.entries())
    if (!entry.isCarried() && llvm::StringRef(entry.path).starts_with(start))
      entry.cutlass = part;
}

} // namespace

fs::path findCutlassHeaders(const fs::path &folder) {
  for (const fs::path &include : {folder / "include", folder})
    if (isFile(include / "cutlass/cutlass.h"))
      return include;
  throw UserError(folder, "has no include/cutlass/cutlass.h; --cutlass takes a checkout of "
                          "CUTLASS, or its include folder");
}

std::vector<Entry> listCarriedCutlass(const fs::path &folder, const fs::path &root) {
  const fs::path include = findCutlassHeaders(folder);
  const fs::path checkout = (include / "..").lexically_normal();
  std::vector<Entry> entries;
  const auto add = [&](const fs::path &from, const fs::path &name) {
    const auto input =
        llvm::makeIntrusiveRefCnt<Input>(from, root / carriedCutlassFolderName.data());
    input->origin = fs::canonical(from);
    const auto addFile = [&](const fs::path &file, EntryKind kind) {
      entries.push_back({.path = input->path / file.lexically_relative(from),
                         .foundIn = input,
                         .permissions = ordinaryFilePermissions,
                         .kind = kind,
                         .cutlass = CutlassPart::Ported});
    };
    if (isFile(from / name))
      return addFile(from / name, EntryKind::Other);
    for (const fs::directory_entry &file : fs::recursive_directory_iterator(from / name))
      if (file.is_regular_file() &&
          kindOfFile(file.path().filename().native()) == EntryKind::Source)
        addFile(file.path(), EntryKind::Source);
  };
  for (const auto &[from, name] : {std::pair(include, "cutlass"),
                                   {include, "cute"},
                                   {checkout / utilityHeaders, "cutlass"},
                                   {checkout, "LICENSE.txt"}})
    if (std::error_code missing; fs::exists(from / name, missing))
      add(from, name);
  return entries;
}

void markCutlassCopies(Tree &tree, bool portsHeaders) {
  for (const auto &[folder, name] : mainHeaders) {
    for (const std::size_t index : tree.withFileName(name)) {
      const Entry &header = tree.entries()[index];
      if (header.cutlass != CutlassPart::None || header.isInput() ||
          header.source().parent_path().filename() != folder)
        continue;
      const fs::path include = header.source().parent_path().parent_path();
      const CutlassPart headers = portsHeaders ? CutlassPart::Ported : CutlassPart::Copied;
      if (const fs::path checkout = checkoutAround(tree, include); !checkout.empty()) {
        markBelow(tree, checkout, CutlassPart::Copied);
        markBelow(tree, checkout / utilityHeaders, headers);
      }
      markBelow(tree, include / "cutlass", headers);
      markBelow(tree, include / "cute", headers);
    }
  }
}

bool hasCopyOfCutlass(const Tree &tree) {
  return llvm::any_of(llvm::make_second_range(mainHeaders), [&](const char *name) {
    return llvm::any_of(tree.withFileName(name), [&](std::size_t index) {
      return tree.entries()[index].cutlass == CutlassPart::Copied;
    });
  });
}

} // namespace musaport
