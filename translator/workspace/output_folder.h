#pragma once

#include "workspace/generated_texts.h"
#include "workspace/output.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringSet.h"

#include <atomic>
#include <mutex>

namespace musaport {

/// A folder that mirrors the inputs below `root`, and keeps its owner's edits. Everything throws
/// UserError.
class OutputFolder {
public:
  OutputFolder(std::filesystem::path root, std::filesystem::path folder, bool force,
               MergeTool mergeTool);

  [[nodiscard]] bool isNew() const { return isNew_; }
  /// The counterpart of a path among the inputs.
  [[nodiscard]] std::filesystem::path placeOf(const std::filesystem::path &ported) const;

  /// Removes the ports of files that have gone.
  void begin(llvm::ArrayRef<const Entry *> entries, Failures &failures);
  /// On any thread.
  void write(const PortedEntry &item);
  void writeSupport(const std::filesystem::path &path, llvm::StringRef bytes);
  void end(const RecordedOptions &options, Failures &failures);
  [[nodiscard]] llvm::ArrayRef<MergeOutcome> merges() const { return merges_; }

private:
  /// What a run has made for one file of the output.
  struct Generated {
    std::string name;
    std::string digest;
    /// Empty for a link, and for a copied file that is binary or large.
    std::optional<llvm::StringRef> text;
    std::filesystem::perms permissions;
  };

  [[nodiscard]] std::string relative(const std::string &ported) const;
  /// Calls `write` with the path to write, unless the file is to stay as it is, or is merged.
  void update(const Generated &file,
              llvm::function_ref<void(const std::filesystem::path &, Seen)> write);
  void writeText(const std::string &name, llvm::StringRef text, std::filesystem::perms permissions);
  void copy(const std::string &name, const Entry &entry);
  /// Gives `file` the edit that the file `edited` has over the port with the digest `last`. False
  /// if that still has a conflict, so that nothing is written.
  bool merge(const Generated &file, const std::string &edited, llvm::StringRef last);
  /// Takes the edits of files whose sources have gone to the files that those have become.
  void followRenames(Failures &failures);
  void remove(const std::string &name, Failures &failures);
  void note(MergeOutcome outcome);
  /// On any thread: that folder of the output, and those above it.
  void makeFolders(llvm::StringRef name);
  void makeFoldersFor(const Entry &entry);
  void removeVanished(bool ofSupport, Failures &failures);

  std::filesystem::path root_;
  std::filesystem::path folder_;
  bool force_;
  MergeTool mergeTool_;
  /// A new folder is filled under another name, which spares each file a temporary one.
  bool isNew_;
  std::filesystem::path workplace_;
  std::optional<FolderLock> lock_;
  /// The root, as the manifest names it.
  std::string origin_;
  bool hadOtherOrigins_ = false;
  llvm::StringSet<> planned_;
  std::vector<std::filesystem::path> wholeInputs_;
  std::atomic<bool> keptEdit_ = false;
  /// For a merge: the last ports of all files whose sources have gone, and the names of the edited.
  std::vector<std::string> vanished_;
  std::vector<std::string> orphans_;
  /// Set by begin().
  std::unique_ptr<GeneratedTexts> generated_;
  /// Guards the members below while files are written.
  std::mutex mutex_;
  std::vector<MergeOutcome> merges_;
  /// For a merge: the files that the folder did not have before.
  std::set<std::string> added_;
  Manifest manifest_;
  llvm::StringSet<> folders_;
};

/// Whether the file at `path` must be replaced by one with this digest. `written` is the digest
/// that an earlier run left there, if any. Throws where writing would lose someone's work.
bool needsWriting(const std::filesystem::path &path, llvm::StringRef digest,
                  llvm::StringRef written, std::filesystem::perms permissions, bool force);

} // namespace musaport
