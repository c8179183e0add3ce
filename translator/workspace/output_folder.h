#pragma once

#include "workspace/generated_texts.h"
#include "workspace/lookalikes.h"
#include "workspace/output.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringSet.h"

#include <mutex>

namespace musaport {

/// A folder that mirrors the inputs below `root`, and keeps its owner's edits. Everything throws
/// UserError.
class OutputFolder {
public:
  OutputFolder(std::filesystem::path root, std::filesystem::path folder,
               const CopyOptions &options);

  [[nodiscard]] bool isNew() const { return isNew_; }
  /// The counterpart of a path among the inputs.
  [[nodiscard]] std::filesystem::path placeOf(const std::filesystem::path &ported) const;

  /// Removes the ports of files that have gone.
  void begin(llvm::ArrayRef<const Entry *> entries, Failures &failures);
  /// On any thread.
  void write(const PortedEntry &item);
  std::set<std::filesystem::path>
  otherSupportHeaders(const std::set<std::filesystem::path> &needed);
  void writeSupport(const std::filesystem::path &path, llvm::StringRef bytes);
  void end(Failures &failures);
  [[nodiscard]] llvm::ArrayRef<MergeOutcome> merges() const { return merges_; }
  [[nodiscard]] llvm::ArrayRef<std::string> warnings() const { return warnings_; }

private:
  /// What a run has made for one file of the output.
  struct Generated {
    std::string name;
    std::string digest;
    /// Empty for a link, and for a copied file that is binary or large.
    std::optional<llvm::StringRef> text;
    std::filesystem::perms permissions;
    RewriteNames rewrites;
  };
  /// How many files came from other inputs that still exist, and how many of them this run ports.
  struct Share {
    std::size_t taken = 0;
    std::size_t total = 0;
  };

  // output_folder.cpp
  [[nodiscard]] std::string relative(const std::string &ported) const;
  /// Calls `write` with the path to write, unless the file is to stay as it is, or is merged.
  void update(const Generated &file,
              llvm::function_ref<void(const std::filesystem::path &, Seen)> write);
  void writeText(const std::string &name, llvm::StringRef text, std::filesystem::perms permissions,
                 const RewriteNames &rewrites = {});
  void copy(const std::string &name, const Entry &entry);
  /// On any thread: that folder of the output, and those above it.
  void makeFolders(llvm::StringRef name);
  void makeFoldersFor(const Entry &entry);
  void recordRun(const Failures &failures);

  // output_folder_texts.cpp
  void findWithheld(llvm::ArrayRef<const Entry *> entries);
  /// Tells the log that `file` is about to get contents with the digest `written`.
  void logText(const Generated &file, llvm::StringRef written);
  void saveTexts();

  // output_folder_vanished.cpp
  static bool isSupport(llvm::StringRef name);
  /// Whether this run covers the place of a file, and has no source for it.
  [[nodiscard]] bool lacksSource(llvm::StringRef name) const;
  void countOtherOrigins();
  /// Makes this run's the files of each origin that it is a later release of.
  void adoptEarlierReleases();
  void countRenamesOfOtherOrigins(const Lookalikes &addedTexts);
  void removeVanished(bool ofSupport, Failures &failures);
  void remove(const std::string &name, Failures &failures);
  void findSuccessors(Failures &failures);
  void settleOrphans(Failures &failures);

  // output_folder_merging.cpp
  /// Gives `file` the edit that the file `edited` has over the port with the digest `last`. False
  /// if that still has a conflict, so that nothing is written.
  bool merge(const Generated &file, const std::string &edited, llvm::StringRef last);
  void note(MergeOutcome outcome);

  std::filesystem::path root_;
  std::filesystem::path folder_;
  const CopyOptions &options_;
  /// A new folder is filled under another name, which spares each file a temporary one.
  bool isNew_;
  std::filesystem::path workplace_;
  std::optional<FolderLock> lock_;
  /// The root, as the manifest names it.
  std::string origin_;
  std::map<std::string, Share> otherOrigins_;
  llvm::StringSet<> planned_;
  /// What the user named, as the manifest names it.
  std::vector<std::string> inputs_;
  /// The folders that this run ports whole.
  std::vector<std::filesystem::path> wholeInputs_;
  /// The digests of the last ports of all files whose sources have gone, and the edited ones.
  std::map<std::string, std::string> vanished_;
  std::set<std::string> orphans_;
  /// The files whose text is not kept, and those of them that had it kept, by its digest.
  llvm::StringSet<> withheld_;
  std::multimap<std::string, std::string> exposed_;
  std::vector<std::string> warnings_;
  /// What this run has written into guards.h.
  std::optional<CardChoice> cards_;
  /// Set by begin().
  std::unique_ptr<GeneratedTexts> generated_;
  /// Guards the members below while files are written.
  std::mutex mutex_;
  std::vector<MergeOutcome> merges_;
  /// The text files that an existing folder did not have before.
  std::set<std::string> added_;
  Manifest manifest_;
  llvm::StringSet<> folders_;
};

/// Whether the file at `path` must be replaced by one with this digest. `written` is the digest
/// that an earlier run left there, if any. Throws where writing would lose someone's work.
bool needsWriting(const std::filesystem::path &path, llvm::StringRef digest,
                  llvm::StringRef written, std::filesystem::perms permissions, bool force);

} // namespace musaport
