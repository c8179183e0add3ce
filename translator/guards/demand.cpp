#include "guards/demand.h"

#include "llvm/ADT/DenseMap.h"

namespace musaport::guards {
namespace {

ShortKey shorten(std::uint64_t key) {
  // DenseMap reserves the two highest values.
  return static_cast<ShortKey>(key) >> 1U;
}

/// Only a guard could take a function's variable away from its uses.
bool isLocal(const Definition &definition) {
  return definition.kind == Definition::Kind::Variable && definition.key != keyOf(definition.name);
}

class DependencyFinder {
public:
  DependencyFinder(const Outline &file, const ShortKeys &asked) : asked_(asked) {
    for (const Definition &definition : file.definitions) {
      // An operator goes by its parenthesis, and nothing calls it by that.
      if (definition.name == "(")
        continue;
      const ShortKey key = shorten(definition.key);
      if (asked.contains(key))
        pending_.push_back(&definition);
      else
        others_[key].push_back(&definition);
    }
  }

  ShortKeys run() && {
    while (!pending_.empty()) {
      const Definition &definition = *pending_.pop_back_val();
      addTestsAround(*definition.branch);
      for (const std::string &word : definition.body.words)
        if (!llvm::is_contained(definition.parameters, word))
          add(shortKeyOf(word));
      for (const Stretch *stretch : definition.stretches) {
        addTestsAround(*stretch->branch);
        for (const Use &use : stretch->uses)
          add(shorten(use.key));
      }
    }
    return std::move(found_);
  }

private:
  void add(ShortKey key) {
    if (!asked_.contains(key) && found_.insert(key).second)
      llvm::append_range(pending_, others_.lookup(key));
  }

  void addTestsAround(const Branch &branch) {
    for (const Chain *chain = branch.chain; chain != nullptr && followed_.insert(chain).second;
         chain = chain->parent->chain)
      for (const Branch *each : chain->branches)
        for (const std::string &word : each->condition.words)
          add(shortKeyOf(word));
  }

  const ShortKeys &asked_;
  ShortKeys found_;
  llvm::SmallVector<const Definition *> pending_;
  llvm::DenseMap<ShortKey, llvm::SmallVector<const Definition *, 1>> others_;
  llvm::DenseSet<const Chain *> followed_;
};

} // namespace

ShortKey shortKeyOf(llvm::StringRef name) {
  return shorten(keyOf(name));
}

void addUses(const Stretch &stretch, ShortKeys &keys) {
  for (const Use &use : stretch.uses)
    keys.insert(shorten(use.key));
}

void addTests(const Outline &file, ShortKeys &keys) {
  for (const Branch &branch : file.branches)
    keys.insert_range(llvm::map_range(branch.condition.words, shortKeyOf));
}

ShortKeys findDependencies(const Outline &file, const ShortKeys &asked) {
  return DependencyFinder(file, asked).run();
}

void keepDefinitions(Outline &file, llvm::function_ref<bool(ShortKey)> isWanted) {
  llvm::DenseSet<const void *> kept{nullptr};
  const auto keep = [&](const void *part, const Branch &home) {
    kept.insert(part);
    for (const Chain *chain = home.chain; kept.insert(chain).second;)
      chain = chain->parent->chain;
  };
  for (const Definition &definition : file.definitions)
    if (isWanted(shorten(definition.key)) && !isLocal(definition))
      keep(&definition, *definition.branch);
  for (Stretch &stretch : file.stretches) {
    const bool isOwned = stretch.owner != nullptr && kept.contains(stretch.owner);
    // A library that the file needs anyway is forgiven in all of it.
    if (isOwned || stretch.flaw.isLibrary)
      keep(&stretch, *stretch.branch);
    if (!isOwned)
      stretch = {stretch.branch, nullptr, std::move(stretch.flaw)};
  }

  const auto isDropped = [&](const void *part) { return !kept.contains(part); };
  // Into a new list, to give the room back.
  const auto prune = [&]<typename Part>(Parts<Part> &parts) {
    const Parts<Part> all = std::move(parts);
    parts = Parts<Part>(llvm::make_filter_range(all, std::not_fn(isDropped)));
  };
  file.branches.remove_if([&](const Branch &branch) { return isDropped(branch.chain); });
  for (Branch &branch : file.branches) {
    prune(branch.chains);
    prune(branch.stretches);
    prune(branch.definitions);
  }
  for (Chain &chain : file.chains)
    chain.function = isDropped(chain.function) ? nullptr : chain.function;
  file.chains.remove_if([&](const Chain &chain) { return isDropped(&chain); });
  file.stretches.remove_if([&](const Stretch &stretch) { return isDropped(&stretch); });
  file.definitions.remove_if([&](const Definition &definition) { return isDropped(&definition); });
}

} // namespace musaport::guards
