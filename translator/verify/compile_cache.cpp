#include "verify/compile_cache.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = std::filesystem;

namespace musaport::verify {
namespace {

/// Part of each key, so that no release reads another format's files.
constexpr llvm::StringLiteral cacheFormat = "2";

/// A program is too large to read on every run, so its place, size and time stand for it.
std::string identityOf(const fs::path &program) {
  std::error_code missing;
  const fs::path real = fs::canonical(program, missing);
  return llvm::join_items(
      ' ', real.native(), std::to_string(fs::file_size(real, missing)),
      std::to_string(fs::last_write_time(real, missing).time_since_epoch().count()), "\n");
}

/// nvcc drives other programs, and reads more flags from the environment.
std::string identityOfCompiler(const fs::path &nvcc) {
  const fs::path folder = fs::canonical(nvcc).parent_path();
  std::string identity = identityOf(nvcc);
  for (const char *part : {"nvcc.profile", "cudafe++", "ptxas", "../nvvm/bin/cicc"})
    identity += identityOf(folder / part);
  for (const char *name : {"gcc", "g++"})
    if (const auto program = llvm::sys::findProgramByName(name))
      identity += identityOf(*program);
  for (const char *name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"})
    if (const char *value = std::getenv(name))
      identity += llvm::join_items('\n', name, value, identityOf(value));
  return identity;
}

} // namespace

CompileCache::CompileCache(const fs::path &nvcc, const fs::path &scratch)
    : scratch_(scratch), compiler_(identityOfCompiler(nvcc)) {
  llvm::SmallString<128> home;
  std::error_code unwritable;
  if (llvm::sys::path::cache_directory(home) && llvm::compression::zlib::isAvailable()) {
    folder_ = fs::path(home.c_str()) / "musaport/verify";
    fs::create_directories(folder_, unwritable);
    // It holds the code of the user's sources, which may be private.
    fs::permissions(folder_, fs::perms::owner_all, unwritable);
  }
}

CompileCache::~CompileCache() {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = std::uint64_t{5} << 30U;
  llvm::pruneCache(folder_.native(), policy);
}

std::string CompileCache::keyFor(const std::vector<std::string> &parts) const {
  llvm::BLAKE3 hash;
  hash.update(llvm::join_items('\0', cacheFormat, compiler_, fs::current_path().native()));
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
std::optional<CachedResult> CompileCache::find(const std::string &key) const try {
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

void CompileCache::store(const std::string &key, const CachedResult &result) const {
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

} // namespace musaport::verify
