#pragma once

#include "workspace/manifest.h"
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
  OutputFolder(std::filesystem::path root, std::filesystem::path folder, bool force);

  [[nodiscard]] bool isNew() const { return isNew_; }
  /// The counterpart of a path among the inputs.
  [[nodiscard]] std::filesystem::path placeOf(const std::filesystem::path &ported) const;

  /// Removes the ports of files that have gone.
  void begin(llvm::ArrayRef<const Entry *> entries, Failures &failures);
  /// On any thread.
  void write(const PortedEntry &item);
  void writeSupport(const std::filesystem::path &path, llvm::StringRef bytes);
  void end(const RecordedOptions &options, Failures &failures);

private:
  [[nodiscard]] std::string relative(const std::string &ported) const;
  /// Calls `write` with the path to write, unless the file is to stay as it is.
  void update(const std::string &name, const std::string &digest,
              std::filesystem::perms permissions,
              llvm::function_ref<void(const std::filesystem::path &, Seen)> write);
  /// On any thread: that folder of the output, and those above it.
  void makeFolders(llvm::StringRef name);
  void makeFoldersFor(const Entry &entry);
  void removeVanished(bool ofSupport, Failures &failures);

  std::filesystem::path root_;
  std::filesystem::path folder_;
  bool force_;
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
  /// Guards these two while files are written.
  std::mutex mutex_;
  Manifest manifest_;
  llvm::StringSet<> folders_;
};

/// Whether the file at `path` must be replaced by one with this digest. `written` is the digest
/// that an earlier run left there, if any. Throws where writing would lose someone's work.
bool needsWriting(const std::filesystem::path &path, llvm::StringRef digest,
                  llvm::StringRef written, std::filesystem::perms permissions, bool force);

} // namespace musaport
