#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace musaport {

enum class Severity : std::uint8_t { Note, Warning, Error };

enum class FindingId : std::uint8_t {
#define MUSAPORT_FINDING(id, ...) id,
#include "base/findings.def"
#undef MUSAPORT_FINDING
};

/// Counts from 1. A column counts bytes, or code units in UTF-16 and UTF-32.
struct Position {
  unsigned line = 1;
  unsigned column = 1;

  auto operator<=>(const Position &) const = default;
};

/// Something in one input file that its owner should look at.
struct Finding {
  FindingId id;
  Severity severity;
  Position position;
  std::string name;
  std::string message;
  /// The code that it is about, without layout. It tells findings of one name apart.
  std::string context;
  /// The missing library that it comes from, if any. It points into the rules.
  llvm::StringRef library;
  /// What to do about it, where the message ends in advice that is not made up for this one place.
  llvm::StringRef advice;
};

/// The `library` of findings about what MUTLASS lacks.
constexpr llvm::StringLiteral cutlassLibrary = "CUTLASS";

llvm::StringRef spelling(Severity severity);
llvm::StringRef spelling(FindingId id);
llvm::ArrayRef<llvm::StringLiteral> findingIds();
std::optional<Severity> parseSeverity(llvm::StringRef text);
std::optional<FindingId> parseFindingId(llvm::StringRef text);

/// 'text', as messages cite names.
std::string cite(llvm::StringRef text);

} // namespace musaport
