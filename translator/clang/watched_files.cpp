#include "clang/watched_files.h"

#include "base/read_file.h"
#include "rules/families.h"

namespace fs = std::filesystem;

namespace musaport::semantic {

llvm::ErrorOr<llvm::vfs::Status> WatchedFiles::status(const llvm::Twine &path) {
  if (!seek(path.str()))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return ProxyFileSystem::status(path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
WatchedFiles::openFileForRead(const llvm::Twine &path) {
  if (!seek(path.str()))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return ProxyFileSystem::openFileForRead(path);
}

bool WatchedFiles::seek(const std::string &path) {
  if (hidesCuda_ && isCudaHeader(path))
    return false;
  sought_.insert(path);
  return true;
}

bool WatchedFiles::isCudaHeader(llvm::StringRef path) {
  // The paths of the tree's own files are relative.
  const llvm::StringRef name = path.rsplit("/include/").second;
  if (!path.starts_with("/") || name.empty() || !isFile(path.str()))
    return false;
  // It may be a link into a toolkit's own folder.
  const std::string real = fs::canonical(path.str());
  if (const fs::path folder =
          fs::path(llvm::StringRef(real).rsplit("/include/").first.str()) / "include";
      isFile(folder / "crt/host_config.h") && !isFile(folder / "stdio.h"))
    return true;
  if (!rules_)
    rules_.emplace();
  const Rule *rule = rules_->findHeader(name);
  if (rule == nullptr)
    rule = rules_->matchHeader(name);
  return rule != nullptr && !isOfOtherPackage(*rule) &&
         (rule->renames() || rule->status == Status::Unsupported);
}

} // namespace musaport::semantic
