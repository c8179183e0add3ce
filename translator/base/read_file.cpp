#include "base/read_file.h"

#include "base/limits.h"
#include "base/user_error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Reads, and never maps: a file that shrinks under a mapping kills the process.
class Reader {
public:
  explicit Reader(const char *path) : path_(path), descriptor_(::open(path, O_RDONLY | O_CLOEXEC)) {
    check(descriptor_);
  }
  Reader(const Reader &) = delete;
  Reader &operator=(const Reader &) = delete;
  ~Reader() { ::close(descriptor_); }

  /// 0 for a pipe.
  [[nodiscard]] std::size_t size() const {
    struct stat status{};
    check(::fstat(descriptor_, &status));
    return static_cast<std::size_t>(status.st_size);
  }

  std::size_t read(char *buffer, std::size_t room) const {
    const ssize_t count = ::read(descriptor_, buffer, room);
    check(count);
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] std::string readAll(std::size_t expected) const {
    constexpr std::size_t step = 65536;
    std::string bytes(expected + 1, '\0');
    std::size_t done = 0;
    while (const std::size_t count = read(bytes.data() + done, bytes.size() - done)) {
      done += count;
      if (done == expected)
        break;
      if (done == bytes.size())
        bytes.resize((2 * done) + step);
    }
    bytes.resize(done);
    return bytes;
  }

private:
  void check(ssize_t result) const {
    if (result < 0)
      throw UserError(path_, "cannot read: " + std::generic_category().message(errno));
  }

  const char *path_;
  int descriptor_;
};

} // namespace

bool isFile(const fs::path &path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

std::string readFile(const fs::path &path) {
  const Reader reader(path.c_str());
  return reader.readAll(reader.size());
}

void forEachChunk(const fs::path &path, llvm::function_ref<void(llvm::StringRef)> visit) {
  constexpr std::size_t chunkSize = std::size_t{1} << 17U;
  const Reader reader(path.c_str());
  const auto buffer = std::make_unique_for_overwrite<std::array<char, chunkSize>>();
  while (const std::size_t count = reader.read(buffer->data(), chunkSize))
    visit({buffer->data(), count});
}

std::string readTextFile(const fs::path &path) {
  const SourceText source(readFile(path));
  if (source.isBinary())
    throw UserError(path, "is not a text file; if it is UTF-16, save it with a byte-order mark");
  std::string text;
  char previous = 0;
  for (const char c : source.utf8({0, source.size()})) {
    if (c != '\n' || previous != '\r')
      text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

SourceText readSource(const Entry &entry) {
  if (entry.text != nullptr)
    return SourceText(*entry.text);
  const std::string path = entry.onDisk();
  const Reader reader(path.c_str());
  const std::size_t size = reader.size();
  if (size > largestFile)
    throw LimitError("is larger than " + std::to_string(largestFile >> 20U) + " MiB");
  SourceText source(reader.readAll(size));
  for (std::size_t line = 1; size > longestLine && line <= source.lineCount(); ++line)
    if (source.line(line).size() > longestLine)
      throw LimitError("its line " + std::to_string(line) + " is longer than " +
                       std::to_string(longestLine >> 20U) + " MiB");
  return source;
}

bool isAliasHeader(const fs::path &path) {
  std::string start(aliasBanner.size(), '\0');
  return isFile(path) && Reader(path.c_str()).read(start.data(), start.size()) > 0 &&
         start == aliasBanner;
}

} // namespace musaport
