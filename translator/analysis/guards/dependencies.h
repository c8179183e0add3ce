#pragma once

// Guarded code calls functions and tests macros that other files define. Outlining all of those
// files would cost too much time and memory, so these functions work out which names are needed,
// and cut an outline down to their definitions.

#include "analysis/guards/outline.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {

/// A name as 32 bits. If two names have one hash, a file may be outlined needlessly, and that is
/// all.
using NameHash = std::uint32_t;
using NameHashes = llvm::DenseSet<NameHash>;

NameHash hashOfName(llvm::StringRef name);

/// Adds the names that a region calls.
void addUses(const Region &region, NameHashes &keys);
/// Adds the names that the file's conditionals test.
void addTests(const Outline &file, NameHashes &keys);

/// The further names that the file's definitions of `asked` names depend on.
NameHashes findDependencies(const Outline &file, const NameHashes &asked);

/// Cuts down the outline of a file that no guard affects: it drops the definitions that are not
/// wanted, and the conditionals that are then empty.
void keepDefinitions(Outline &file, llvm::function_ref<bool(NameHash)> isWanted);

} // namespace musaport::guards
