#include "workspace/manifest.h"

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

} // namespace

Manifest Manifest::load(const fs::path &folder) {
  const fs::path path = folder / manifestPath;
  Manifest manifest;
  if (std::error_code missing; !fs::is_regular_file(path, missing))
    return manifest;
  const std::string remedy = "; delete it and use --force to overwrite the folder's files";
  auto json = llvm::json::parse(readTextFile(path));
  if (!json)
    throw UserError(path, llvm::toString(json.takeError()) + remedy);
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(*json, root);
  std::int64_t version = 0;
  if (!fields || !fields.map("schema", version) || version != formatVersion ||
      !fields.map("files", manifest.digests_))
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
  });
  writeFile(folder / manifestPath, text + "\n", ordinaryFilePermissions);
}

llvm::StringRef Manifest::digestOf(const fs::path &relative) const {
  const auto found = digests_.find(keyFor(relative));
  return found == digests_.end() ? llvm::StringRef() : found->second;
}

void Manifest::record(const fs::path &relative, std::string digest) {
  digests_[keyFor(relative)] = std::move(digest);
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
