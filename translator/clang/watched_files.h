#pragma once

#include "rules/rule_set.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace musaport::semantic {

/// The files as Clang sees them. It notes each path that Clang asks for, whether or not there is a
/// file.
class WatchedFiles : public llvm::vfs::ProxyFileSystem {
public:
  /// Some machines have NVIDIA's headers in the system's own folders. With `hidesCuda` they seem
  /// absent, so that a port does not depend on whether CUDA is installed.
  explicit WatchedFiles(bool hidesCuda)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), hidesCuda_(hidesCuda) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  [[nodiscard]] const std::set<std::string> &sought() const { return sought_; }

private:
  /// Notes the path. False if it is to seem absent.
  bool seek(const std::string &path);
  bool isCudaHeader(llvm::StringRef path);

  bool hidesCuda_;
  std::optional<RuleSet> rules_;
  std::set<std::string> sought_;
};

} // namespace musaport::semantic
