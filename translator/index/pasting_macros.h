#pragma once

#include "preprocess/expander.h"
#include "preprocess/macro_table.h"
#include "rules/rule_set.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {

/// Whether `name` is TORCH_LIBRARY_IMPL or one of its kin, whose second argument is a dispatch key.
inline bool takesDispatchKey(llvm::StringRef name) {
  return name.contains("TORCH_LIBRARY_IMPL");
}

/// The names of the macros whose expansion can lead to a `##`. With `followsKeys`, also of those
/// that can make a dispatch key of PyTorch's from a plain word such as `CUDA`.
llvm::StringSet<> findPastingMacros(const MacroTable &macros, const RuleSet &rules,
                                    bool followsKeys);

/// Expands the macro calls of one file just far enough to see which names they form, and from which
/// written tokens. Where a macro has several definitions, it follows each.
class PasteExpander : private MacroEnvironment {
public:
  /// Gets each token of an expansion, with all of that expansion. With none of it, gets each token
  /// that became a string, and each pasted macro name.
  using Visit = llvm::function_ref<void(const ExpandedToken &, llvm::ArrayRef<ExpandedToken>)>;
  /// What stands for the arguments of a macro that is never called.
  static constexpr WrittenToken unknownArgument{"$", SIZE_MAX};

  PasteExpander(const MacroTable &macros, const llvm::StringSet<> &pasting, const RuleSet &rules)
      : macros_(macros), pasting_(pasting), rules_(rules) {}

  /// False if the expansion was too large to finish.
  bool expandCall(llvm::ArrayRef<Token> call, std::size_t file, Visit visit);
  void expandUncalled(const Macro &macro, Visit visit);

  [[nodiscard]] auto usedMacros() const { return expander_.usedMacros(); }

private:
  bool expandAt(std::size_t file, std::size_t offset, Visit visit,
                llvm::function_ref<Expander::Result(Expander::Options)> expand);
  Definitions definitionsOf(const Use &use) override;
  void noteExpanded(const ExpandedToken &name) override;
  void noteStringized(const ExpandedToken &token) override { visit_(token, {}); }
  [[nodiscard]] bool isHandedPastingMacro(const Use &use) const;
  [[nodiscard]] const Macro *chooseForArgument(MacroTable::Definitions definitions) const;

  const MacroTable &macros_;
  const llvm::StringSet<> &pasting_;
  const RuleSet &rules_;
  Expander expander_{*this};
  Visit visit_;
  std::size_t file_ = 0;
  std::size_t offset_ = 0;
  /// Over all calls, so that a file's time stays in proportion to its size.
  std::size_t spent_ = 0;
  std::size_t calls_ = 0;
};

} // namespace musaport
