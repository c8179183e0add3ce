#pragma once

// An outline is what the choice of guards needs to know about one file, and outlives the file's
// text. It is a tree: the file is a Branch, a branch holds Conditionals, and each of those has
// branches again. The code directly in a branch is summed up as Regions, one for each function or
// macro that has code there.

#include "base/span.h"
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

/// The uses of one family's macros in one directive or `if` statement. The choice is made for each
/// guard: `#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900` is one.
struct Guard {
  GuardFamily family;
  const Outline *file;
  Span span;
  /// Whether there is no choice: the text is not edited, or an earlier port has made the choice.
  bool isFixed = false;
  /// The guard that it is chosen together with (alike_guards.h). Mostly null.
  const Guard *follows = nullptr;

  [[nodiscard]] const Guard *leader() const { return follows != nullptr ? follows : this; }
};

/// The tokens of a condition, or of a macro's body.
struct Expression {
  std::vector<std::string> words;
  std::array<const Guard *, guardFamilyCount> guards{};
  std::size_t offset = 0;
  /// Its CUDA macros stay as they are, so mcc finds them undefined.
  bool keepsCudaMacros = false;
  /// What its macros paste together, such as HAS_MMA from `HAS(MMA)`.
  std::vector<std::string> pastedNames;

  [[nodiscard]] auto mentions() const {
    return llvm::concat<const std::string>(words, pastedNames);
  }
};

/// What is wrong with code from MUSA's side, from least to worst.
enum class Harm : std::uint8_t {
  None,
  /// Not known to exist in MUSA, and typical of code that has a fallback.
  Doubtful,
  /// It works through an emulation, which any real fallback of its author's beats.
  Emulated,
  /// It stops the program, as assert(false) does.
  Trap,
  /// It only tunes speed, and does not compile.
  Hint,
  /// It does not compile.
  Blocked,
  /// It uses a name whose definitions the choice of guards has removed.
  Missing,
};

/// One thing that stands in MUSA's way, such as a PTX instruction that has no lowering.
struct Flaw {
  Harm harm = Harm::None;
  /// Such as "inline PTX 'mma.sync'".
  std::string what;
  /// It is only the use of a library that is not translated.
  bool isLibrary = false;
  /// It only waits for asynchronous work, of which MUSA gets none, or is a hint that its lowering
  /// leaves out. So nothing need replace it.
  bool isWait = false;
  /// It is an #error, which no finding of its own reports.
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
  enum class Kind : std::uint8_t { Macro, Undef, Function, Variable };

  std::string name;
  std::uint64_t key;
  const Branch *branch;
  Kind kind;
  /// Null unless it is a macro that could stand in a condition.
  std::unique_ptr<Macro> macro;
  Expression body;
  PointerList<const Region> regions;
  bool isKernel = false;
  /// Whether it is a function that does more than wait, or return nothing of use.
  bool hasWork = false;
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
  /// Whether it holds more than `(void)x;` and `return;`.
  bool hasCode = false;
  /// Whether it holds more than those and a stub such as `return 0;`.
  bool hasWork = false;
  /// Whether some statement only waits for asynchronous work, and whether some does anything else.
  bool waits = false;
  bool doesMoreThanWait = false;
  /// How many kernels it defines, counting each macro call that may make some.
  std::size_t kernels = 0;
  PointerList<const Conditional> conditionals;
  PointerList<const Region> regions;
  PointerList<const Definition> definitions;
};

/// From #if to #endif, or an `if` statement that tests a guard's macro.
struct Conditional {
  const Branch *parent;
  std::vector<Branch *> branches;
  /// The function that it stands in, if any, and whether that has no other work.
  const Definition *function = nullptr;
  bool fillsFunction = false;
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
  /// False if no guard affects the file, so that it holds only what other files use.
  bool isWhole = false;
  std::vector<std::size_t> includes;
  std::list<Branch> branches;
  std::list<Conditional> conditionals;
  std::list<Guard> guards;
  std::list<Definition> definitions;
  std::list<Region> regions;
};

/// The hash that stands for a name in outlines.
std::uint64_t keyOf(llvm::StringRef name);

} // namespace musaport::guards
