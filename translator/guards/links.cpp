#include "guards/links.h"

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
    for (const Chain *chain : branch.chains)
      llvm::append_range(pending, chain->branches);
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

Links::Links(std::vector<std::unique_ptr<Outline>> outlines) : outlines_(std::move(outlines)) {
  std::vector<std::pair<const Site *, Mention>> starts;
  const auto addMentions = [&](const Expression &expression, const Mention &mention) {
    for (const std::string &word : expression.words)
      if (llvm::isAlpha(word.front()) || word.front() == '_')
        mentions_[keyOf(word)].push_back(mention);
    for (const Site *site : expression.sites)
      if (site != nullptr)
        starts.emplace_back(site, mention);
  };
  for (const auto &outline : outlines_) {
    byIndex_[outline->index] = outline.get();
    for (const Definition &definition : outline->definitions) {
      definitions_[definition.key].push_back(&definition);
      addMentions(definition.body, {nullptr, &definition, outline.get()});
    }
    for (const Branch &branch : outline->branches)
      addMentions(branch.condition, {branch.chain, nullptr, outline.get()});
  }
  for (const auto &[site, mention] : starts)
    followSite(*site, mention);
  linkUses();
}

const std::vector<std::size_t> &Links::includedBy(const Outline &file) {
  const auto [found, isNew] = included_.try_emplace(&file);
  if (!isNew)
    return found->second;
  llvm::SetVector<std::size_t> reached;
  reached.insert(file.index);
  for (std::size_t i = 0; i < reached.size(); ++i)
    if (const Outline *includer = byIndex_.lookup(reached[i]))
      reached.insert_range(includer->includes);
  found->second.assign(reached.begin() + 1, reached.end());
  llvm::sort(found->second);
  return found->second;
}

Symbol *Links::link(std::uint64_t key, const Outline &file) {
  const auto found = definitions_.find(key);
  if (found == definitions_.end())
    return nullptr;
  std::unique_ptr<Symbol> &symbol = symbols_[{key, &file}];
  if (symbol != nullptr)
    return symbol.get();
  symbol = std::make_unique<Symbol>();
  const std::vector<const Definition *> &all = found->second;
  const auto addFrom = [&](std::size_t index) {
    llvm::append_range(symbol->definitions, std::ranges::equal_range(all, index, {}, homeOf));
  };
  // Either list can be as long as the tree, so the shorter leads.
  if (const std::vector<std::size_t> &included = includedBy(file); included.size() < all.size())
    llvm::for_each(included, addFrom);
  else
    llvm::copy_if(all, std::back_inserter(symbol->definitions), [&](const Definition *definition) {
      return llvm::binary_search(included, homeOf(definition));
    });
  addFrom(file.index);
  symbol->isGuess = symbol->definitions.empty();
  if (symbol->isGuess)
    llvm::append_range(symbol->definitions, guess(all, file));
  return symbol.get();
}

llvm::ArrayRef<Links::Mention> Links::mentionsOf(const Definition &macro) {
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

void Links::followSite(const Site &site, const Mention &start) {
  llvm::SetVector<const Chain *> chains;
  llvm::SetVector<const Definition *> macros;
  const auto add = [&](const Mention &mention) {
    if (mention.macro != nullptr)
      macros.insert(mention.macro);
    if (mention.chain == nullptr || !chains.insert(mention.chain))
      return;
    for (const Branch *top : mention.chain->branches)
      forEachBranchIn(*top, [&](const Branch &branch) {
        for (const Definition *definition : branch.definitions)
          if (definition->kind <= Definition::Kind::Undef)
            macros.insert(definition);
      });
  };
  add(start);
  for (std::size_t next = 0; next < macros.size();)
    llvm::for_each(mentionsOf(*macros[next++]), add);
  for (const Chain *chain : chains)
    sitesByChain_[chain].push_back(&site);
  chainsBySite_[&site].assign(chains.begin(), chains.end());
}

/// A file that needs another library whatever its guards say will be ported to MUSA's by hand, so
/// that library is no reason to choose a branch.
void Links::forgiveLibraries(Outline &outline) const {
  if (llvm::none_of(outline.stretches, [&](const Stretch &stretch) {
        return stretch.flaw.isLibrary && guardedBranch(*stretch.branch) == nullptr;
      }))
    return;
  for (Stretch &stretch : outline.stretches)
    if (stretch.flaw.isLibrary)
      stretch.flaw = {};
}

/// Keeps only the uses of names all of whose definitions can be flawed or can go.
void Links::linkUses() {
  llvm::SetVector<const Definition *> failing;
  for (const auto &outline : outlines_) {
    forgiveLibraries(*outline);
    for (const Definition &definition : outline->definitions)
      if (guardedBranch(*definition.branch) != nullptr ||
          (definition.branch->chain != nullptr && !definition.branch->definesItsTest))
        failing.insert(&definition);
    for (Stretch &stretch : outline->stretches) {
      if (stretch.owner != nullptr && stretch.flaw.harm != Harm::None)
        failing.insert(stretch.owner);
      for (Use &use : stretch.uses) {
        Symbol *symbol = link(use.key, *outline);
        use.symbol = symbol;
        if (symbol == nullptr)
          continue;
        if (symbol->users.empty())
          for (const Definition *definition : symbol->definitions)
            symbolsOf_[definition].push_back(symbol);
        symbol->users.push_back(&stretch);
      }
    }
  }
  for (std::size_t i = 0; i < failing.size(); ++i)
    for (Symbol *symbol : symbolsOf_.lookup(failing[i]))
      if (++symbol->failing == symbol->definitions.size())
        for (const Stretch *user : symbol->users)
          if (user->owner != nullptr)
            failing.insert(user->owner);
  for (const auto &outline : outlines_)
    for (Stretch &stretch : outline->stretches)
      llvm::erase_if(stretch.uses, [](const Use &use) {
        return use.symbol == nullptr ||
               use.symbol->failing < std::max<std::size_t>(use.symbol->definitions.size(), 1);
      });
}

llvm::ArrayRef<const Site *> Links::sitesOf(const Chain &chain) const {
  const auto found = sitesByChain_.find(&chain);
  return found != sitesByChain_.end() ? llvm::ArrayRef(found->second)
                                      : llvm::ArrayRef<const Site *>();
}

const Branch *Links::guardedBranch(const Branch &branch) const {
  for (const Branch *at = &branch; at->chain != nullptr; at = at->chain->parent)
    if (sitesByChain_.contains(at->chain))
      return at;
  return nullptr;
}

void Links::addReach(const Site &site, Reach &reach) const {
  llvm::SetVector<const Definition *> changed;
  const auto addStretch = [&](const Stretch *stretch) {
    reach.stretches.insert(stretch);
    if (stretch->owner != nullptr)
      changed.insert(stretch->owner);
  };
  for (const Chain *chain : chainsOf(site))
    for (const Branch *top : chain->branches)
      forEachBranchIn(*top, [&](const Branch &branch) {
        reach.chains.insert(branch.chain);
        changed.insert_range(branch.definitions);
        llvm::for_each(branch.stretches, addStretch);
      });
  // Callers further up than this rarely have a guard to weigh, and would make the choice quadratic.
  constexpr int farthestCaller = 12;
  std::size_t next = 0;
  for (int distance = 0; distance < farthestCaller; ++distance)
    for (const std::size_t end = changed.size(); next < end; ++next)
      for (const Symbol *symbol : symbolsOf_.lookup(changed[next]))
        if (symbol->failing == symbol->definitions.size())
          llvm::for_each(symbol->users, addStretch);
}

} // namespace musaport::guards
