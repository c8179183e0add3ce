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

/// JSON holds only UTF-8. No relative path starts with a slash, so one marks a hex spelling.
std::string keyFor(llvm::StringRef relative) {
  return llvm::json::isUTF8(relative) ? relative.str() : "/" + llvm::toHex(relative);
}

std::string pathFor(llvm::StringRef key) {
  std::string bytes;
  return key.starts_with("/") && llvm::tryGetFromHex(key.drop_front(), bytes) ? bytes : key.str();
}

} // namespace

/// LLVM's ObjectMapper finds this by its name.
static bool fromJSON(const llvm::json::Value &json, RecordedOptions &options,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(json, path);
  return fields && fields.map("keepExtensions", options.keepExtensions) &&
         fields.map("lowerPtx", options.lowersPtx) && fields.map("polyfill", options.polyfills) &&
         fields.mapOptional("semantic", options.isSemantic);
}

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
  if (!fields || !fields.map("schema", version) || version != formatVersion ||
      !fields.map("files", digests) || !fields.mapOptional("origins", origins) ||
      !fields.map("options", manifest.options_))
    throw UserError(path, "is not a manifest of schema 1" + remedy);
  for (const auto &[key, digest] : digests)
    manifest.record(pathFor(key), digest, pathFor(origins[key]));
  manifest.isAsSaved_ = true;
  return manifest;
}

void Manifest::save(const fs::path &folder) const {
  if (isAsSaved_)
    return;
  const std::vector<const File *> all = sorted();
  printFile(folder / manifestPath, [&](llvm::raw_ostream &stream) {
    llvm::json::OStream json(stream, /*IndentSize=*/1);
    json.object([&] {
      json.attribute("schema", formatVersion);
      if (options_)
        json.attribute("options", llvm::json::Object{{"keepExtensions", options_->keepExtensions},
                                                     {"lowerPtx", options_->lowersPtx},
                                                     {"polyfill", options_->polyfills},
                                                     {"semantic", options_->isSemantic}});
      json.attributeObject("files", [&] {
        for (const File *file : all)
          json.attribute(keyFor(file->first()), file->second.digest.str());
      });
      json.attributeObject("origins", [&] {
        for (const File *file : all)
          if (file->second.origin != nullptr)
            json.attribute(keyFor(file->first()), keyFor(*file->second.origin));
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

bool Manifest::hasOriginBesides(llvm::StringRef origin) const {
  return llvm::any_of(records_, [&](const auto &file) {
    return file.second.origin != nullptr && *file.second.origin != origin;
  });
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

void Manifest::recordOptions(const std::optional<RecordedOptions> &options) {
  isAsSaved_ = std::exchange(options_, options) == options && isAsSaved_;
}

void Manifest::forget(llvm::StringRef relative) {
  if (records_.erase(relative))
    isAsSaved_ = false;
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
