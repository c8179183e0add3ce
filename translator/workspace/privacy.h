#pragma once

// A tree holds files that its owner keeps from others, such as an .env. Their ports are as private
// as they are. But reports and the folder .musaport get shared, so those never hold such text.

#include "base/tree.h"

#include "llvm/ADT/StringSet.h"

#include <functional>

namespace musaport {

/// Gives those of the names, which are paths from the folder, that Git ignores there. Neither the
/// files nor the folder need exist. See toolchain/git_ignore.h.
using IgnoreTest = std::function<llvm::StringSet<>(const std::filesystem::path &folder,
                                                   llvm::ArrayRef<std::string> names)>;

/// The right to read a file, for all but its owner.
constexpr auto sharedReading =
    std::filesystem::perms::group_read | std::filesystem::perms::others_read;

/// Sets Entry::isPrivate.
void markPrivateEntries(Tree &tree, const IgnoreTest &findIgnored);

/// Tells who can read the files below a folder, given the modes of the folders on the way.
class Readers {
public:
  explicit Readers(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A part of `sharedReading`. All of it for a file that does not exist.
  std::filesystem::perms of(llvm::StringRef name);

private:
  std::filesystem::perms ofFolder(llvm::StringRef name);

  std::filesystem::path folder_;
  llvm::StringMap<std::filesystem::perms> folders_;
};

} // namespace musaport
