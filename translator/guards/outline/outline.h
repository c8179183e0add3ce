#pragma once

// An outline is what the choice of a card needs to know about one file, and outlives the file's
// text. It is a tree: the file is a Branch, a branch holds Conditionals, and each of those has
// branches again. The code directly in a branch is summed up as Regions, one for each function or
// macro that has code there, each with its flaw: what MUSA cannot compile or run (flaws.h).
//
// A symbol table ties the names in a tree's outlines to their definitions (symbol_table.h), and a
// branch evaluator says which branches one card gets (branch_evaluator.h).

#include "base/span.h"
#include "guards/outline/deeds.h"
#include "index/code_map.h"
#include "preprocess/macro.h"
#include "rules/guard_macros.h"

#include "llvm/ADT/SmallVector.h"

#include <array>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

namespace musaport::guards {

struct Branch;
struct Conditional;
struct Definition;
struct Outline;
struct Symbol;

/// Most such lists have one item, which then needs no memory of its own.
template <typename Part>
using PointerList = llvm::SmallVector<Part *, 1>;

/// The uses of one family's macros in one directive or `if` statement:
/// `#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900` is one.
struct Guard {
  GuardFamily family;
  Span span;
  /// Whether it cannot depart from the card, because its text is not edited or is ported already.
  bool isFixed = false;
  /// It tells nvcc from Clang, which mcc is. So it is false whatever the card.
  bool excludesClang = false;
};

/// A condition, or a macro's body.
struct Expression {
  /// Empty for a macro, which keeps its own.
  std::vector<std::string> words;
  std::array<Guard *, guardFamilyCount> guards{};
  std::size_t offset = 0;
  /// Its CUDA macros stay as they are, so mcc finds them undefined.
  bool keepsCudaMacros = false;
};

/// What is wrong with code from MUSA's side, from least to worst.
enum class Harm : std::uint8_t {
  None,
  /// Not known to exist in MUSA, and typical of code that has a fallback.
  Doubtful,
  Emulated,
  /// It stops the program, as assert(false) does.
  Trap,
  /// It does not compile.
  Blocked,
};

/// One thing that stands in MUSA's way, such as a PTX instruction that has no lowering.
struct Flaw {
  Harm harm = Harm::None;
  /// Such as "inline PTX 'mma.sync'".
  std::string what;
  /// It is only the use of a library that is not translated.
  bool isLibrary = false;
  /// It only tunes speed, or waits for asynchronous work, of which MUSA gets none. So nothing need
  /// replace it.
  bool isWait = false;
  /// It is an #error or a static_assert, which no finding of its own reports.
  bool isErrorDirective = false;
};

/// A use of a name that the tree may define.
struct Use {
  std::uint64_t key;
  /// Whether the use stands under an `if` or a loop, or names a member. Its definition may then
  /// never run, so a trap in that does not count against this code.
  bool isUnsure;
  const Symbol *symbol = nullptr;
};

/// The code that one definition, or the file's scope, has directly in one branch.
struct Region {
  const Branch *branch;
  const Definition *owner;
  Flaw flaw;
  std::vector<Use> uses;
  /// It defines a function that MUSA has too.
  bool redefinesToolkit = false;
};

/// A macro, #undef, function or variable. Its key is keyOf() its name, mixed with its function for
/// a local variable, and 0 if the toolkit defines the name too.
struct Definition {
  enum class Kind : std::uint8_t { Macro, Undef, Function, Variable, Constant };

  std::string name;
  std::uint64_t key;
  const Branch *branch;
  Kind kind;
  /// Null unless it is a macro that could stand in a condition.
  std::unique_ptr<Macro> macro;
  Expression body;
  PointerList<const Region> regions;
  /// Whether it is a kernel, or a macro that defines one.
  bool isKernel = false;
  /// A constructor or an operator, which runs without a call by name.
  bool isImplicit = false;
  bool isConstexpr = false;
  Deeds deeds;
};

/// One branch of a conditional, or a whole file.
struct Branch {
  const Outline *file;
  /// Null for a file.
  const Conditional *conditional = nullptr;
  /// Without words for #else. A conditional that has no #else gets an empty one.
  Expression condition;
  Span body;
  /// Whether it is `#ifndef X` and holds `#define X`: an include guard, or a default value.
  bool definesItsTest = false;
  /// With those of the branches inside it.
  Deeds deeds;
  PointerList<const Conditional> conditionals;
  PointerList<const Region> regions;
  PointerList<const Definition> definitions;
};

/// From #if to #endif, or an `if` statement that tests a guard's macro.
struct Conditional {
  const Branch *parent;
  std::vector<Branch *> branches;
  unsigned line = 0;
  /// The function that it stands in, if any.
  const Definition *function = nullptr;
  /// Whether it is an `if` statement. The compiler reads all branches of those.
  bool isStatement = false;
  /// Its author has given MUSA a test or a branch of its own.
  bool knowsMusa = false;
  /// It tests for CUDA's compiler, and this other conditional of the file tests for MUSA's.
  const Conditional *musaTwin = nullptr;

  [[nodiscard]] std::size_t offset() const { return branches.front()->condition.offset; }
};

/// One file. Its parts point at each other, so it must stay in one place.
struct Outline {
  std::size_t index = 0;
  bool isHeader = false;
  std::vector<std::size_t> includes;
  /// Each of its includes, with the branch that holds it.
  std::vector<std::pair<std::size_t, const Branch *>> includeSites;
  /// How many files include it.
  std::size_t includerCount = 0;
  std::list<Branch> branches;
  std::list<Conditional> conditionals;
  std::list<Guard> guards;
  std::list<Definition> definitions;
  std::list<Region> regions;
};

/// The key of a constant that a test of the card may name. Only `if` statements read it.
inline std::uint64_t keyOfConstant(llvm::StringRef name) {
  return keyOf(name) ^ 1U;
}

} // namespace musaport::guards
