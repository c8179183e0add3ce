#pragma once

#include "guards/outline/outline.h"
#include "ptx/lower.h"
#include "rules/rule_set.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace musaport::guards {

/// Says what stands in MUSA's way at a token or a directive of one file.
class FlawFinder {
public:
  /// `ownNames` are the toolkit's names, and their lookalikes, that the tree defines.
  FlawFinder(const RuleSet &rules, const llvm::StringSet<> &ownNames,
             llvm::ArrayRef<ptx::Lowering> lowerings);

  /// The cursor must be on an identifier.
  [[nodiscard]] Flaw at(const Cursor &name) const;
  [[nodiscard]] Flaw at(const Directive &directive) const;
  /// Whether MUSA declares a device function of this name, so that a second one may clash.
  [[nodiscard]] bool isDeviceBuiltin(llvm::StringRef name) const;
  [[nodiscard]] bool isToolkitName(llvm::StringRef name) const {
    return rules_.findName(name) != nullptr;
  }

private:
  [[nodiscard]] Flaw ofName(const Cursor &at) const;

  const RuleSet &rules_;
  const llvm::StringSet<> &ownNames_;
  std::map<std::size_t, Flaw> ptx_;
};

/// The row for `a::b` if the cursor is on its `a`, or else for the name alone. Null if neither has
/// one. Patterns are not tried.
const Rule *findRowAt(const Cursor &at, const RuleSet &rules);

} // namespace musaport::guards
