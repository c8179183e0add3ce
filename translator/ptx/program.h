#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace musaport::ptx {

/// Why a statement stays. The message completes "it stays, because ...".
class Refusal : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// An instruction's operand.
struct Argument {
  enum class Kind : std::uint8_t {
    Name,     ///< `%0`, `tmp`, `%laneid`, `_`
    Constant, ///< `-1`, `0f3F800000`, `0xF0 & 0xCC`, `%2 * 4`
    Vector,   ///< `{a, b}`
    Pair,     ///< `p|q`
    Address,  ///< `[base + offset]`
    Tensor,   ///< `[map, {x, y}]`, whose parts are the map and the coordinates
  };

  Kind kind = Kind::Name;
  std::string text;
  bool isNegated = false;
  std::vector<Argument> parts;
  /// Which parameter of the instruction's function it is. Instruction sets that.
  std::size_t slot = 0;
};

/// One instruction, declaration or brace.
struct Statement {
  /// "ld.global.u32", ".reg.b32", "{", or a label with its colon.
  std::string name;
  /// Its text is empty if the instruction has no predicate.
  Argument predicate;
  /// As written; parseArguments() reads it.
  std::string arguments;

  [[nodiscard]] llvm::StringRef opcode() const { return llvm::StringRef(name).split('.').first; }
  [[nodiscard]] bool isInstruction() const;
  [[nodiscard]] bool isLabel() const { return name.ends_with(':'); }
  [[nodiscard]] bool isBrace() const { return name == "{" || name == "}"; }
  [[nodiscard]] bool isRegisterDeclaration() const { return name.starts_with(".reg."); }
  [[nodiscard]] bool hasModifier(llvm::StringRef modifier) const;
  /// The names that a `.reg` declares; `t<2>` declares t0 and t1.
  [[nodiscard]] std::vector<std::string> declaredNames() const;
  /// The words of an instruction's predicate and operands.
  [[nodiscard]] std::vector<llvm::StringRef> usedNames() const;
};

using Program = std::vector<Statement>;

/// Splits an asm template into statements. It accepts any text.
Program parseProgram(llvm::StringRef source);

/// Throws Refusal.
std::vector<Argument> parseArguments(llvm::StringRef text);

} // namespace musaport::ptx
