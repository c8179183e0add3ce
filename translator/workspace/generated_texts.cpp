#include "workspace/generated_texts.h"

#include "base/user_error.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr const char *storePath = ".musaport/generated";
constexpr const char *logPath = ".musaport/generated.log";
/// The NUL makes Git and grep take the file for binary, and so leave its line ends alone.
constexpr auto firstLine = llvm::StringLiteral::withInnerNUL("musaport generated 1\0\n");

} // namespace

GeneratedTexts::GeneratedTexts(fs::path folder, Manifest &manifest) : folder_(std::move(folder)) {
  load(folder_ / storePath);
  if (std::error_code missing; !fs::exists(fs::symlink_status(folder_ / logPath, missing)))
    return;
  for (const Record &record : load(folder_ / logPath)) {
    const fs::path path = folder_ / record.name;
    if (!liesWithin(path, folder_) || digestAt(path) != record.written)
      continue;
    if (manifest.digestOf(record.name).empty())
      recovered_.push_back(record.name);
    manifest.record(record.name, record.digest, manifest.originOf(record.name));
  }
  manifest.save(folder_);
  save(manifest);
}

std::vector<GeneratedTexts::Record> GeneratedTexts::load(const fs::path &path) {
  if (std::error_code missing; !fs::is_regular_file(path, missing))
    return {};
  auto buffer = llvm::MemoryBuffer::getFile(path.native(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!buffer)
    throw UserError(path, "cannot read: " + buffer.getError().message());
  llvm::StringRef rest = buffers_.emplace_back(std::move(*buffer))->getBuffer();
  if (!rest.consume_front(firstLine) && !firstLine.starts_with(rest))
    throw UserError(path, "is not of format 1. Without it, only files that are edited and have "
                          "changed upstream cannot be merged; delete it to go on");
  std::vector<Record> records;
  for (std::size_t end = 0; (end = rest.find('\n')) != llvm::StringRef::npos;) {
    llvm::SmallVector<llvm::StringRef, 4> fields(llvm::split(rest.take_front(end), ' '));
    fields.resize(4);
    rest = rest.drop_front(end + 1);
    Record record{.digest = fields[0], .written = fields[2]};
    std::size_t size = 0;
    if (fields[1].getAsInteger(10, size) || size > rest.size() ||
        !llvm::tryGetFromHex(fields[3], record.name))
      break;
    texts_[record.digest] = rest.take_front(size);
    rest = rest.drop_front(size);
    if (!record.name.empty())
      records.push_back(std::move(record));
  }
  return records;
}

std::optional<llvm::StringRef> GeneratedTexts::find(llvm::StringRef digest) const {
  const auto found = texts_.find(digest);
  if (found == texts_.end() || digestOfBytes(found->second) != digest)
    return std::nullopt;
  return found->second;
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
  load(folder_ / logPath);
  llvm::StringSet<> needed;
  for (const llvm::StringRef file : manifest.files())
    needed.insert(manifest.digestOf(file));
  const std::size_t dropped =
      std::erase_if(texts_, [&](const auto &text) { return !needed.contains(text.first); });
  if (hasLog || dropped > 0)
    printFile(folder_ / storePath, [&](llvm::raw_ostream &out) {
      out << firstLine;
      for (const auto &[digest, text] : texts_)
        out << digest << ' ' << text.size() << '\n' << text;
    });
  fs::remove(folder_ / logPath, missing);
  if (logError_)
    throw UserError(folder_ / logPath, "cannot write: " + logError_.message());
}

} // namespace musaport
