#include "toolchain/result_cache.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Part of each key, so that no release reads another format's files.
constexpr llvm::StringLiteral cacheFormat = "2";

} // namespace

std::string identityOf(const fs::path &file) {
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing);
  return llvm::join_items(
      ' ', real.native(), std::to_string(fs::file_size(real, missing)),
      std::to_string(fs::last_write_time(real, missing).time_since_epoch().count()), "\n");
}

ResultCache::ResultCache(const std::string &name, std::string compiler, const fs::path &scratch)
    : scratch_(scratch), compiler_(std::move(compiler)) {
  llvm::SmallString<128> home;
  std::error_code unwritable;
  if (llvm::sys::path::cache_directory(home) && llvm::compression::zlib::isAvailable()) {
    folder_ = fs::path(home.c_str()) / "musaport" / name;
    fs::create_directories(folder_, unwritable);
    // It holds the code of the user's sources, which may be private.
    fs::permissions(folder_, fs::perms::owner_all, unwritable);
    if (unwritable)
      folder_.clear();
  }
}

ResultCache::~ResultCache() {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = std::uint64_t{5} << 30U;
  if (!folder_.empty())
    llvm::pruneCache(folder_.native(), policy);
}

std::string ResultCache::keyFor(const std::vector<std::string> &parts) const {
  llvm::BLAKE3 hash;
  hash.update(llvm::join_items('\0', cacheFormat, compiler_));
  for (const std::string &part : parts) {
    for (const llvm::StringRef piece : llvm::split(part, scratch_)) {
      hash.update(std::to_string(piece.size()) + ':');
      hash.update(piece);
    }
    hash.update(";");
  }
  // pruneCache() touches only files whose names start so.
  return "llvmcache-" + llvm::toHex(hash.final<20>());
}

// A file holds a line with the outcome and one with the output's size, then the compressed output.
std::optional<CachedResult> ResultCache::find(const std::string &key) const try {
  if (folder_.empty() || !isFile(folder_ / key))
    return std::nullopt;
  const std::string bytes = readFile(folder_ / key);
  const auto [outcome, rest] = llvm::StringRef(bytes).split('\n');
  const auto [sizeText, packed] = rest.split('\n');
  llvm::SmallVector<std::uint8_t, 0> output;
  if (std::size_t size = 0;
      !llvm::to_integer(sizeText, size) || llvm::errorToBool(llvm::compression::zlib::decompress(
                                               llvm::arrayRefFromStringRef(packed), output, size)))
    return std::nullopt;
  return CachedResult{outcome == "succeeded", llvm::toStringRef(output).str()};
} catch (const UserError &) {
  // Another run has pruned it.
  return std::nullopt;
}

void ResultCache::store(const std::string &key, const CachedResult &result) const {
  if (folder_.empty())
    return;
  llvm::SmallVector<std::uint8_t, 0> packed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(result.output), packed,
                                    llvm::compression::zlib::BestSpeedCompression);
  llvm::consumeError(llvm::writeToOutput((folder_ / key).native(), [&](llvm::raw_ostream &out) {
    out << (result.succeeded ? "succeeded" : "failed") << '\n'
        << result.output.size() << '\n'
        << llvm::toStringRef(packed);
    return llvm::Error::success();
  }));
}

} // namespace musaport
