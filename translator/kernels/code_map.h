#pragma once

#include "analysis/tree_facts.h"
#include "base/plan.h"
#include "report/kernel_table.h"

namespace musaport::kernels {

/// The hash of a name.
using Key = std::uint64_t;
using guards::keyOf;

/// An obstacle, with what it means for a kernel.
struct Cause : Obstacle {
  std::size_t file = 0;
  /// Ready for one that only repeats another.
  KernelStatus status = KernelStatus::Blocked;
  /// It counts only if the build defines some macro.
  bool isOptional = false;
  /// It stands in a macro's definition or a condition, where the compiler does not stop at it.
  bool isInPreprocessor = false;
  /// It stands in a branch for another vendor, or under `#if 0`.
  bool isDead = false;
  /// Whether some definition holds it. If not, it is in a directive or at file scope.
  bool isInDefinition = false;
};

/// A mention of a name.
struct Use {
  enum class Form : std::uint8_t {
    /// `x`, which may also be a function whose address is taken.
    Name,
    /// `x(...)` or `x<...>(...)`.
    Call,
    /// `.x(...)` or `->x(...)`.
    MemberCall,
    /// `x::`, which is no function.
    Scope,
    /// A local variable or a data member, which only a macro could replace.
    Variable,
  };

  Key name = 0;
  /// Of `scope::x`, or 0 if it has none. For `T<U>::x` it is that of the `>`.
  Key scope = 0;
  Form form = Form::Name;
  /// Empty where commas do not tell.
  std::optional<unsigned> arguments;

  auto operator<=>(const Use &) const = default;
};

/// What is known of a name that `##` completes.
struct NamePattern {
  std::string prefix;
  std::string suffix;
};

/// Where code may run. Either is for `__host__ __device__` and `constexpr`.
enum class Space : std::uint8_t { Host, Either, Device, Kernel };

struct Definition {
  enum class Kind : std::uint8_t {
    Function,
    Macro,
    /// A class, an alias, an enumeration or a variable.
    Data,
    /// A device function that is only declared here, or is defined in a branch that guards keep
    /// from the target. Its cause counts if no Function answers a call.
    Absent,
  };

  Kind kind = Kind::Data;
  NamedPlace place;
  /// The names that lead to it. An operator has those of its class or of its operands' types.
  llvm::SmallVector<Key, 1> keys;
  /// The class or the innermost namespace, or 0.
  Key scope = 0;
  /// For a macro, what it makes of a function that it stands before.
  Space space = Space::Host;
  /// The names before a function's own, of which a macro may stand for `__device__`.
  llvm::SmallVector<Key, 0> markers;
  unsigned fewestArguments = 0;
  unsigned mostArguments = UINT_MAX;
  bool isMember = false;
  bool isTemplate = false;
  /// It is initialised when the program starts, whether or not anything uses it.
  bool isHostVariable = false;
  /// A constructor, destructor or operator, which runs without a call by name.
  bool isImplicit = false;
  /// A lambda or an `operator()`.
  bool isFunctionObject = false;
  /// Whether it calls a parameter, a variable or an element of a table.
  bool callsValue = false;
  /// Sorted, and without repeats.
  std::vector<Use> uses;
  std::vector<NamePattern> pastes;
  /// Indexes of its file's causes.
  llvm::SmallVector<unsigned, 0> causes;
};

/// A call of a macro at file scope, which may define functions.
struct MacroCall {
  /// The index of the definition that holds its tokens, and the body that follows it, if any.
  std::size_t definition;
  std::size_t offset;
  std::vector<std::string> words;
};

struct Include {
  std::size_t file;
  unsigned line;
  bool isOptional;
};

/// One source, as far as the target's device pass reads it. It outlives the text.
struct CodeMap {
  std::size_t file = 0;
  std::vector<Definition> definitions;
  std::vector<Cause> causes;
  /// Indexes of the causes that stop whatever includes the file: a missing header, or an #error.
  std::vector<unsigned> fatalCauses;
  std::vector<Include> includes;
  /// The names of data members and of variables at file scope, which may hold a function.
  std::vector<Key> valueNames;
  std::vector<MacroCall> macroCalls;
  std::vector<Macro> macros;
};

CodeMap mapCode(const FileView &file, llvm::ArrayRef<Obstacle> obstacles);

/// Settles the space of the functions that macros mark, and adds those that macros define. The
/// maps are in the order of their files.
void applyMacros(std::vector<CodeMap> &maps, const Tree &tree);

} // namespace musaport::kernels
