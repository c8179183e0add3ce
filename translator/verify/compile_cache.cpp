#include "verify/compile_cache.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/manifest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

namespace fs = std::filesystem;

namespace musaport::verify {
namespace {

constexpr llvm::StringLiteral scratchMark = "<scratch>";
/// Part of each key, so that no release reads another format's files.
constexpr llvm::StringLiteral cacheFormat = "1";

std::string hashOf(llvm::StringRef text) {
  return llvm::toHex(llvm::BLAKE3::hash<20>(llvm::arrayRefFromStringRef(text)));
}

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
  for (const char *name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                           "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
    if (const char *value = std::getenv(name))
      identity += llvm::join_items('\n', name, value, identityOf(value));
  return identity;
}

} // namespace

std::vector<std::string> parseDependencies(const std::string &text) {
  std::vector<std::string> files(1);
  const llvm::StringRef list = llvm::StringRef(text).split(": ").second;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list.substr(i).starts_with("\\ ") || list.substr(i).starts_with("\\#"))
      files.back() += list[++i];
    else if (!llvm::isSpace(list[i]) && list[i] != '\\')
      files.back() += list[i];
    else if (!files.back().empty())
      files.emplace_back();
  }
  llvm::erase(files, "");
  return files;
}

CompileCache::CompileCache(const fs::path &nvcc, const fs::path &scratch)
    : scratch_(scratch), compiler_(identityOfCompiler(nvcc)) {
  llvm::SmallString<128> home;
  std::error_code unwritable;
  if (llvm::sys::path::cache_directory(home) && llvm::compression::zlib::isAvailable()) {
    folder_ = fs::path(home.c_str()) / "musaport/verify";
    fs::create_directories(folder_, unwritable);
  }
}

CompileCache::~CompileCache() {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = std::uint64_t{5} << 30U;
  llvm::pruneCache(folder_.native(), policy);
}

std::string CompileCache::withoutScratch(const std::string &path) const {
  const std::size_t at = path.find(scratch_);
  return at == std::string::npos ? path
                                 : std::string(path).replace(at, scratch_.size(), scratchMark);
}

fs::path CompileCache::fileFor(const Request &request) const {
  std::string key = llvm::join_items('\0', cacheFormat, compiler_, fs::current_path().native());
  for (const std::string &word : request.command)
    key += '\0' + withoutScratch(word);
  // pruneCache() touches only files whose names start so.
  return folder_ / ("llvmcache-" + hashOf(key));
}

/// A new file hides an input if it has the last parts of the input's path, in a folder that is
/// searched: one of the command's, or that of an input from those folders.
std::string CompileCache::stateOf(const Request &request,
                                  const std::vector<std::string> &inputs) const {
  constexpr int mostParts = 4;
  std::set<fs::path> folders(request.folders.begin(), request.folders.end());
  std::set<std::string> tails;
  std::string state;
  for (const std::string &input : inputs) {
    state += withoutScratch(input) + '\0' + digestOfFile(input) + '\0';
    fs::path folder = fs::path(input).lexically_normal();
    fs::path tail;
    for (int part = 0; part < mostParts && folder.has_filename(); ++part) {
      tail = tail.empty() ? folder.filename() : folder.filename() / tail;
      tails.insert(tail);
      folder = folder.parent_path();
    }
    if (llvm::any_of(request.folders, [&](const fs::path &own) { return isWithin(input, own); }))
      folders.insert(fs::path(input).parent_path());
  }
  std::set<std::string> candidates;
  for (const fs::path &folder : folders) {
    std::error_code missing;
    // Only what the folder holds can start a path, which spares most of the lookups.
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, missing)) {
      const std::string name = entry.path().filename();
      for (auto tail = tails.lower_bound(name); tail != tails.end() && tail->starts_with(name);
           ++tail)
        if (isFile(folder / *tail))
          candidates.insert(withoutScratch(folder / *tail));
    }
  }
  return hashOf(state + llvm::join(candidates, "\n"));
}

// A file holds lines with the state, the outcome, the output's size and the inputs, then an empty
// line and the compressed output.
std::optional<CachedResult> CompileCache::find(const Request &request) const try {
  if (folder_.empty() || !isFile(fileFor(request)))
    return std::nullopt;
  const std::string bytes = readFile(fileFor(request));
  const auto [head, packed] = llvm::StringRef(bytes).split("\n\n");
  const auto lines = llvm::to_vector(llvm::split(head, '\n'));
  std::size_t size = 0;
  if (lines.size() < 4 || !llvm::to_integer(lines[2], size))
    return std::nullopt;
  CachedResult result{lines[1] == "succeeded"};
  for (llvm::StringRef input : llvm::drop_begin(lines, 3))
    result.inputs.push_back(input.consume_front(scratchMark) ? scratch_ + input.str()
                                                             : input.str());
  llvm::SmallVector<std::uint8_t, 0> output;
  if (stateOf(request, result.inputs) != lines[0] ||
      llvm::errorToBool(
          llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(packed), output, size)))
    return std::nullopt;
  result.output = llvm::toStringRef(output);
  return result;
} catch (const UserError &) {
  // An input has gone.
  return std::nullopt;
}

void CompileCache::store(const Request &request, const CachedResult &result,
                         fs::file_time_type started) const try {
  if (folder_.empty() || result.inputs.empty())
    return;
  const std::string state = stateOf(request, result.inputs);
  if (llvm::any_of(result.inputs, [&](const std::string &input) {
        std::error_code missing;
        return fs::last_write_time(input, missing) > started;
      }))
    return;
  llvm::SmallVector<std::uint8_t, 0> packed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(result.output), packed,
                                    llvm::compression::zlib::BestSpeedCompression);
  llvm::consumeError(llvm::writeToOutput(fileFor(request).native(), [&](llvm::raw_ostream &out) {
    out << state << '\n'
        << (result.succeeded ? "succeeded" : "failed") << '\n'
        << result.output.size() << '\n';
    for (const std::string &input : result.inputs)
      out << withoutScratch(input) << '\n';
    out << '\n' << llvm::toStringRef(packed);
    return llvm::Error::success();
  }));
} catch (const UserError &) {
  // An input has gone, so the result would never count again.
  return;
}

} // namespace musaport::verify
