#include "base/read_file.h"
#include "pipeline/port.h"
#include "report/patch.h"
#include "workspace/released_headers.h"

namespace musaport {
namespace {

class PatchOutput : public Output {
public:
  explicit PatchOutput(const Tree &tree) : tree_(tree) {}

  std::string write(const PortedEntry &item) override {
    if (item.entry.dropped && item.entry.kind != EntryKind::Folder)
      return formatRemoval(item.entry, tree_.root(), readFile(item.entry.source()));
    return item.differs() ? formatPatch(item.entry, tree_.root(), item.original, item.ported) : "";
  }

  std::string writeSupport(const std::filesystem::path &path, llvm::StringRef bytes) override {
    if (!std::filesystem::exists(path))
      return formatNewFile(path.lexically_relative(tree_.root()), bytes);
    const std::string present = readFile(path);
    const std::string text = keepingCalledFunctions(path, bytes);
    return present == text ? "" : formatPatch({.path = path}, tree_.root(), present, text);
  }

private:
  const Tree &tree_;
};

} // namespace

std::unique_ptr<Output> makePatchOutput(const Tree &tree) {
  return std::make_unique<PatchOutput>(tree);
}

} // namespace musaport
