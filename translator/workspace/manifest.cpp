#include "workspace/manifest.h"

#include "base/json_file.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr std::int64_t formatVersion = 1;
constexpr const char *manifestPath = ".musaport/manifest.json";

} // namespace

Manifest Manifest::load(const fs::path &folder) {
  const fs::path path = folder / manifestPath;
  Manifest manifest;
  if (std::error_code missing; !fs::is_regular_file(path, missing))
    return manifest;
  const std::string remedy = "; delete it and use --force to overwrite the folder's files";
  llvm::json::Value json = nullptr;
  try {
    json = parseJsonObject(readTextFile(path), path);
  } catch (const UserError &error) {
    throw UserError(error.what() + remedy);
  }
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(json, root);
  std::int64_t version = 0;
  std::map<std::string, std::string> digests;
  std::map<std::string, std::string> origins;
  std::map<std::string, std::vector<std::string>> rewrites;
  std::map<std::string, std::string> renames;
  std::optional<RecordedOptions> options;
  LastRun run;
  if (!fields || !fields.map("schema", version) || version != formatVersion ||
      !fields.mapOptional("version", manifest.writer_) || !fields.map("options", options) ||
      !fields.mapOptional("root", run.root) || !fields.mapOptional("inputs", run.inputs) ||
      !fields.mapOptional("mixed", run.isMixed) || !fields.map("files", digests) ||
      !fields.mapOptional("origins", origins) || !fields.mapOptional("rewrites", rewrites) ||
      !fields.mapOptional("renames", renames) || !fields.map("cards", run.cards))
    throw UserError(path, "is not a manifest of schema 1" + remedy);
  for (const auto &[key, digest] : digests)
    manifest.record(fromJsonText(key), digest, fromJsonText(origins[key]));
  for (const auto &[key, names] : rewrites)
    manifest.recordRewrites(fromJsonText(key), {names.begin(), names.end()});
  for (const auto &[key, successor] : renames)
    manifest.recordSuccessor(fromJsonText(key), fromJsonText(successor));
  llvm::transform(run.inputs, run.inputs.begin(), fromJsonText);
  if (options)
    manifest.lastRun_ = {*options, fromJsonText(run.root), run.inputs, run.isMixed, run.cards};
  manifest.isAsSaved_ = true;
  return manifest;
}

void Manifest::save(const fs::path &folder) const {
  if (isAsSaved_)
    return;
  const std::vector<const File *> all = sorted();
  printFile(folder / manifestPath, ordinaryFilePermissions, [&](llvm::raw_ostream &stream) {
    llvm::json::OStream json(stream, /*IndentSize=*/1);
    json.object([&] {
      json.attribute("schema", formatVersion);
      if (!writer_.empty())
        json.attribute("version", writer_);
      if (lastRun_) {
        json.attribute("options", lastRun_->options);
        if (lastRun_->cards)
          json.attribute("cards", *lastRun_->cards);
        json.attribute("mixed", lastRun_->isMixed);
        json.attribute("root", toJsonText(lastRun_->root));
        json.attribute("inputs", llvm::json::Array(llvm::map_range(lastRun_->inputs, toJsonText)));
      }
      json.attributeObject("files", [&] {
        for (const File *file : all)
          json.attribute(toJsonText(file->first()), file->second.digest.str());
      });
      json.attributeObject("origins", [&] {
        for (const File *file : all)
          if (file->second.origin != nullptr)
            json.attribute(toJsonText(file->first()), toJsonText(*file->second.origin));
      });
      json.attributeObject("rewrites", [&] {
        for (const auto &[name, names] : rewrites_)
          json.attribute(toJsonText(name), llvm::json::Array(names));
      });
      json.attributeObject("renames", [&] {
        for (const auto &[name, successor] : successors_)
          json.attribute(toJsonText(name), toJsonText(successor));
      });
    });
    stream << '\n';
  });
}

std::string Manifest::digestOf(llvm::StringRef relative) const {
  return records_.lookup(relative).digest.str().str();
}

std::string Manifest::originOf(llvm::StringRef relative) const {
  const std::string *origin = records_.lookup(relative).origin;
  return origin != nullptr ? *origin : "";
}

RewriteNames Manifest::rewritesOf(llvm::StringRef relative) const {
  const auto found = rewrites_.find(relative.str());
  return found != rewrites_.end() ? found->second : RewriteNames();
}

std::string Manifest::successorOf(const std::string &relative) const {
  const auto found = successors_.find(relative);
  return found != successors_.end() ? found->second : "";
}

std::vector<const Manifest::File *> Manifest::sorted() const {
  std::vector<const File *> all;
  all.reserve(records_.size());
  llvm::append_range(all, llvm::make_pointer_range(records_));
  std::ranges::sort(all, {}, &File::getKey);
  return all;
}

std::vector<llvm::StringRef> Manifest::files() const {
  std::vector<llvm::StringRef> names;
  llvm::transform(sorted(), std::back_inserter(names), std::mem_fn(&File::getKey));
  return names;
}

void Manifest::record(llvm::StringRef relative, llvm::StringRef digest, llvm::StringRef origin) {
  const std::string *known = origin.empty() ? nullptr : &*origins_.insert(origin.str()).first;
  Record &record = records_[relative];
  isAsSaved_ = isAsSaved_ && record.digest == digest && record.origin == known;
  record = {digest, known};
}

template <typename Value>
void Manifest::change(std::map<std::string, Value> &values, const std::string &key,
                      const Value &value) {
  const bool hasChanged =
      value.empty() ? values.erase(key) > 0 : std::exchange(values[key], value) != value;
  isAsSaved_ = isAsSaved_ && !hasChanged;
}

void Manifest::recordRewrites(const std::string &relative, const RewriteNames &rewrites) {
  change(rewrites_, relative, rewrites);
}

void Manifest::recordSuccessor(const std::string &relative, const std::string &successor) {
  change(successors_, relative, successor);
}

void Manifest::recordRun(const LastRun &run) {
  isAsSaved_ = isAsSaved_ && lastRun_ == run && writer_ == MUSAPORT_VERSION;
  lastRun_ = run;
  writer_ = MUSAPORT_VERSION;
}

void Manifest::forget(const std::string &relative) {
  if (records_.erase(relative))
    isAsSaved_ = false;
  recordRewrites(relative, {});
  recordSuccessor(relative, "");
}

std::string digestAt(const fs::path &path) {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(path, missing);
  if (fs::is_symlink(status))
    return digestOfLink(fs::read_symlink(path));
  if (fs::is_regular_file(status))
    return digestOfFile(path);
  return missing ? "" : "neither file nor link";
}

std::string digestOfBytes(llvm::StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true, /*Width=*/16);
}

std::string digestOfLink(const fs::path &target) {
  return "link:" + digestOfBytes(target.native());
}

std::string digestOfFile(const fs::path &path) {
  // Mapped, because data files can be larger than memory.
  const auto buffer = llvm::MemoryBuffer::getFile(path.native(), /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false);
  if (!buffer)
    throw UserError(path, "cannot read: " + buffer.getError().message());
  return digestOfBytes((*buffer)->getBuffer());
}

} // namespace musaport
