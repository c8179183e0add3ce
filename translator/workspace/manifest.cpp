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
std::string keyFor(const fs::path &relative) {
  return llvm::json::isUTF8(relative.native()) ? relative.native()
                                               : "/" + llvm::toHex(relative.native());
}

std::string pathFor(llvm::StringRef key) {
  std::string bytes;
  return key.starts_with("/") && llvm::tryGetFromHex(key.drop_front(), bytes) ? bytes : key.str();
}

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
  if (!fields || !fields.map("schema", version) || version != formatVersion ||
      !fields.map("files", manifest.digests_) || !fields.mapOptional("origins", manifest.origins_))
    throw UserError(path, "is not a manifest of schema 1" + remedy);
  return manifest;
}

void Manifest::save(const fs::path &folder) const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("schema", formatVersion);
    json.attributeObject("files", [&] {
      for (const auto &[key, digest] : digests_)
        json.attribute(key, digest);
    });
    json.attributeObject("origins", [&] {
      for (const auto &[key, origin] : origins_)
        json.attribute(key, origin);
    });
  });
  if (text += '\n'; digestAt(folder / manifestPath) != digestOfBytes(text))
    writeFile(folder / manifestPath, text, ordinaryFilePermissions);
}

llvm::StringRef Manifest::digestOf(const fs::path &relative) const {
  const auto found = digests_.find(keyFor(relative));
  return found == digests_.end() ? llvm::StringRef() : found->second;
}

std::string Manifest::originOf(const fs::path &relative) const {
  const auto found = origins_.find(keyFor(relative));
  return found == origins_.end() ? "" : pathFor(found->second);
}

bool Manifest::hasOriginBesides(const std::string &origin) const {
  return llvm::any_of(origins_,
                      [key = keyFor(origin)](const auto &file) { return file.second != key; });
}

std::vector<std::string> Manifest::files() const {
  const auto paths = llvm::map_range(llvm::make_first_range(digests_), pathFor);
  return {paths.begin(), paths.end()};
}

void Manifest::record(const fs::path &relative, std::string digest, const std::string &origin) {
  digests_[keyFor(relative)] = std::move(digest);
  origins_[keyFor(relative)] = keyFor(origin);
}

void Manifest::forget(const fs::path &relative) {
  digests_.erase(keyFor(relative));
  origins_.erase(keyFor(relative));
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
