#include "base/user_error.h"
#include "workspace/output.h"
#include "workspace/output_folder.h"
#include "workspace/released_headers.h"

#include <map>

namespace fs = std::filesystem;

namespace musaport {
namespace {

fs::path realPath(const fs::path &path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error)
    throw UserError(path, "cannot write: " + error.message());
  return real.has_filename() ? real : real.parent_path();
}

/// Decides where each entry goes. OutputFolder does the writing.
class CopyOutput : public Output {
public:
  CopyOutput(const Tree &tree, const std::optional<fs::path> &folder, CopyOptions options)
      : tree_(tree), options_(std::move(options)) {
    if (folder)
      only_ = addFolder(tree.root(), realPath(*folder));
    for (const Entry &entry : tree.entries()) {
      if (entry.isCarried())
        continue;
      if (only_ == nullptr && entry.isInput() && entry.kind == EntryKind::Folder)
        addFolder(entry.source(), realPath(defaultOutputFolder(entry.source(), tree.direction())));
      const OutputFolder *home = folderOf(entry);
      if (home == nullptr && options_.mergeTool)
        throw UserError(entry.shown(), "--merge needs an output folder, which keeps the last port; "
                                       "give one with -o");
      if (home == nullptr && !entry.renamed)
        throw UserError(
            entry.shown(),
            "its name would not change, so choose an output: -o DIR, -i, -t, -c or --diff");
      if (home != nullptr && home->isNew())
        continue;
      if (const Entry *input =
              tree.find(home != nullptr ? home->placeOf(entry.ported()).native() : entry.ported()))
        throw UserError(entry.shown(), "its port would overwrite the input " +
                                           cite(input->shown()) +
                                           "; choose another output, or use -i");
    }
  }

  void begin(Failures &failures) override {
    for (auto &[root, folder] : folders_) {
      std::vector<const Entry *> entries;
      for (const Entry &entry : tree_.entries())
        if (!entry.dropped && !entry.isContext && folderOf(entry) == &folder)
          entries.push_back(&entry);
      folder.begin(entries, failures);
    }
  }

  std::string write(const PortedEntry &item) override {
    const Entry &entry = item.entry;
    if (entry.kind == EntryKind::Special || entry.dropped)
      return {};
    if (OutputFolder *folder = folderOf(entry))
      folder->write(item);
    else if (needsWriting(entry.ported(), digestOfBytes(item.ported), "", entry.permissions,
                          options_.force))
      writeFile(entry.ported(), item.ported, entry.permissions);
    return {};
  }

  [[nodiscard]] fs::path supportRoot(const Tree &tree, const Entry &entry) const override {
    if (only_ != nullptr || entry.isCarried())
      return tree.root();
    return entry.isInput() ? entry.source().parent_path() : entry.input();
  }

  std::set<fs::path> otherSupportHeaders(const std::set<fs::path> &needed) override {
    std::set<fs::path> others;
    for (auto &[root, folder] : folders_)
      others.merge(folder.otherSupportHeaders(needed));
    return others;
  }

  [[nodiscard]] fs::path placeOf(const fs::path &path) const override {
    const auto folder = folders_.find(path.parent_path());
    return folder != folders_.end() ? folder->second.placeOf(path) : path;
  }

  std::string writeSupport(const fs::path &path, llvm::StringRef bytes) override {
    // A header belongs to the input above its folder, and the Python module to any that holds it.
    const auto holds = [&](const auto &folder) {
      return path.extension() == ".py"
                 ? isWithin(path, folder.first)
                 : path.parent_path().parent_path() == folder.first ||
                       isWithin(path, folder.first / carriedCutlassFolderName.data());
    };
    if (const auto folder = llvm::find_if(folders_, holds); folder != folders_.end())
      folder->second.writeSupport(path, bytes);
    else
      addSupportHeader(path, bytes, options_.force);
    return {};
  }

  void end(Failures &failures) override {
    for (auto &[root, folder] : folders_)
      folder.end(failures);
  }

  [[nodiscard]] std::vector<MergeOutcome> merges() const override {
    std::vector<MergeOutcome> all;
    for (const auto &[root, folder] : folders_)
      llvm::append_range(all, folder.merges());
    std::ranges::sort(all, {}, &MergeOutcome::path);
    return all;
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    for (const auto &[root, folder] : folders_)
      llvm::append_range(all, folder.warnings());
    return all;
  }

private:
  OutputFolder *addFolder(const fs::path &root, const fs::path &folder) {
    for (const Entry &entry : tree_.entries())
      if (entry.kind == EntryKind::Folder && entry.isInput() && isWithin(folder, entry.source()))
        throw UserError(folder, "the output folder is inside the input " + cite(entry.shown()) +
                                    "; choose one outside it, or use -i");
    return &folders_.try_emplace(root, root, folder, options_).first->second;
  }

  /// Null for x.mu beside x.cu.
  OutputFolder *folderOf(const Entry &entry) {
    if (only_ != nullptr)
      return only_;
    const auto found = folders_.find(entry.isCarried() ? tree_.root() : entry.input());
    return found != folders_.end() ? &found->second : nullptr;
  }

  const Tree &tree_;
  CopyOptions options_;
  /// By the input folders that they mirror.
  std::map<fs::path, OutputFolder> folders_;
  OutputFolder *only_ = nullptr;
};

} // namespace

std::unique_ptr<Output> makeCopyOutput(const Tree &tree, const std::optional<fs::path> &folder,
                                       CopyOptions options) {
  return std::make_unique<CopyOutput>(tree, folder, std::move(options));
}

fs::path defaultOutputFolder(const fs::path &input, Direction direction) {
  return input.native() + "_" + direction.to().stdNamespace.str();
}

} // namespace musaport
