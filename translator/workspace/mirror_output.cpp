#include "workspace/output.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

class MirrorOutput : public Output {
public:
  MirrorOutput(const Tree &tree, fs::path folder) : tree_(tree), folder_(std::move(folder)) {}

  std::string write(const PortedEntry &item) override {
    const Entry &entry = item.entry;
    const fs::path path = madePlaceOf(entry.ported());
    if (entry.hasText())
      writeFile(path, item.ported, ordinaryFilePermissions);
    else if (entry.kind == EntryKind::Link || entry.kind == EntryKind::Other)
      writeLink(path, entry.kind == EntryKind::Link ? entry.link->ported : entry.path);
    return {};
  }

  std::string writeSupport(const fs::path &path, llvm::StringRef bytes) override {
    writeFile(madePlaceOf(path), bytes, ordinaryFilePermissions);
    return {};
  }

  [[nodiscard]] fs::path placeOf(const fs::path &path) const override {
    return folder_ / path.lexically_relative(tree_.root());
  }

private:
  [[nodiscard]] fs::path madePlaceOf(const fs::path &path) const {
    fs::path place = placeOf(path);
    fs::create_directories(place.parent_path());
    return place;
  }

  const Tree &tree_;
  fs::path folder_;
};

} // namespace

std::unique_ptr<Output> makeMirrorOutput(const Tree &tree, const fs::path &folder) {
  return std::make_unique<MirrorOutput>(tree, folder);
}

} // namespace musaport
