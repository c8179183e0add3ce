#pragma once

#include "base/plan.h"
#include "workspace/recorded_options.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace musaport {

/// What the last run into a folder was asked for. Its paths start at that folder.
struct LastRun {
  RecordedOptions options;
  /// The root of its inputs.
  std::string root;
  /// The inputs of the last run that ported a whole folder.
  std::vector<std::string> inputs;
  /// Whether the folder also has files that were made with other options.
  bool isMixed = false;
  /// What the folder's guards.h was last given. Empty if no file has needed that header.
  std::optional<CardChoice> cards;

  bool operator==(const LastRun &) const = default;
};

/// What earlier runs wrote into an output folder, so that a later one can tell its own files from
/// those that someone has edited. docs/merging.md has the format.
class Manifest {
public:
  Manifest() = default;
  Manifest(Manifest &&) noexcept = default;
  Manifest &operator=(Manifest &&) noexcept = default;

  /// Empty if the folder has none. Throws UserError.
  static Manifest load(const std::filesystem::path &folder);
  /// Leaves the file alone if nothing has changed.
  void save(const std::filesystem::path &folder) const;

  /// The version of musaport that wrote it. Those before 0.3.0 give none, and record no rewrites
  /// or renames.
  [[nodiscard]] const std::string &writer() const { return writer_; }
  /// Empty for a file that no run wrote.
  [[nodiscard]] std::string digestOf(llvm::StringRef relative) const;
  /// The root of the inputs that it came from, as a path from the folder. Empty if unknown.
  [[nodiscard]] std::string originOf(llvm::StringRef relative) const;
  [[nodiscard]] RewriteNames rewritesOf(llvm::StringRef relative) const;
  /// What an edited file whose source has gone was renamed to. Empty if nothing is known.
  [[nodiscard]] std::string successorOf(const std::string &relative) const;
  /// Sorted.
  [[nodiscard]] std::vector<llvm::StringRef> files() const;

  void record(llvm::StringRef relative, llvm::StringRef digest, llvm::StringRef origin);
  void recordRewrites(const std::string &relative, const RewriteNames &rewrites);
  void recordSuccessor(const std::string &relative, const std::string &successor);
  void forget(const std::string &relative);

  /// Empty for a release that kept no record.
  [[nodiscard]] const std::optional<LastRun> &lastRun() const { return lastRun_; }
  /// Also makes this version the writer.
  void recordRun(const LastRun &run);

private:
  struct Record {
    llvm::SmallString<24> digest;
    /// One of origins_, or null.
    const std::string *origin = nullptr;
  };
  using File = llvm::StringMapEntry<Record>;

  [[nodiscard]] std::vector<const File *> sorted() const;
  /// An empty value takes the key out.
  template <typename Value>
  void change(std::map<std::string, Value> &values, const std::string &key, const Value &value);

  std::string writer_;
  llvm::StringMap<Record> records_;
  std::set<std::string> origins_;
  std::map<std::string, RewriteNames> rewrites_;
  std::map<std::string, std::string> successors_;
  std::optional<LastRun> lastRun_;
  bool isAsSaved_ = false;
};

std::string digestOfBytes(llvm::StringRef bytes);
std::string digestOfLink(const std::filesystem::path &target);
/// The digest of whatever is at `path`. Empty if nothing is.
std::string digestAt(const std::filesystem::path &path);
/// The digest of a regular file. Throws UserError.
std::string digestOfFile(const std::filesystem::path &path);

} // namespace musaport
