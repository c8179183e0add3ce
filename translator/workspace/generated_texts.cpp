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
  save(manifest);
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

void GeneratedTexts::add(llvm::StringRef name, llvm::StringRef digest, llvm::StringRef text,
                         llvm::StringRef written) {
  const std::string record = (digest + " " + llvm::Twine(text.size()) + " " + written + " " +
                              llvm::toHex(name) + "\n" + text)
                                 .str();
  const std::scoped_lock lock(mutex_);
  if (logError_)
    return;
  const bool isFirst = !log_;
  if (isFirst)
    log_.emplace((folder_ / logPath).native(), logError_, llvm::sys::fs::CD_CreateNew);
  if (logError_)
    return;
  log_->SetUnbuffered();
  *log_ << (isFirst ? llvm::StringRef(firstLine) : "") << record;
  // The port matters more than a later merge, so the run goes on, and save() reports this.
  logError_ = log_->error();
  log_->clear_error();
}

void GeneratedTexts::save(const Manifest &manifest) {
  log_.reset();
  std::error_code missing;
  const bool hasLog = fs::exists(fs::symlink_status(folder_ / logPath, missing));
  load(/*isLog=*/true);
  std::vector<llvm::StringRef> needed;
  for (const llvm::StringRef file : manifest.files())
    if (const auto found = texts_.find(manifest.digestOf(file)); found != texts_.end())
      needed.push_back(found->first());
  std::ranges::sort(needed);
  needed.erase(llvm::unique(needed), needed.end());
  if (hasLog || needed.size() < texts_.size())
    printFile(folder_ / storePath, [&](llvm::raw_ostream &out) {
      std::ifstream store(folder_ / storePath, std::ios::binary);
      std::ifstream log(folder_ / logPath, std::ios::binary);
      out << firstLine;
      for (const llvm::StringRef digest : needed) {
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
