#pragma once

#include "base/tree.h"
#include "scan/scanner.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <string>
#include <vector>

namespace musaport {

/// A #define that outlives its file's text.
struct Macro {
  struct BodyToken {
    std::string text;
    std::size_t offset;
  };

  std::string name;
  std::size_t file = 0;
  /// From its definition to its #undef in the same file.
  Span lifetime;
  bool isFunctionLike = false;
  bool isVariadic = false;
  std::vector<std::string> parameters;
  std::vector<BodyToken> body;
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
  [[nodiscard]] bool pastes(llvm::StringRef name) const { return pasting_.contains(name); }
  [[nodiscard]] auto pastingNames() const { return pasting_.keys(); }
  [[nodiscard]] bool defines(llvm::StringRef name) const { return byName_.contains(name); }

  /// What `name` can mean at a place: that file's live definitions, or else the nearest others.
  [[nodiscard]] std::vector<const Macro *> definitionsAt(llvm::StringRef name, std::size_t file,
                                                         std::size_t offset) const;
  [[nodiscard]] std::size_t countDefinitions(llvm::StringRef name) const {
    return byName_.at(name).size();
  }
  [[nodiscard]] const std::deque<Macro> &macros() const { return macros_; }

private:
  const Tree &tree_;
  std::deque<Macro> macros_;
  llvm::StringMap<std::vector<const Macro *>> byName_;
  llvm::StringSet<> pasting_;
};

} // namespace musaport
