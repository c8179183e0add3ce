#pragma once

#include "verify/line_map.h"
#include "workspace/manifest.h"

#include <musaport_cpu/abi.h>

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <filesystem>
#include <map>

namespace musaport::cpu {

/// Makes the `Site` by which libmusart names a line. In a port, that names the original's line too.
class Sites {
public:
  explicit Sites(std::filesystem::path toolkit) : toolkit_(std::move(toolkit)) {}

  /// Whose text an instruction was compiled from. One without a line is the toolkit's.
  Author authorOf(const llvm::Instruction &instruction);
  Author authorOf(const llvm::Function &function);

  /// Gives each wait and each check its site, as its last argument. It is the user's line that the
  /// call stands at, or has been inlined into.
  void fill(llvm::Module &module);

private:
  struct File {
    Author author = Author::user;
    std::filesystem::path path;
    bool isLookedUp = false;
    /// As reports name them. The second is empty where the file is of no port.
    std::string name;
    std::string originalName;
    std::optional<LineMap> lines;
  };

  File &fileOf(const llvm::DIScope &scope);
  void findOriginal(File &file);
  std::string describe(const llvm::DILocation &location);

  std::filesystem::path toolkit_;
  std::map<const llvm::DIFile *, File> files_;
  std::map<std::filesystem::path, Manifest> manifests_;
  std::optional<RuleSet> rules_;
};

} // namespace musaport::cpu
