#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace musaport::verify {

/// What a compilation gave, and the files that it read.
struct CachedResult {
  bool succeeded = false;
  /// The output file, or else the compiler's messages.
  std::string output;
  std::vector<std::string> inputs;
};

/// Keeps results from one run of `verify` to the next. A result counts while the compiler, the
/// command and the contents of every input are the same, and no new file can hide an input. Any
/// thread and several processes may use it. What cannot be read or written is just not cached.
class CompileCache {
public:
  /// `scratch` is this run's temporary folder, which has another name in the next.
  CompileCache(const std::filesystem::path &nvcc, const std::filesystem::path &scratch);
  CompileCache(const CompileCache &) = delete;
  CompileCache &operator=(const CompileCache &) = delete;
  /// Removes what has not been used for a month, and the oldest beyond the size limit.
  ~CompileCache();

  struct Request {
    /// Without the names of its outputs.
    std::vector<std::string> command;
    /// Where it looks for headers, apart from the system's folders.
    std::vector<std::filesystem::path> folders;
  };

  [[nodiscard]] std::optional<CachedResult> find(const Request &request) const;
  /// Does nothing if an input has changed since the compilation `started`.
  void store(const Request &request, const CachedResult &result,
             std::filesystem::file_time_type started) const;

private:
  [[nodiscard]] std::filesystem::path fileFor(const Request &request) const;
  [[nodiscard]] std::string stateOf(const Request &request,
                                    const std::vector<std::string> &inputs) const;
  [[nodiscard]] std::string withoutScratch(const std::string &path) const;

  std::filesystem::path folder_;
  std::string scratch_;
  std::string compiler_;
};

/// The prerequisites of the one rule that a compiler's -MD writes.
std::vector<std::string> parseDependencies(const std::string &text);

} // namespace musaport::verify
