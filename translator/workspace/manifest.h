#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace musaport {

/// The options that decide a port's code, which `verify` needs in order to make the port again.
struct RecordedOptions {
  bool keepExtensions = false;
  bool lowersPtx = true;
  bool polyfills = false;
  bool isSemantic = false;

  bool operator==(const RecordedOptions &) const = default;
};

/// What earlier runs wrote into an output folder, so that a later one can tell its own files from
/// those that someone has edited. docs/commands.md has the format.
class Manifest {
public:
  Manifest() = default;
  Manifest(Manifest &&) noexcept = default;
  Manifest &operator=(Manifest &&) noexcept = default;

  /// Empty if the folder has none. Throws UserError.
  static Manifest load(const std::filesystem::path &folder);
  /// Leaves the file alone if nothing has changed.
  void save(const std::filesystem::path &folder) const;

  /// Empty for a file that no run wrote.
  [[nodiscard]] std::string digestOf(llvm::StringRef relative) const;
  /// The root of the inputs that it came from, as a path from the folder. Empty if unknown.
  [[nodiscard]] std::string originOf(llvm::StringRef relative) const;
  [[nodiscard]] bool hasOriginBesides(llvm::StringRef origin) const;
  /// Sorted.
  [[nodiscard]] std::vector<llvm::StringRef> files() const;

  void record(llvm::StringRef relative, llvm::StringRef digest, llvm::StringRef origin);
  void forget(llvm::StringRef relative);

  /// Empty if the files were made with different options, or by a release that kept no record.
  [[nodiscard]] const std::optional<RecordedOptions> &options() const { return options_; }
  void recordOptions(const std::optional<RecordedOptions> &options);

private:
  struct Record {
    llvm::SmallString<24> digest;
    /// One of origins_, or null.
    const std::string *origin = nullptr;
  };
  using File = llvm::StringMapEntry<Record>;

  [[nodiscard]] std::vector<const File *> sorted() const;

  llvm::StringMap<Record> records_;
  std::set<std::string> origins_;
  std::optional<RecordedOptions> options_;
  bool isAsSaved_ = false;
};

std::string digestOfBytes(llvm::StringRef bytes);
std::string digestOfLink(const std::filesystem::path &target);
/// Of whatever is at `path`. Empty if nothing is.
std::string digestAt(const std::filesystem::path &path);
/// Of a regular file. Throws UserError.
std::string digestOfFile(const std::filesystem::path &path);

} // namespace musaport
