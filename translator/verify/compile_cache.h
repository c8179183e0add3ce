#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace musaport::verify {

/// What a compilation gave.
struct CachedResult {
  bool succeeded = false;
  /// The output file, or else the compiler's messages.
  std::string output;
};

/// Keeps results from one run of `verify` to the next, under the compiler, its command, and the
/// text that the preprocessor has made for it. Only the preprocessor knows which files matter, so
/// it runs every time. Any thread and several processes may use the cache. What cannot be read or
/// written is just not cached.
class CompileCache {
public:
  /// `scratch` is this run's temporary folder, which has another name in the next.
  CompileCache(const std::filesystem::path &nvcc, const std::filesystem::path &scratch);
  CompileCache(const CompileCache &) = delete;
  CompileCache &operator=(const CompileCache &) = delete;
  /// Removes what has not been used for a month, and the oldest beyond the size limit.
  ~CompileCache();

  /// `parts` are the command without the names of its outputs, and the text of each pass.
  [[nodiscard]] std::string keyFor(const std::vector<std::string> &parts) const;
  [[nodiscard]] std::optional<CachedResult> find(const std::string &key) const;
  void store(const std::string &key, const CachedResult &result) const;

private:
  std::filesystem::path folder_;
  std::string scratch_;
  std::string compiler_;
};

} // namespace musaport::verify
