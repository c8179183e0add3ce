#pragma once

#include "index/source_file.h"
#include "report/kernel_table.h"

namespace musaport {

/// The hash of a name.
using Key = std::uint64_t;
Key keyOf(llvm::StringRef name);

/// Which branches of a file count. An empty one has them all. The spans are sorted and apart.
struct Branches {
  /// What the target's device pass does not read, and the part of that which guards keep from it.
  std::vector<Span> skipped;
  std::vector<Span> offDevice;
  /// What counts only if the build defines some macro, and what Clang has skipped for want of one.
  std::vector<Span> optional;
  std::vector<Span> unseen;

  [[nodiscard]] bool isSkipped(std::size_t offset) const {
    return findSpan(skipped, offset) != nullptr;
  }
  [[nodiscard]] bool isOptional(std::size_t offset) const {
    return findSpan(optional, offset) != nullptr;
  }
  [[nodiscard]] bool isUnseen(std::size_t offset) const {
    return findSpan(unseen, offset) != nullptr && isOptional(offset);
  }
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
    /// No mention, but a question: what another build may define in place of what Clang has seen.
    OtherBuild,
  };

  Key name = 0;
  /// The key of the scope in `scope::x`, or 0 if it has none. In `T<U>::x` it is that of the `>`.
  Key scope = 0;
  Form form = Form::Name;
  /// Empty where commas do not tell.
  std::optional<unsigned> arguments;
  /// See Branches.
  bool isUnseen = false;

  [[nodiscard]] bool isCall() const { return form == Form::Call || form == Form::MemberCall; }
  auto operator<=>(const Use &) const = default;
};

/// What is known of a name that `##` completes.
struct NamePattern {
  std::string prefix;
  std::string suffix;

  [[nodiscard]] bool matches(llvm::StringRef name) const {
    return name.starts_with(prefix) && name.ends_with(suffix);
  }
  auto operator<=>(const NamePattern &) const = default;
};

/// Where code may run. Either is for `__host__ __device__` and `constexpr`.
enum class Space : std::uint8_t { Host, Either, Device, Kernel };

struct Definition {
  enum class Kind : std::uint8_t {
    Function,
    Macro,
    /// A class, an alias, an enumeration or a variable.
    Data,
    /// A device function that is only declared here.
    Prototype,
    /// A function that is defined in a branch which guards keep from the target.
    OffDevice,
  };

  Kind kind = Kind::Data;
  NamedPlace place;
  /// The names that lead to it. An operator has those of its class or of its operands' types.
  llvm::SmallVector<Key, 1> keys;
  /// The class or the innermost namespace, or 0.
  Key scope = 0;
  /// A macro has here what it makes of a function that it stands before.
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
  /// Whether a macro has braces in its body, and so is more than a marker.
  bool hasBraces = false;
  /// Whether it calls a parameter, a variable or an element of a table.
  bool callsValue = false;
  /// Sorted, and without repeats.
  std::vector<Use> uses;
  std::vector<NamePattern> pastes;
  /// In its file. A class has a piece for each member that it needs to compile.
  llvm::SmallVector<Span, 1> texts;
  /// See Branches.
  bool isUnseen = false;

  [[nodiscard]] bool isFunction() const { return kind == Kind::Function; }
  [[nodiscard]] bool isMacro() const { return kind == Kind::Macro; }
  /// A destructor counts too.
  [[nodiscard]] bool isConstructor() const { return isMember && keyOf(place.name) == scope; }
  [[nodiscard]] bool isAbsent() const { return kind >= Kind::Prototype; }
  [[nodiscard]] bool isDeviceFunction() const {
    return isFunction() && (space == Space::Device || space == Space::Either);
  }
};

/// A call of a macro at file scope, which may define functions.
struct MacroCall {
  /// The index of the definition that holds its tokens, and the body that follows it, if any.
  std::size_t definition;
  std::size_t offset;
  std::vector<std::string> words;
};

struct IncludeSite {
  std::size_t file;
  unsigned line;
  bool isOptional;
};

/// What one source defines and includes, in the branches that count. It outlives the text.
struct CodeMap {
  std::size_t file = 0;
  std::vector<Definition> definitions;
  std::vector<IncludeSite> includes;
  /// The names of data members and of variables at file scope, which may hold a function.
  std::vector<Key> valueNames;
  std::vector<MacroCall> macroCalls;
  std::vector<Macro> macros;

  /// The text of one definition, or a piece of it, with that definition's index.
  struct Holder {
    Span span;
    std::size_t definition;
  };
  /// Each list is sorted and apart. A lambda counts as part of its function.
  std::vector<Holder> macroTexts;
  std::vector<Holder> codeTexts;

  /// The macro, or else the other definition, whose text holds an offset. Null if none does.
  [[nodiscard]] const Definition *definitionAt(std::size_t offset) const;
};

CodeMap mapCode(const SourceFile &file, const Branches &branches);

/// Whether a function of this name that a tree declares stands for the toolkit's own.
bool isToolkitsName(const RuleSet &rules, llvm::StringRef name);

/// Settles the space of the functions that macros mark, and adds those that macros define. The
/// maps are in the order of their files.
void applyMacros(std::vector<CodeMap> &maps, const Tree &tree);

} // namespace musaport
