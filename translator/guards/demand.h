#pragma once

// What guarded code depends on. Of the files that no guard affects, only that is kept.

#include "guards/outline.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {

/// Half a key. A clash costs one more outline.
using ShortKey = std::uint32_t;
using ShortKeys = llvm::DenseSet<ShortKey>;

ShortKey shortKeyOf(llvm::StringRef name);

/// Adds the names that a stretch calls.
void addUses(const Stretch &stretch, ShortKeys &keys);
/// Adds the names that the file's conditionals test.
void addTests(const Outline &file, ShortKeys &keys);

/// The further names that the file's definitions of `asked` names depend on.
ShortKeys findDependencies(const Outline &file, const ShortKeys &asked);

/// Drops the definitions that are not wanted, and the conditionals that are then empty. For a file
/// that no guard affects.
void keepDefinitions(Outline &file, llvm::function_ref<bool(ShortKey)> isWanted);

} // namespace musaport::guards
