#pragma once

#include "preprocess/macro_table.h"
#include "rules/rule_set.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

namespace musaport {

/// A token as it is written somewhere in the tree.
struct Piece {
  llvm::StringRef text;
  std::size_t file = 0;
  std::size_t offset = 0;
  /// A parameter of a macro that is never called.
  bool isUnknown = false;
};

/// A token of an expansion: one piece, or several that `##` has joined. It lasts for its call.
struct Word {
  llvm::StringRef text;
  llvm::ArrayRef<Piece> pieces;
};

/// Expands macro calls just far enough to see which names they form, and from which pieces.
/// Where a macro has several definitions, it follows each.
class PasteExpander {
public:
  using Visit = llvm::function_ref<void(const Word &)>;

  PasteExpander(const MacroTable &macros, const RuleSet &rules) : macros_(macros), rules_(rules) {}

  /// Visits each word of the expansion of `call`, which stands in `file`, and each word that it
  /// turns into a string. False if the expansion was too large to finish.
  bool expandCall(llvm::ArrayRef<Token> call, std::size_t file, Visit visit);
  /// The same for a macro's body, with unknown arguments.
  bool expandUncalled(const Macro &macro, Visit visit);

  /// The definitions that have been expanded.
  [[nodiscard]] auto reached() const { return llvm::make_first_range(reached_); }

private:
  using Words = llvm::SmallVector<Word, 4>;
  using Arguments = llvm::SmallVector<Words, 4>;

  /// A token of a macro's body, and the index of the parameter that it is, if any.
  struct BodyPiece {
    Piece piece;
    std::optional<std::size_t> parameter;
  };

  static Arguments splitArguments(llvm::ArrayRef<Word> list, const Macro &macro);
  llvm::ArrayRef<BodyPiece> bodyOf(const Macro &macro);
  Word makeWord(const Piece &piece);
  Word join(const Word &left, const Word &right);

  void start(std::size_t file, std::size_t offset, Visit visit);
  void rescan(llvm::ArrayRef<Word> words);
  /// Returns the number of words used, which is 0 if `words` does not start with a call to follow.
  std::size_t expandFirst(llvm::ArrayRef<Word> words);
  void expand(const Macro &macro, const Arguments &arguments, llvm::ArrayRef<Word> rest);
  Words substitute(const Macro &macro, const Arguments &arguments);
  Words expandArgument(llvm::ArrayRef<Word> argument);
  Words withAliasesExpanded(Words argument);
  bool spend(std::size_t words);

  const MacroTable &macros_;
  const RuleSet &rules_;
  llvm::DenseMap<const Macro *, std::vector<BodyPiece>> reached_;
  /// Holds the words of one call.
  llvm::BumpPtrAllocator arena_;
  std::vector<llvm::StringRef> active_;
  Visit visit_;
  /// Where the words of an argument go, in place of being visited.
  Words *expansion_ = nullptr;
  std::size_t file_ = 0;
  std::size_t offset_ = 0;
  std::size_t budget_ = 0;
  /// Over all calls, so that a file's time stays in proportion to its size.
  std::size_t spent_ = 0;
  std::size_t calls_ = 0;
};

} // namespace musaport
