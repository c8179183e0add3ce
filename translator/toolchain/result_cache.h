#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace musaport {

/// What a run of a compiler gave.
struct CachedResult {
  bool succeeded = false;
  /// Its output, or else its messages.
  std::string output;
};

/// Keeps a compiler's results from one run of musaport to the next, in the user's cache folder. Any
/// thread and several processes may use it. What cannot be read or written is just not cached.
class ResultCache {
public:
  /// `name` is that of its folder. `compiler` tells one build of the compiler from another.
  /// `scratch` is this run's temporary folder, which has another name in the next.
  ResultCache(const std::string &name, std::string compiler, const std::filesystem::path &scratch);
  ResultCache(const ResultCache &) = delete;
  ResultCache &operator=(const ResultCache &) = delete;
  /// Removes what has not been used for a month, and the oldest beyond the size limit.
  ~ResultCache();

  /// `parts` are all that decides the result, beside the compiler.
  [[nodiscard]] std::string keyFor(const std::vector<std::string> &parts) const;
  [[nodiscard]] std::optional<CachedResult> find(const std::string &key) const;
  void store(const std::string &key, const CachedResult &result) const;
  /// Where the compiler may keep files of its own, whose names start with a key.
  [[nodiscard]] const std::filesystem::path &folder() const { return folder_; }

private:
  std::filesystem::path folder_;
  std::string scratch_;
  std::string compiler_;
};

/// A file's place, size and time, which stand for one that is too large to read on every run.
std::string identityOf(const std::filesystem::path &file);

} // namespace musaport
