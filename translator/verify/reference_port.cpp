#include "verify/reference_port.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

class MirrorOutput : public Output {
public:
  MirrorOutput(const Tree &tree, const fs::path &folder) : tree_(tree), folder_(folder) {}

  std::string write(const PortedEntry &item) override {
    const Entry &entry = item.entry;
    const fs::path path = placeOf(entry.ported());
    if (entry.hasText())
      writeFile(path, item.ported, ordinaryFilePermissions);
    else if (entry.kind == EntryKind::Link || entry.kind == EntryKind::Other)
      writeLink(path, entry.kind == EntryKind::Link ? entry.link->ported : entry.path);
    return {};
  }

  std::string writeSupport(const fs::path &path, llvm::StringRef bytes) override {
    writeFile(placeOf(path), bytes, ordinaryFilePermissions);
    return {};
  }

private:
  [[nodiscard]] fs::path placeOf(const fs::path &path) const {
    fs::path place = folder_ / path.lexically_relative(tree_.root());
    fs::create_directories(place.parent_path());
    return place;
  }

  const Tree &tree_;
  const fs::path &folder_;
};

} // namespace

const fs::path &ReferencePort::root() {
  std::call_once(made_, [&] {
    MirrorOutput output(tree_, folder_);
    llvm::raw_null_ostream nowhere;
    Report report(nowhere);
    port(tree_, rules_, options_, output, nowhere, report);
    if (report.hasFailures())
      throw UserError(folder_, "cannot write a port to compare with");
  });
  return folder_;
}

bool ReferencePort::equals(const fs::path &other) {
  std::call_once(compared_, [&] {
    for (const fs::directory_entry &file : fs::recursive_directory_iterator(root())) {
      const fs::path theirs = other / file.path().lexically_relative(folder_);
      // An excluded header is linked, and is code all the same.
      if (file.is_regular_file())
        isEqual_ = isEqual_ && fs::is_regular_file(theirs) &&
                   fs::file_size(theirs) == file.file_size() &&
                   readFile(theirs) == readFile(file.path());
    }
  });
  return isEqual_;
}

} // namespace musaport
