#pragma once

#include "base/tree.h"
#include "preprocess/macro.h"

#include <deque>

namespace musaport {

/// The macros of several files. It holds every definition of a name, since musaport does not know
/// which branches and includes a build takes.
class MacroTable {
public:
  using Definitions = llvm::ArrayRef<const Macro *>;

  explicit MacroTable(const Tree &tree) : tree_(tree) {}

  /// Adds those of one file.
  void add(std::vector<Macro> macros);
  void clear() {
    macros_.clear();
    byName_.clear();
  }

  [[nodiscard]] const std::deque<Macro> &macros() const { return macros_; }
  /// In the order of their files and places.
  [[nodiscard]] Definitions definitionsOf(llvm::StringRef name) const;
  /// What `name` can mean at a place: the definitions of that file that are in force there, or else
  /// those of the nearest files.
  [[nodiscard]] Definitions definitionsAt(llvm::StringRef name, std::size_t file,
                                          std::size_t offset) const;

private:
  const Tree &tree_;
  std::deque<Macro> macros_;
  llvm::StringMap<llvm::SmallVector<const Macro *, 1>> byName_;
};

} // namespace musaport
