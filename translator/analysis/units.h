#pragma once

#include "index/include_resolver.h"
#include "toolchain/unit.h"

namespace musaport {

/// Where the flags of a tree's units come from.
struct UnitOptions {
  /// The folder of a compile_commands.json, or empty.
  std::filesystem::path buildFolder;
  /// Flags for every unit, after its own and those of compile_flags.txt.
  std::vector<std::string> flags;
};

/// The tree's units, in order: those that the build lists, or without one, each C, C++ and CUDA
/// source that no other includes, with the folders that its includes need. Throws UserError.
std::vector<Unit> findUnits(const Tree &tree, const UnitOptions &options);

} // namespace musaport
