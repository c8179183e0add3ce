#pragma once

// musaport's one preprocessor. It never preprocesses a whole file, since a port must keep every
// branch. Analyses hand it single macro calls, #if conditions (condition.h) and array sizes, and it
// expands those by the rules of C++20. Clang's own preprocessor will not do, for two reasons. Each
// resulting token must say where its parts are written, so that they can be edited. And what a name
// means may be unknown or ambiguous, so each analysis answers that itself, as a MacroEnvironment,
// mostly from a MacroTable (macro_table.h).

#include "preprocess/macro.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace musaport {

struct ExpandedToken {
  llvm::StringRef text;
  /// One, or several that `##` has joined. A string from `#` has that operator as its origin.
  llvm::ArrayRef<WrittenToken> origins;
  bool followsSpace = false;
  /// It named a macro inside that macro's own expansion, so it is never expanded.
  bool isPainted = false;

  [[nodiscard]] bool isName() const;
  [[nodiscard]] bool isPasted() const { return origins.size() > 1; }
};

/// Tells an Expander what names mean.
class MacroEnvironment {
public:
  using Definitions = llvm::SmallVector<const Macro *, 2>;
  struct Use {
    const ExpandedToken &name;
    /// Starts with its arguments, if it has any.
    llvm::ArrayRef<ExpandedToken> following;
    bool isInArgument;
  };

  virtual ~MacroEnvironment() = default;

  /// With none, the name stays. With several, the expansion by each follows that by the last.
  virtual Definitions definitionsOf(const Use &use) = 0;
  /// The value of a macro that the compiler defines. It comes before any definition.
  virtual std::optional<int> builtInValue(const ExpandedToken & /*name*/) { return std::nullopt; }
  /// These two see the tokens that an expansion uses up, so that they are not in its result.
  virtual void noteExpanded(const ExpandedToken & /*name*/) {}
  virtual void noteStringized(const ExpandedToken & /*token*/) {}
};

class Expander {
public:
  using Tokens = std::vector<ExpandedToken>;
  /// An expansion can grow exponentially, so each has limits.
  struct Options {
    /// How many tokens may be read or copied.
    std::size_t budget;
    /// How deeply macros and their arguments may nest.
    std::size_t deepest = 32;
    /// Whether the operand of `defined` is left alone, as in #if.
    bool isCondition = false;
  };
  /// It points into the input, and lasts until the next expansion.
  struct Result {
    Tokens tokens;
    /// False if it stopped at a limit.
    bool isComplete;
    std::size_t spent;
  };

  explicit Expander(MacroEnvironment &environment) : environment_(environment) {}

  Result expand(llvm::ArrayRef<WrittenToken> input, Options options);
  /// Expands one definition, with `argument` for each of its parameters.
  Result expandBody(const Macro &macro, const WrittenToken &argument, Options options);

  /// The definitions that have been expanded so far.
  [[nodiscard]] auto usedMacros() const { return llvm::make_first_range(bodies_); }

private:
  struct BodyToken {
    WrittenToken written;
    bool followsSpace;
    /// The index of the parameter that it names, if any.
    std::optional<std::size_t> parameter;
  };
  struct Call {
    const Macro &macro;
    std::vector<Tokens> arguments;
    /// Whether there was not even a comma for the variable arguments.
    bool omitsVariadic = false;
    /// Each argument is expanded at most once, when it is first needed.
    std::vector<std::optional<Tokens>> expandedArguments;
  };
  /// Tokens that wait to be read. While they do, the macro that gave them is not expanded again.
  struct Context {
    Tokens tokens;
    llvm::StringRef macroName;
    std::size_t next = 0;
  };

  // expander.cpp finds macros' names and calls.
  Result run(Options options, llvm::function_ref<Context()> start);
  void rescan(Context context, Tokens &out);
  void push(Context context);
  std::optional<ExpandedToken> next();
  [[nodiscard]] llvm::ArrayRef<ExpandedToken> following() const;
  bool replaceName(const ExpandedToken &name, Tokens &out);
  Tokens readArgumentList();
  bool spend(std::size_t tokens);

  // substitution.cpp builds what a call is replaced by.
  static Call bindArguments(const Macro &macro, llvm::ArrayRef<ExpandedToken> list);
  Context replacementFor(Call call, bool followsSpace);
  llvm::ArrayRef<BodyToken> bodyOf(const Macro &macro);
  Tokens substitute(llvm::ArrayRef<BodyToken> body, Call &call);
  const Tokens &expandedArgument(Call &call, std::size_t index);
  ExpandedToken paste(const ExpandedToken &left, const ExpandedToken &right);
  ExpandedToken stringize(const WrittenToken &hash, llvm::ArrayRef<ExpandedToken> tokens);

  MacroEnvironment &environment_;
  llvm::DenseMap<const Macro *, std::vector<BodyToken>> bodies_;
  /// Holds the new texts and lists of origins of one expansion.
  llvm::BumpPtrAllocator arena_;
  Options options_{};
  std::vector<Context> contexts_;
  /// The contexts below this index belong to an outer rescan(), and are not read.
  std::size_t floor_ = 0;
  bool isInArgument_ = false;
};

} // namespace musaport
