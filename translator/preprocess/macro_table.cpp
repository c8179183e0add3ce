#include "preprocess/macro_table.h"

namespace musaport {

void MacroTable::add(std::vector<Macro> macros) {
  for (Macro &macro : macros) {
    const Macro &kept = macros_.emplace_back(std::move(macro));
    auto &namesakes = byName_[kept.name()];
    namesakes.insert(std::ranges::upper_bound(namesakes, kept.file(), {}, &Macro::file), &kept);
  }
}

MacroTable::Definitions MacroTable::definitionsOf(llvm::StringRef name) const {
  const auto found = byName_.find(name);
  return found != byName_.end() ? Definitions(found->second) : Definitions();
}

MacroTable::Definitions MacroTable::definitionsAt(llvm::StringRef name, std::size_t file,
                                                  std::size_t offset) const {
  const Definitions all = definitionsOf(name);
  const auto own = std::ranges::equal_range(all, file, {}, &Macro::file);
  // An #undef ends all definitions before it, so lifetimes end in the order in which they start.
  const auto *first = std::ranges::partition_point(
      own, [&](const Macro *macro) { return macro->lifetime().end <= offset; });
  const auto *last = std::ranges::partition_point(
      own, [&](const Macro *macro) { return macro->lifetime().begin <= offset; });
  if (first < last)
    return {first, last};
  return tree_.nearest(all, tree_.entries()[file], std::mem_fn(&Macro::file));
}

} // namespace musaport
