#include "guards/outline/symbol_table.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {
namespace {

std::size_t homeOf(const Definition *definition) {
  return definition->branch->file->index;
}

/// What a name may mean where no include tells. Of very many definitions, those of nearby files.
std::vector<const Definition *> guess(llvm::ArrayRef<const Definition *> all, const Outline &file) {
  constexpr std::size_t mostSearched = 512;
  constexpr std::size_t mostKept = 16;
  const auto around = [&](llvm::ArrayRef<const Definition *> list, std::size_t most) {
    const auto own = std::ranges::lower_bound(list, file.index, {}, homeOf) - list.begin();
    return list.take_front(std::max(most, static_cast<std::size_t>(own) + (most / 2)))
        .take_back(most);
  };
  std::vector<const Definition *> fitting;
  // A header can count on what its includer read before it, and a source on another source.
  llvm::copy_if(around(all, mostSearched), std::back_inserter(fitting),
                [&](const Definition *definition) {
                  return definition->kind == Definition::Kind::Macro ||
                         (definition->kind == Definition::Kind::Function &&
                          (file.isHeader || !definition->branch->file->isHeader));
                });
  return around(fitting, mostKept).vec();
}

} // namespace

SymbolTable::SymbolTable(std::vector<std::unique_ptr<Outline>> outlines,
                         const IncludeGraph &includes)
    : outlines_(std::move(outlines)), includes_(includes) {
  for (const auto &outline : outlines_)
    for (const Definition &definition : outline->definitions)
      definitions_[definition.key].push_back(&definition);
  for (const auto &outline : outlines_) {
    for (Region &region : outline->regions) {
      for (Use &use : region.uses) {
        Symbol *symbol = find(use.key, *outline);
        use.symbol = symbol;
        if (symbol == nullptr)
          continue;
        if (symbol->users.empty())
          for (const Definition *definition : symbol->definitions)
            symbolsOf_[definition].push_back(symbol);
        symbol->users.push_back(&region);
      }
      llvm::erase_if(region.uses, [](const Use &use) { return use.symbol == nullptr; });
    }
  }
}

llvm::ArrayRef<const Symbol *> SymbolTable::symbolsOf(const Definition &definition) const {
  const auto found = symbolsOf_.find(&definition);
  return found != symbolsOf_.end() ? found->second : llvm::ArrayRef<const Symbol *>();
}

llvm::ArrayRef<std::size_t> SymbolTable::includedBy(const Outline &file) {
  const auto [known, isNew] = included_.try_emplace(&file);
  if (!isNew || file.includes.empty())
    return known->second;
  std::vector<std::size_t> &closure = closures_[file.includes];
  if (closure.empty())
    closure = includes_.withIncludes(file.includes);
  return known->second = closure;
}

Symbol *SymbolTable::find(std::uint64_t key, const Outline &file) {
  const auto found = definitions_.find(key);
  if (found == definitions_.end())
    return nullptr;
  std::unique_ptr<Symbol> &symbol = bySymbol_[{key, &file}];
  if (symbol != nullptr)
    return symbol.get();
  symbol = std::make_unique<Symbol>();
  const llvm::ArrayRef<const Definition *> all = found->second;
  const auto addFrom = [&](std::size_t index) {
    llvm::append_range(symbol->definitions, std::ranges::equal_range(all, index, {}, homeOf));
  };
  // Either list can be as long as the tree, so the shorter leads.
  if (const llvm::ArrayRef<std::size_t> included = includedBy(file); included.size() < all.size())
    llvm::for_each(included, addFrom);
  else
    llvm::copy_if(all, std::back_inserter(symbol->definitions), [&](const Definition *definition) {
      return llvm::binary_search(included, homeOf(definition));
    });
  // An include cycle may have led back to the file, whose own definitions come last.
  llvm::erase_if(symbol->definitions,
                 [&](const Definition *each) { return homeOf(each) == file.index; });
  addFrom(file.index);
  symbol->isGuess = symbol->definitions.empty();
  if (symbol->isGuess)
    llvm::append_range(symbol->definitions, guess(all, file));
  return symbol.get();
}

} // namespace musaport::guards
