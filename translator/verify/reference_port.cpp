#include "verify/reference_port.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

class RewriteRecorder : public Report {
public:
  explicit RewriteRecorder(fs::path root) : Report(llvm::nulls()), root_(std::move(root)) {}

  void add(const Entry &entry, const FilePlan &plan) override {
    if (!plan.changes.rewrites.empty())
      rewrites[fs::path(entry.ported()).lexically_relative(root_)] = plan.changes.rewrites;
  }

  std::map<std::string, RewriteNames> rewrites;

private:
  fs::path root_;
};

} // namespace

const fs::path &ReferencePort::root() {
  std::call_once(made_, [&] {
    llvm::raw_null_ostream nowhere;
    RewriteRecorder report(tree_.root());
    port(tree_, rules_, options_, *makeMirrorOutput(tree_, folder_), nowhere, report);
    if (report.hasFailures())
      throw UserError(folder_, "cannot write a port to compare with");
    rewrites_ = std::move(report.rewrites);
  });
  return folder_;
}

RewriteNames ReferencePort::rewritesOf(const std::string &name) {
  root();
  const auto found = rewrites_.find(name);
  return found != rewrites_.end() ? found->second : RewriteNames();
}

std::size_t ReferencePort::distanceTo(const fs::path &other) {
  std::size_t distance = 0;
  for (const fs::directory_entry &file : fs::recursive_directory_iterator(root())) {
    const fs::path theirs = other / file.path().lexically_relative(folder_);
    if (file.is_symlink() || !file.is_regular_file() || !isFile(theirs) ||
        kindOfFile(theirs.filename().native()) != EntryKind::Source ||
        theirs.parent_path().filename() == supportFolderName.data())
      continue;
    llvm::StringMap<std::ptrdiff_t> surplus;
    for (const auto &[text, step] : {std::pair(readFile(file), 1), std::pair(readFile(theirs), -1)})
      for (const llvm::StringRef line : llvm::split(text, '\n'))
        surplus[line.trim()] += step;
    for (const auto &line : surplus)
      distance += static_cast<std::size_t>(std::abs(line.second));
  }
  return distance;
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
