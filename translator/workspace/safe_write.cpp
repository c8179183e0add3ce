#include "workspace/safe_write.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace musaport {
namespace {

void check(std::error_code error, const fs::path &path) {
  if (error)
    throw UserError(path, "cannot write: " + error.message());
}

void checkCall(int result, const fs::path &path) {
  if (result != 0)
    check({errno, std::generic_category()}, path);
}

/// Runs `create` on an unused name beside `path`, and renames what it made to `path`.
void replaceWith(const fs::path &path, llvm::function_ref<void(const fs::path &)> create) {
  llvm::SmallString<32> name;
  llvm::sys::fs::createUniquePath(".musaport-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  const fs::path temporary = path.parent_path() / name.c_str();
  llvm::scope_exit removeTemporary([&] { ::unlink(temporary.c_str()); });
  create(temporary);
  checkCall(::rename(temporary.c_str(), path.c_str()), path);
  removeTemporary.release();
}

void replaceWithFile(const fs::path &path, fs::perms permissions,
                     llvm::function_ref<void(int)> fill) {
  replaceWith(path, [&](const fs::path &temporary) {
    int descriptor = -1;
    check(llvm::sys::fs::openFileForWrite(temporary.native(), descriptor,
                                          llvm::sys::fs::CD_CreateNew, llvm::sys::fs::OF_None,
                                          S_IRUSR | S_IWUSR),
          path);
    llvm::scope_exit closeOnError([&] { ::close(descriptor); });
    fill(descriptor);
    checkCall(::fchmod(descriptor, static_cast<mode_t>(permissions)), path);
    closeOnError.release();
    checkCall(::close(descriptor), path);
  });
}

} // namespace

void writeFile(const fs::path &path, llvm::StringRef bytes, fs::perms permissions,
               const fs::path &original) {
  replaceWithFile(path, permissions, [&](int descriptor) {
    llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
    stream << bytes;
    const std::error_code error = stream.error();
    stream.clear_error();
    check(error, path);
    if (original.empty())
      return;
    // Only root may give a file away; for others it is theirs already, or becomes so.
    if (struct stat status{}; ::stat(original.c_str(), &status) == 0)
      std::ignore = ::fchown(descriptor, status.st_uid, status.st_gid);
    checkCall(::fsync(descriptor), path);
  });
}

void makeFolder(const fs::path &path) {
  std::error_code error;
  if (fs::is_symlink(path, error))
    throw UserError(path, "is a link, where the port has a folder");
  fs::create_directory(path, error);
  if (error)
    throw UserError(path, "cannot create the folder: " + error.message());
}

void addFile(const fs::path &path, llvm::StringRef bytes, bool force) {
  makeFolder(path.parent_path());
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(path, missing);
  if (fs::is_regular_file(status) && readFile(path) == bytes)
    return;
  if (!missing && !force)
    throw UserError(path,
                    "exists with other contents; it is left as it is (--force overwrites it)");
  writeFile(path, bytes, ordinaryFilePermissions);
}

void copyFile(const fs::path &from, const fs::path &path, fs::perms permissions) {
  replaceWith(path, [&](const fs::path &temporary) {
    std::error_code error;
    fs::copy_file(from, temporary, error);
    if (error)
      throw UserError(from, "cannot copy to '" + path.native() + "': " + error.message());
    checkCall(::chmod(temporary.c_str(), static_cast<mode_t>(permissions)), path);
  });
}

fs::path reportPath(const fs::path &given, const Tree &tree) {
  if (given.empty())
    throw UserError("-o needs a file's name");
  std::error_code error;
  fs::path path = fs::weakly_canonical(fs::absolute(given), error);
  check(error, given);
  if (const Entry *input = tree.find(path); input != nullptr && input->isCode())
    throw UserError(given, "is one of the inputs; choose another file");
  if (fs::exists(path, error) && !fs::is_regular_file(path, error))
    throw UserError(given, "is not a regular file");
  return path;
}

void writeLink(const fs::path &path, const fs::path &target) {
  replaceWith(path, [&](const fs::path &temporary) {
    checkCall(::symlink(target.c_str(), temporary.c_str()), path);
  });
}

} // namespace musaport
