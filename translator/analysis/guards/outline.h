#pragma once

// What the choice of guards needs to know about a file, kept after its text has gone.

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

/// The uses of one family's values in one directive or `if`: the unit of choice.
struct Guard {
  GuardFamily family;
  const Outline *file;
  Span span;
  /// It is in a file that is not edited, or was settled by an earlier port.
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
  /// It stops the program, as assert(false) does.
  Trap,
  /// It only tunes speed, and does not compile.
  Hint,
  /// It does not compile.
  Blocked,
  /// It uses a name whose definitions the choice of guards has removed.
  Missing,
};

struct Flaw {
  Harm harm = Harm::None;
  /// Such as "inline PTX 'mma.sync'".
  std::string what;
  /// It is only the use of a library that is not translated.
  bool isLibrary = false;
  /// It only waits for asynchronous work. MUSA compiles none of that, so nothing need replace it.
  bool isWait = false;
};

/// A use of a name that the tree may define.
struct Use {
  std::uint64_t key;
  /// Under an `if` or a loop, or a member's name: a trap in its definition is not this code's.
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
};

/// One branch of a conditional, or a whole file.
struct Branch {
  const Outline *file;
  /// Null for a file.
  const Conditional *conditional = nullptr;
  /// No words: #else, whether written or not.
  Expression condition;
  Span body;
  /// `#ifndef X` followed by `#define X`.
  bool definesItsTest = false;
  /// It holds more than `(void)x;` and `return;`, and more than `return 0;`.
  bool hasCode = false;
  bool hasWork = false;
  /// It has a statement that isWait, and one that does other work.
  bool waits = false;
  bool doesMoreThanWait = false;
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
  /// The compiler still reads the branches that it does not take.
  bool isStatement = false;
  /// Its author has given MUSA a test or a branch of its own.
  bool knowsMusa = false;
  /// It tests for CUDA's compiler, and this other conditional of the file tests for MUSA's.
  const Conditional *musaTwin = nullptr;

  [[nodiscard]] std::size_t offset() const { return branches.front()->condition.offset; }
};

/// Its parts point at each other, so it must stay in one place.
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

std::uint64_t keyOf(llvm::StringRef name);

} // namespace musaport::guards
