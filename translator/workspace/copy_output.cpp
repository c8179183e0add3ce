#include "base/user_error.h"
#include "workspace/output.h"
#include "workspace/output_folder.h"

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
  CopyOutput(const Tree &tree, const std::optional<fs::path> &folder, bool force,
             const TranslationOptions &options, MergeTool mergeTool)
      : tree_(tree), force_(force), mergeTool_(std::move(mergeTool)),
        options_{options.keepExtensions, options.lowersPtx, options.polyfills, options.isSemantic} {
    if (folder)
      only_ = addFolder(tree.root(), realPath(*folder));
    for (const Entry &entry : tree.entries()) {
      if (only_ == nullptr && entry.isInput() && entry.kind == EntryKind::Folder)
        addFolder(entry.source(),
                  realPath(entry.path + "_" + tree.direction().to().stdNamespace.str()));
      const OutputFolder *home = folderOf(entry);
      if (home == nullptr && mergeTool_)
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
        if (!entry.dropped && folderOf(entry) == &folder)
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
                          force_))
      writeFile(entry.ported(), item.ported, entry.permissions);
    return {};
  }

  [[nodiscard]] fs::path supportRoot(const Tree &tree, const Entry &entry) const override {
    if (only_ != nullptr)
      return tree.root();
    return entry.isInput() ? entry.source().parent_path() : entry.input();
  }

  std::string writeSupport(const fs::path &path, llvm::StringRef bytes) override {
    if (const auto folder = folders_.find(path.parent_path().parent_path());
        folder != folders_.end())
      folder->second.writeSupport(path, bytes);
    else
      addFile(path, bytes, force_);
    return {};
  }

  void end(Failures &failures) override {
    for (auto &[root, folder] : folders_)
      folder.end(options_, failures);
  }

  [[nodiscard]] std::vector<MergeOutcome> merges() const override {
    std::vector<MergeOutcome> all;
    for (const auto &[root, folder] : folders_)
      llvm::append_range(all, folder.merges());
    std::ranges::sort(all, {}, &MergeOutcome::path);
    return all;
  }

private:
  OutputFolder *addFolder(const fs::path &root, const fs::path &folder) {
    for (const Entry &entry : tree_.entries())
      if (entry.kind == EntryKind::Folder && entry.isInput() && isWithin(folder, entry.source()))
        throw UserError(folder, "the output folder is inside the input " + cite(entry.shown()) +
                                    "; choose one outside it, or use -i");
    return &folders_.try_emplace(root, root, folder, force_, mergeTool_).first->second;
  }

  /// Null for x.mu beside x.cu.
  OutputFolder *folderOf(const Entry &entry) {
    if (only_ != nullptr)
      return only_;
    const auto found = folders_.find(entry.input());
    return found != folders_.end() ? &found->second : nullptr;
  }

  const Tree &tree_;
  bool force_;
  MergeTool mergeTool_;
  RecordedOptions options_;
  /// By the input folders that they mirror.
  std::map<fs::path, OutputFolder> folders_;
  OutputFolder *only_ = nullptr;
};

} // namespace

std::unique_ptr<Output> makeCopyOutput(const Tree &tree, const std::optional<fs::path> &folder,
                                       bool force, const TranslationOptions &options,
                                       MergeTool mergeTool) {
  return std::make_unique<CopyOutput>(tree, folder, force, options, std::move(mergeTool));
}

} // namespace musaport
