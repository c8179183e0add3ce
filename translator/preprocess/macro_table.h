#pragma once

#include "base/characters.h"
#include "base/tree.h"
#include "lex/scanner.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <string>
#include <vector>

namespace musaport {

/// A #define that outlives its file's text. A tree has many and expands few, so each is kept in one
/// string until then.
struct Macro {
  struct BodyToken {
    llvm::StringRef text;
    std::size_t offset;
  };

  [[nodiscard]] llvm::StringRef name() const { return llvm::StringRef(packed).split('\0').first; }
  [[nodiscard]] bool isUndefinedLater() const { return lifetime.end != SIZE_MAX; }
  [[nodiscard]] llvm::SmallVector<llvm::StringRef> parameters() const;
  [[nodiscard]] llvm::SmallVector<BodyToken, 32> body() const;

  /// The name and each parameter with a NUL after it, and another NUL. Then for each token of the
  /// body, in LEB128, its distance from the one before and its size; and its text.
  std::string packed;
  std::size_t file = 0;
  /// From its definition to its #undef in the same file.
  Span lifetime;
  bool isFunctionLike = false;
  bool isVariadic = false;
  bool hasPaste = false;
};

/// The macros of a file that mention any identifier.
std::vector<Macro> findMacros(const ScannedFile &file, std::size_t fileIndex);

/// The macros of a whole tree.
class MacroTable {
public:
  explicit MacroTable(const Tree &tree) : tree_(tree) {}

  void add(std::vector<Macro> macros);
  /// Call once, after the last add().
  void findPastingMacros();

  /// Whether expanding `name` can lead to a `##`.
  [[nodiscard]] bool pastes(llvm::StringRef name) const {
    return mayBeName(name) && pasting_.contains(name);
  }
  [[nodiscard]] auto pastingNames() const { return pasting_.keys(); }
  [[nodiscard]] bool defines(llvm::StringRef name) const {
    return mayBeName(name) && byName_.contains(name);
  }

  /// What `name` can mean at a place: that file's live definitions, or else the nearest others.
  [[nodiscard]] std::vector<const Macro *> definitionsAt(llvm::StringRef name, std::size_t file,
                                                         std::size_t offset) const;
  /// How many definitions that search may go through.
  [[nodiscard]] std::size_t countDefinitionsIn(llvm::StringRef name, std::size_t file) const {
    return definitionsIn(name, file).size();
  }
  [[nodiscard]] const std::deque<Macro> &macros() const { return macros_; }

private:
  /// Punctuation is no macro, and need not be looked up.
  static bool mayBeName(llvm::StringRef word) {
    return !word.empty() &&
           (isNamePart(word.front()) || word.front() == '$' || word.front() == '\\');
  }
  [[nodiscard]] llvm::ArrayRef<const Macro *> definitionsIn(llvm::StringRef name,
                                                            std::size_t file) const;

  const Tree &tree_;
  std::deque<Macro> macros_;
  /// In the order of their files.
  llvm::StringMap<std::vector<const Macro *>> byName_;
  llvm::StringSet<> pasting_;
};

} // namespace musaport
