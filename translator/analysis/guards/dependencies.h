#pragma once

// What guarded code depends on. Of the files that no guard affects, only that is kept.

#include "analysis/guards/outline.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {

/// Half a key. A clash costs one more outline.
using NameHash = std::uint32_t;
using NameHashes = llvm::DenseSet<NameHash>;

NameHash hashOfName(llvm::StringRef name);

/// Adds the names that a region calls.
void addUses(const Region &region, NameHashes &keys);
/// Adds the names that the file's conditionals test.
void addTests(const Outline &file, NameHashes &keys);

/// The further names that the file's definitions of `asked` names depend on.
NameHashes findDependencies(const Outline &file, const NameHashes &asked);

/// Drops the definitions that are not wanted, and the conditionals that are then empty. For a file
/// that no guard affects.
void keepDefinitions(Outline &file, llvm::function_ref<bool(NameHash)> isWanted);

} // namespace musaport::guards
