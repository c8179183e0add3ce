#pragma once

#include "workspace/manifest.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <mutex>

namespace musaport {

/// The text that musaport last generated for each file of an output folder, which a merge needs as
/// the common ancestor. All are in one file, since a file for each would double the time of a run.
///
/// A run first appends its texts to a log, each before the file itself is replaced. So after a
/// kill, the next run can tell which files got how far. docs/merging.md has the formats.
class GeneratedTexts {
public:
  /// Brings the manifest up to date with what a killed run has written, and saves it. Throws
  /// UserError.
  GeneratedTexts(std::filesystem::path folder, Manifest &manifest);

  /// Of the texts from earlier runs, the one with this digest.
  [[nodiscard]] std::optional<llvm::StringRef> find(llvm::StringRef digest) const;
  /// The files that the killed run has added to the folder.
  [[nodiscard]] llvm::ArrayRef<std::string> recoveredFiles() const { return recovered_; }

  /// Notes that `text`, which has `digest`, is now generated for the file `name`, and that the file
  /// is about to get contents with the digest `written`. On any thread.
  void add(llvm::StringRef name, llvm::StringRef digest, llvm::StringRef text,
           llvm::StringRef written);
  /// Keeps the texts of the manifest's files, and no others. Call it after saving the manifest.
  /// Throws UserError.
  void save(const Manifest &manifest);

private:
  /// What the log says about one file.
  struct Record {
    llvm::StringRef digest;
    llvm::StringRef written;
    std::string name;
  };

  /// Adds its texts to those known. A record that a kill has cut short is left out.
  std::vector<Record> load(const std::filesystem::path &path);

  std::filesystem::path folder_;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers_;
  /// By digest.
  std::map<llvm::StringRef, llvm::StringRef> texts_;
  std::vector<std::string> recovered_;
  std::mutex mutex_;
  std::optional<llvm::raw_fd_ostream> log_;
  std::error_code logError_;
};

} // namespace musaport
