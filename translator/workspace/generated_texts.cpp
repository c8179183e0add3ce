#include "workspace/generated_texts.h"

#include "base/user_error.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr const char *storePath = ".musaport/generated";
constexpr const char *logPath = ".musaport/generated.log";
/// The NUL makes Git and grep take the file for binary, and so leave its line ends alone.
constexpr auto firstLine = llvm::StringLiteral::withInnerNUL("musaport generated 1\0\n");

std::string readAt(std::ifstream &file, std::streamoff offset, std::size_t size) {
  std::string text(size, '\0');
  file.seekg(offset).read(text.data(), static_cast<std::streamsize>(size));
  return text;
}

} // namespace

GeneratedTexts::GeneratedTexts(fs::path folder, Manifest &manifest) : folder_(std::move(folder)) {
  load(/*isLog=*/false);
  if (std::error_code missing; !fs::exists(fs::symlink_status(folder_ / logPath, missing)))
    return;
  load(/*isLog=*/true, [&](const Record &record) {
    const fs::path path = folder_ / record.name;
    if (!liesWithin(path, folder_) || digestAt(path) != record.written)
      return;
    if (manifest.digestOf(record.name).empty())
      recovered_.push_back(record.name);
    manifest.record(record.name, record.digest, manifest.originOf(record.name));
  });
  manifest.save(folder_);
  std::vector<std::string> digests;
  for (const llvm::StringRef file : manifest.files())
    digests.push_back(manifest.digestOf(file));
  save(std::move(digests), fs::perms::none);
  texts_.clear();
  load(/*isLog=*/false);
}

void GeneratedTexts::load(bool isLog, llvm::function_ref<void(const Record &)> visit) {
  const fs::path path = folder_ / (isLog ? logPath : storePath);
  std::error_code missing;
  const std::uintmax_t length = fs::file_size(path, missing);
  if (missing)
    return;
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw UserError(path, "cannot read it");
  if (!firstLine.starts_with(readAt(file, 0, std::min<std::size_t>(length, firstLine.size()))))
    throw UserError(path, "is not of format 1. Without it, only files that are edited and have "
                          "changed upstream cannot be merged; delete it to go on");
  for (std::string line; std::getline(file, line) && !file.eof();) {
    llvm::SmallVector<llvm::StringRef, 4> fields(llvm::split(line, ' '));
    fields.resize(4);
    Record record{fields[0].str(), fields[2].str()};
    Place place{isLog, file.tellg()};
    if (fields[1].getAsInteger(10, place.size) ||
        place.size > length - static_cast<std::uintmax_t>(place.offset) ||
        !llvm::tryGetFromHex(fields[3], record.name))
      return;
    // A record of the log may come without its text.
    if (place.size > 0 || record.digest == digestOfBytes(""))
      texts_[record.digest] = place;
    file.seekg(static_cast<std::streamoff>(place.size), std::ios::cur);
    if (visit)
      visit(record);
  }
}

std::optional<std::string> GeneratedTexts::find(llvm::StringRef digest) const {
  const auto found = texts_.find(digest);
  if (found == texts_.end())
    return std::nullopt;
  std::ifstream store(folder_ / storePath, std::ios::binary);
  std::string text = readAt(store, found->second.offset, found->second.size);
  return digestOfBytes(text) == digest ? std::optional(std::move(text)) : std::nullopt;
}

void GeneratedTexts::add(llvm::StringRef name, llvm::StringRef digest,
                         std::optional<llvm::StringRef> text, llvm::StringRef written) {
  const std::string record = (digest + " " + llvm::Twine(text.value_or("").size()) + " " + written +
                              " " + llvm::toHex(name) + "\n" + text.value_or(""))
                                 .str();
  const std::scoped_lock lock(mutex_);
  if (logError_)
    return;
  const bool isFirst = !log_;
  if (int descriptor = -1; isFirst) {
    using namespace llvm::sys::fs;
    logError_ = openFileForWrite((folder_ / logPath).native(), descriptor, CD_CreateNew, OF_None,
                                 owner_read | owner_write);
    if (logError_)
      return;
    log_.emplace(descriptor, /*shouldClose=*/true);
  }
  log_->SetUnbuffered();
  *log_ << (isFirst ? llvm::StringRef(firstLine) : "") << record;
  // The port matters more than a later merge, so the run goes on, and save() reports this.
  logError_ = log_->error();
  log_->clear_error();
}

void GeneratedTexts::save(std::vector<std::string> digests, fs::perms readers) {
  log_.reset();
  std::error_code missing;
  const bool hasLog = fs::exists(fs::symlink_status(folder_ / logPath, missing));
  load(/*isLog=*/true);
  std::erase_if(digests, [&](const std::string &digest) { return !texts_.contains(digest); });
  std::ranges::sort(digests);
  digests.erase(llvm::unique(digests), digests.end());
  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write | readers;
  const fs::file_status present = fs::status(folder_ / storePath, missing);
  // Its size also tells of text that no record leads to, as after damage.
  std::uintmax_t size = firstLine.size();
  for (const std::string &digest : digests)
    size +=
        digest.size() + std::to_string(texts_.at(digest).size).size() + 2 + texts_.at(digest).size;
  if (hasLog || (fs::exists(present) && (fs::file_size(folder_ / storePath, missing) != size ||
                                         present.permissions() != permissions)))
    printFile(folder_ / storePath, permissions, [&](llvm::raw_ostream &out) {
      std::ifstream store(folder_ / storePath, std::ios::binary);
      std::ifstream log(folder_ / logPath, std::ios::binary);
      out << firstLine;
      for (const llvm::StringRef digest : digests) {
        const Place &place = texts_.at(digest);
        out << digest << ' ' << place.size << '\n'
            << readAt(place.isInLog ? log : store, place.offset, place.size);
      }
    });
  fs::remove(folder_ / logPath, missing);
  if (logError_)
    throw UserError(folder_ / logPath, "cannot write: " + logError_.message());
}

} // namespace musaport
