#pragma once

#include "base/finding.h"
#include "lex/token.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace musaport {

/// The macros of one family change together in a directive.
enum class GuardFamily : std::uint8_t { Arch, Version, Compiler };
constexpr std::size_t guardFamilyCount = 3;

inline FindingId findingIdOf(GuardFamily family) {
  return family == GuardFamily::Arch ? FindingId::ArchGuard : FindingId::VersionGuard;
}

/// A CUDA macro whose value support/guards.h carries over.
struct GuardMacro {
  llvm::StringRef cuda;
  GuardFamily family;
  /// What stands for it in a port, and in a guard that departs from the port's card. Without the
  /// latter, such a guard keeps CUDA's name, which mcc does not define.
  llvm::StringRef portable;
  llvm::StringRef nvidiaOnly;

  /// Whether `#ifdef` of it only asks for the device pass or a toolkit, as MUSA's twin tells too.
  [[nodiscard]] bool hasTwin() const {
    return family != GuardFamily::Compiler && !nvidiaOnly.empty();
  }
};

/// Whether a macro tells of MUSA, as `__MUSACC__` and `USE_MUSA` do.
inline bool isMusaMacro(llvm::StringRef word) {
  return word.contains("MUSA") && !word.starts_with("MUSAPORT_");
}

llvm::ArrayRef<GuardMacro> guardMacros();
/// Finds a macro by any of its three names.
const GuardMacro *findGuardMacro(llvm::StringRef name);
/// The same, and quicker for the many tokens that name none.
inline const GuardMacro *findGuardMacro(const Token &token) {
  return token.startsWithOneOf({"__C", "__N", "CUD", "MUS"}) ? findGuardMacro(token.text())
                                                             : nullptr;
}

} // namespace musaport
