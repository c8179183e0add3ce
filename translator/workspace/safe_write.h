#pragma once

#include "base/tree.h"

#include "llvm/ADT/StringRef.h"

#include <filesystem>

namespace musaport {

constexpr auto ordinaryFilePermissions =
    std::filesystem::perms::owner_read | std::filesystem::perms::owner_write |
    std::filesystem::perms::group_read | std::filesystem::perms::others_read;

// Each write goes to a temporary file beside `path` and is then renamed, so a half-written file
// never has a final name. All throw UserError.

/// With `original` given, the file takes that file's owner where it may, and reaches the disk
/// before it is renamed, because the original is about to go.
void writeFile(const std::filesystem::path &path, llvm::StringRef bytes,
               std::filesystem::perms permissions, const std::filesystem::path &original = {});
/// Writes a file of musaport's own, and its folder. One that is there with other contents stays,
/// and is an error, unless `force`.
void addFile(const std::filesystem::path &path, llvm::StringRef bytes, bool force);
/// Makes a folder whose parent exists. A link in its place could lead writes out of the output.
void makeFolder(const std::filesystem::path &path);
void copyFile(const std::filesystem::path &from, const std::filesystem::path &path,
              std::filesystem::perms permissions);
/// Where to write a file that the user named with -o. It must not be one of the tree's sources, nor
/// something that a rename would destroy, such as /dev/null.
std::filesystem::path reportPath(const std::filesystem::path &given, const Tree &tree);
void writeLink(const std::filesystem::path &path, const std::filesystem::path &target);

} // namespace musaport
