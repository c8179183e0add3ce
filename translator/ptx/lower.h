#pragma once

// Inline PTX becomes C++ in four steps. findAsmStatements (asm_statement.h) reads the C++ side of
// an asm statement, and parseProgram (program.h) its template. Each instruction then goes to its
// row of the table (instructions.h), which builds the body of a function (instruction.h) as a tree
// of C++ statements (cxx.h). The asm statement becomes calls of those functions, which read and
// write its registers (registers.h). Both are printed last (print.h).
//
// Statements are not always independent. Those of one function may share registers
// (shared_registers.h), and any in the tree may share the carry flag (carry.h) or a barrier.

#include "ptx/asm_statement.h"
#include "ptx/cxx.h"
#include "ptx/operand_facts.h"
#include "syntax/syntax.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace musaport::ptx {

/// The macro of support/exports.h that holds an asm statement that only nvcc gets, in a port.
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

/// What other statements of the tree do, as far as the lowering of one depends on it.
struct TreeContext {
  /// Some statement sets the carry flag.
  bool setsCarry = false;
  /// Some statement that may be compiled with this file takes the flag from another.
  bool takesCarry = false;
  /// The flag may pass from one function, lambda or macro to another, so no variable can hold it.
  bool carryLeavesFunctions = false;
  /// Some statement arrives at a named barrier without waiting there, and that may be barrier 0.
  bool arrivesAtBarriers = false;
  bool arrivesAtBarrierZero = false;
  /// A name by which the tree may hand one of the toolkit's own barrier objects to PTX, or empty.
  std::string toolkitBarrier;
  /// A name by which the tree may let kernels overlap, and that the port does not turn off, or
  /// empty.
  std::string lastingOverlap;
};

/// The fillings that macros can give the templates of one file, by AsmStatement::open.
using Fillings = std::map<std::size_t, std::vector<Filling>>;

/// All that lowerFile() knows beside the file's text.
struct FileContext {
  bool isCudaFile = true;
  const AsmAliases *aliases = nullptr;
  const Fillings *fillings = nullptr;
  TreeContext tree;
  MacroTest isMacro;
};

/// A variable that several statements share. It is declared just after the brace at `brace`.
struct SharedVariable {
  std::size_t brace;
  cxx::TypeName type;
  std::string name;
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
  /// Whether it stays only for nvcc, and `code` is a trap.
  bool isTrapped = false;
  std::vector<cxx::Statement> code;
  /// Those that the code calls, one for each instruction.
  std::vector<cxx::Function> functions;
  std::vector<Remark> remarks;
  /// Whether nvcc should still get the asm, since the lowering is much slower, or drops a wait or a
  /// hint that the asm of other statements needs.
  bool keepsAsmOnNvidia = false;
  /// The variables for the registers that it declares and other statements use.
  std::vector<SharedVariable> sharedVariables;
  /// Statements that share registers or braces have the same number. They are lowered or stay
  /// together.
  std::size_t group = 0;

  [[nodiscard]] bool isLowered() const { return refusal.empty(); }
  [[nodiscard]] bool isEmulated() const {
    return std::ranges::count(remarks, Remark::Kind::Emulation, &Remark::kind) > 0;
  }
  /// The functions of the support headers and of the toolkit that the code and its functions call,
  /// by their own names: "ftz", "__hadd".
  [[nodiscard]] std::set<std::string> calledFunctions() const;
  /// The names that those need from the support headers: "musaport_hadd", "musaport_u32_t".
  [[nodiscard]] std::set<std::string> neededNames() const;
  /// Whether it turns a 32-bit address of shared memory into a pointer.
  [[nodiscard]] bool usesSharedAddress() const;
};

/// Finds the PTX among a file's asm statements and lowers what it can. Code comes before macros.
std::vector<Lowering> lowerFile(const Syntax &syntax, const FileContext &context = {});

/// Whether some carry chain of the file starts or ends outside the function that holds the rest.
bool letsCarryLeaveFunctions(const Syntax &syntax, const FileContext &context);

/// Lets each statement stay whose group has one that stays. Call it again after adding a refusal.
void refuseWholeGroups(std::vector<Lowering> &lowerings);

} // namespace musaport::ptx
