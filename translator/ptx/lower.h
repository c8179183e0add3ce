#pragma once

// Inline PTX becomes C++ in four steps. findAsmStatements (asm_statement.h) reads the C++ side of
// an asm statement, and parseProgram (program.h) its template. Each instruction then goes to its
// row of the table (instructions.h), which reads and writes registers (registers.h) and so builds a
// tree of C++ statements (cxx.h). That tree is printed last (print.h).

#include "lex/scanner.h"
#include "ptx/asm_statement.h"
#include "ptx/cxx.h"

#include <optional>
#include <string>
#include <vector>

namespace musaport::ptx {

/// The macro of shim/support/exports.h that holds an asm statement that only nvcc gets, in a port.
constexpr llvm::StringLiteral keptAsmMacro = "MUSAPORT_ON_NVIDIA_OR_ELSE";

/// Something about a lowering that its reader should know.
struct Remark {
  enum class Kind : std::uint8_t {
    Difference,  ///< It promises less than NVIDIA's hardware gives.
    Precision,   ///< An approximate instruction became a function with other errors.
    Emulation,   ///< It is right, and much slower than the instruction.
    DroppedHint, ///< The instruction only tunes speed, and became nothing.
  };

  Kind kind = Kind::Difference;
  std::string instruction;
  std::string message;
};

/// What becomes of one statement of inline PTX.
struct Lowering {
  AsmStatement statement;
  /// The #define that holds it, if any.
  const Directive *macro = nullptr;
  /// The instruction that stops the lowering, or else the first. "asm" if none could be read.
  std::string instruction;
  /// Why it stays, and what to use instead. Empty if it is lowered.
  std::string refusal;
  std::vector<cxx::Statement> code;
  std::vector<Remark> remarks;
  /// Whether nvcc should still get the asm, since the lowering is much slower, or drops a wait or a
  /// hint that the asm of other statements needs.
  bool keepsAsmOnNvidia = false;

  [[nodiscard]] bool isLowered() const { return refusal.empty(); }
  [[nodiscard]] bool isEmulated() const {
    return std::ranges::count(remarks, Remark::Kind::Emulation, &Remark::kind) > 0;
  }
  /// Whether it turns a 32-bit address of shared memory into a pointer.
  [[nodiscard]] bool usesSharedAddress() const;
};

/// Finds the PTX among a file's asm statements and lowers what it can. Code comes before macros.
std::vector<Lowering> lowerFile(const ScannedFile &file, const std::vector<Span> &deviceBodies,
                                bool isCudaFile, const AsmAliases &aliases);

} // namespace musaport::ptx
