#pragma once

#include "base/span.h"

#include <cstdint>
#include <string>
#include <vector>

namespace musaport {

/// Something that Clang saw at a place in a file.
struct SemanticFact {
  enum class Kind : std::uint8_t {
    /// The file was read as part of a unit.
    Parsed,
    /// A call of a toolkit function. `detail` lists its parameters of class type.
    Call,
    /// A name that has a rule means the toolkit's entity here, or the user's.
    ToolkitUse,
    OwnUse,
    /// The user's entity is what the name means throughout the span.
    OwnScope,
    /// The user has a member, or an entity in a namespace, with this name.
    OwnMember,
    /// The user declares a MUSA name. `detail` is the CUDA name that will become it.
    Clash,
    /// A library's enum meets an integer.
    EnumValue,
    /// A kernel and the functions that it calls have `number` bytes of static shared memory.
    SharedMemory,
    /// The value of warpSize reaches lane arithmetic through `name`.
    WarpSizeUse,
    /// This `warpSize` is the user's own, and never has the built-in's value.
    OwnWarpSize,
    /// mcc refuses this. `name` is that of an MccErrorKind, and `detail` says what is wrong.
    MccError,

    // These are for `musaport sdk`, which asks for no others.
    /// A toolkit declares the name.
    Declared,
    /// `detail` is the type as written, a tab, and its shape. `number` is 1 for C linkage.
    DeclaredFunction,
    /// `detail` is the value.
    DeclaredValue,
    /// The name stands in a declaration that Clang could not read.
    MaybeDeclared,
  };

  Kind kind = Kind::Parsed;
  std::string file;
  /// In bytes.
  Span span;
  std::string name;
  std::string detail;
  std::uint64_t number = 0;
  /// For an MccError: what mends it, in the order of the text. Empty if nothing safely does.
  std::vector<Edit> fix;
};

/// One fact a line. Paths and names can hold any bytes.
std::string formatFact(const SemanticFact &fact);
/// Lines that are cut short are left out.
std::vector<SemanticFact> parseFacts(const std::string &text);

} // namespace musaport
