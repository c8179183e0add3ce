#pragma once

#include "workspace/manifest.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>

namespace musaport {

/// The text that musaport last generated for each file of an output folder, which a merge needs as
/// the common ancestor. All are in one file, since a file for each would double the time of a run.
/// That file gets committed, so the caller keeps private text out of it; see privacy.h.
///
/// A run first appends its texts to a log, each before the file itself is replaced. So after a
/// kill, the next run can tell which files got how far. docs/merging.md has the formats.
class GeneratedTexts {
public:
  /// Brings the manifest up to date with what a killed run has written, and saves it. Throws
  /// UserError.
  GeneratedTexts(std::filesystem::path folder, Manifest &manifest);

  /// These two are about the texts from earlier runs. `find` gives none that is damaged.
  [[nodiscard]] bool has(llvm::StringRef digest) const { return texts_.contains(digest); }
  [[nodiscard]] std::optional<std::string> find(llvm::StringRef digest) const;
  /// The files that the killed run has added to the folder.
  [[nodiscard]] llvm::ArrayRef<std::string> recoveredFiles() const { return recovered_; }

  /// Notes that the port with `digest` is now generated for the file `name`, and that the file is
  /// about to get contents with the digest `written`. `text` is that port, if it is to be kept. On
  /// any thread.
  void add(llvm::StringRef name, llvm::StringRef digest, std::optional<llvm::StringRef> text,
           llvm::StringRef written);
  /// Keeps the texts with these digests, and no others, for their owner and for `readers`. Call it
  /// after saving the manifest. Throws UserError.
  void save(std::vector<std::string> digests, std::filesystem::perms readers);

private:
  /// Where a text lies. Together they may be larger than memory.
  struct Place {
    bool isInLog;
    std::streamoff offset;
    std::size_t size;
  };
  /// What the log says about one file.
  struct Record {
    std::string digest;
    std::string written;
    std::string name;
  };

  /// Adds the texts of the log or of the store to those known, and shows `visit` the log's records.
  /// One that a kill has cut short is left out.
  void load(bool isLog, llvm::function_ref<void(const Record &)> visit = {});

  std::filesystem::path folder_;
  /// By digest.
  llvm::StringMap<Place> texts_;
  std::vector<std::string> recovered_;
  std::mutex mutex_;
  std::optional<llvm::raw_fd_ostream> log_;
  std::error_code logError_;
};

} // namespace musaport
