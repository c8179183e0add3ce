#include "analysis/guards/symbol_table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::guards {
namespace {

/// Calls `visit` on `top` and on each branch inside it.
void forEachBranchIn(const Branch &top, llvm::function_ref<void(const Branch &)> visit) {
  for (std::vector<const Branch *> pending{&top}; !pending.empty();) {
    const Branch &branch = *pending.back();
    pending.pop_back();
    visit(branch);
    for (const Conditional *conditional : branch.conditionals)
      llvm::append_range(pending, conditional->branches);
  }
}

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
  // A header can count on what its includer read before it.
  llvm::copy_if(around(all, mostSearched), std::back_inserter(fitting),
                [&](const Definition *definition) {
                  return definition->kind == Definition::Kind::Macro ||
                         (file.isHeader && definition->kind == Definition::Kind::Function);
                });
  return around(fitting, mostKept).vec();
}

} // namespace

SymbolTable::SymbolTable(std::vector<std::unique_ptr<Outline>> outlines, const RuleSet &rules)
    : rules_(rules), outlines_(std::move(outlines)) {
  std::vector<std::pair<const Guard *, Mention>> starts;
  const auto addMentions = [&](const Expression &expression, const Mention &mention) {
    for (const std::string &word : expression.mentions())
      if (llvm::isAlpha(word.front()) || word.front() == '_')
        mentions_[keyOf(word)].push_back(mention);
    for (const Guard *guard : expression.guards)
      if (guard != nullptr)
        starts.emplace_back(guard, mention);
  };
  for (const auto &outline : outlines_) {
    byIndex_[outline->index] = outline.get();
    for (const Definition &definition : outline->definitions) {
      definitions_[definition.key].push_back(&definition);
      addMentions(definition.body, {nullptr, &definition, outline.get()});
    }
    for (const Branch &branch : outline->branches)
      addMentions(branch.condition, {branch.conditional, nullptr, outline.get()});
  }
  for (const auto &[guard, mention] : starts)
    for (const Conditional *conditional :
         conditionalsByGuard_[guard] = findDependentConditionals(mention))
      guardsByConditional_[conditional].push_back(guard);
  linkUses();
}

llvm::ArrayRef<std::size_t> SymbolTable::includedBy(const Outline &file) {
  const auto [known, isNew] = included_.try_emplace(&file);
  if (!isNew || file.includes.empty())
    return known->second;
  std::vector<std::size_t> &closure = closures_[file.includes];
  if (closure.empty()) {
    llvm::SetVector<std::size_t> reached(file.includes.begin(), file.includes.end());
    for (std::size_t i = 0; i < reached.size(); ++i)
      if (const Outline *includer = byIndex_.lookup(reached[i]))
        reached.insert_range(includer->includes);
    closure.assign(reached.begin(), reached.end());
    llvm::sort(closure);
  }
  return known->second = closure;
}

Symbol *SymbolTable::link(std::uint64_t key, const Outline &file) {
  const auto found = definitions_.find(key);
  if (found == definitions_.end())
    return nullptr;
  std::unique_ptr<Symbol> &symbol = bySymbol_[{key, &file}];
  if (symbol != nullptr)
    return symbol.get();
  symbol = std::make_unique<Symbol>();
  const std::vector<const Definition *> &all = found->second;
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

llvm::ArrayRef<SymbolTable::Mention> SymbolTable::mentionsOf(const Definition &macro) {
  if (const auto found = mentions_.find(macro.key); found != mentions_.end()) {
    for (const Mention &mention : found->second)
      for (const Definition *meant : find(macro.key, *mention.file)->definitions)
        mentionsByMacro_[meant].push_back(mention);
    mentions_.erase(found);
  }
  const auto found = mentionsByMacro_.find(&macro);
  return found != mentionsByMacro_.end() ? llvm::ArrayRef(found->second)
                                         : llvm::ArrayRef<Mention>();
}

llvm::ArrayRef<const Conditional *> SymbolTable::findDependentConditionals(const Mention &start) {
  const auto [known, isNew] = dependents_.try_emplace({start.conditional, start.macro});
  if (!isNew)
    return known->second;
  llvm::SetVector<const Conditional *> conditionals;
  llvm::SetVector<const Definition *> macros;
  const auto add = [&](const Mention &mention) {
    if (mention.macro != nullptr)
      macros.insert(mention.macro);
    if (mention.conditional == nullptr || !conditionals.insert(mention.conditional))
      return;
    for (const Branch *top : mention.conditional->branches)
      forEachBranchIn(*top, [&](const Branch &branch) {
        for (const Definition *definition : branch.definitions)
          if (definition->kind <= Definition::Kind::Undef)
            macros.insert(definition);
      });
  };
  add(start);
  for (std::size_t next = 0; next < macros.size();)
    llvm::for_each(mentionsOf(*macros[next++]), add);
  known->second.assign(conditionals.begin(), conditionals.end());
  return known->second;
}

void SymbolTable::setLeaders(const llvm::DenseMap<const Guard *, const Guard *> &leaders) {
  for (const auto &outline : outlines_)
    for (Guard &guard : outline->guards)
      guard.follows = leaders.lookup(&guard);
  for (auto &[conditional, guards] : guardsByConditional_)
    llvm::erase_if(guards, [](const Guard *guard) { return guard->follows != nullptr; });
}

/// A file that needs another library whatever its guards say will be ported to MUSA's by hand, so
/// that library is no reason to choose a branch.
void SymbolTable::forgiveLibraries(Outline &outline) const {
  if (llvm::none_of(outline.regions, [&](const Region &region) {
        return region.flaw.isLibrary && guardedBranch(*region.branch) == nullptr;
      }))
    return;
  for (Region &region : outline.regions)
    if (region.flaw.isLibrary)
      region.flaw = {};
}

/// Keeps only the uses of names all of whose definitions can be flawed or can go.
void SymbolTable::linkUses() {
  llvm::SetVector<const Definition *> failing;
  for (const auto &outline : outlines_) {
    forgiveLibraries(*outline);
    for (const Definition &definition : outline->definitions)
      if (guardedBranch(*definition.branch) != nullptr ||
          (definition.branch->conditional != nullptr && !definition.branch->definesItsTest))
        failing.insert(&definition);
    for (Region &region : outline->regions) {
      if (region.owner != nullptr && region.flaw.harm != Harm::None)
        failing.insert(region.owner);
      for (Use &use : region.uses) {
        Symbol *symbol = link(use.key, *outline);
        use.symbol = symbol;
        if (symbol == nullptr)
          continue;
        if (symbol->users.empty())
          for (const Definition *definition : symbol->definitions)
            symbolsOf_[definition].push_back(symbol);
        symbol->users.push_back(&region);
      }
    }
  }
  for (std::size_t i = 0; i < failing.size(); ++i)
    for (Symbol *symbol : symbolsOf_.lookup(failing[i]))
      if (++symbol->failing == symbol->definitions.size())
        for (const Region *user : symbol->users)
          if (user->owner != nullptr)
            failing.insert(user->owner);
  for (const auto &outline : outlines_)
    for (Region &region : outline->regions)
      llvm::erase_if(region.uses, [](const Use &use) {
        return use.symbol == nullptr ||
               use.symbol->failing < std::max<std::size_t>(use.symbol->definitions.size(), 1);
      });
}

llvm::ArrayRef<const Guard *> SymbolTable::guardsOf(const Conditional &conditional) const {
  const auto found = guardsByConditional_.find(&conditional);
  return found != guardsByConditional_.end() ? llvm::ArrayRef(found->second)
                                             : llvm::ArrayRef<const Guard *>();
}

const Branch *SymbolTable::guardedBranch(const Branch &branch) const {
  for (const Branch *at = &branch; at->conditional != nullptr; at = at->conditional->parent)
    if (guardsByConditional_.contains(at->conditional))
      return at;
  return nullptr;
}

void SymbolTable::addAffected(const Guard &guard, Affected &affected) const {
  llvm::SetVector<const Definition *> changed;
  const auto addRegion = [&](const Region *region) {
    affected.regions.insert(region);
    if (region->owner != nullptr)
      changed.insert(region->owner);
  };
  for (const Conditional *conditional : conditionalsOf(guard))
    for (const Branch *top : conditional->branches)
      forEachBranchIn(*top, [&](const Branch &branch) {
        affected.conditionals.insert(branch.conditional);
        changed.insert_range(branch.definitions);
        llvm::for_each(branch.regions, addRegion);
      });
  // Callers further up than this rarely have a guard to weigh, and would make the choice quadratic.
  constexpr int farthestCaller = 12;
  std::size_t next = 0;
  for (int distance = 0; distance < farthestCaller; ++distance)
    for (const std::size_t end = changed.size(); next < end; ++next)
      for (const Symbol *symbol : symbolsOf_.lookup(changed[next]))
        if (symbol->failing == symbol->definitions.size())
          llvm::for_each(symbol->users, addRegion);
}

} // namespace musaport::guards
