#include "analysis/guards/dependencies.h"

#include "llvm/ADT/DenseMap.h"

namespace musaport::guards {
namespace {

NameHash shorten(std::uint64_t key) {
  // DenseMap reserves the two highest values.
  return static_cast<NameHash>(key) >> 1U;
}

/// Only a guard could take a function's variable away from its uses.
bool isLocal(const Definition &definition) {
  return definition.kind == Definition::Kind::Variable && definition.key != keyOf(definition.name);
}

class DependencyFinder {
public:
  DependencyFinder(const Outline &file, const NameHashes &asked) : asked_(asked) {
    for (const Definition &definition : file.definitions) {
      // An operator goes by its parenthesis, and nothing calls it by that.
      if (definition.name == "(")
        continue;
      const NameHash key = shorten(definition.key);
      if (asked.contains(key))
        pending_.push_back(&definition);
      else
        others_[key].push_back(&definition);
    }
  }

  NameHashes run() && {
    while (!pending_.empty()) {
      const Definition &definition = *pending_.pop_back_val();
      addTestsAround(*definition.branch);
      const auto parameters = definition.macro != nullptr ? definition.macro->parameters()
                                                          : llvm::SmallVector<llvm::StringRef>();
      for (const std::string &word : definition.body.words)
        if (!llvm::is_contained(parameters, word))
          add(hashOfName(word));
      for (const Region *region : definition.regions) {
        addTestsAround(*region->branch);
        for (const Use &use : region->uses)
          add(shorten(use.key));
      }
    }
    return std::move(found_);
  }

private:
  void add(NameHash key) {
    if (!asked_.contains(key) && found_.insert(key).second)
      llvm::append_range(pending_, others_.lookup(key));
  }

  void addTestsAround(const Branch &branch) {
    for (const Conditional *conditional = branch.conditional;
         conditional != nullptr && followed_.insert(conditional).second;
         conditional = conditional->parent->conditional)
      for (const Branch *each : conditional->branches)
        for (const std::string &word : each->condition.mentions())
          add(hashOfName(word));
  }

  const NameHashes &asked_;
  NameHashes found_;
  llvm::SmallVector<const Definition *> pending_;
  llvm::DenseMap<NameHash, llvm::SmallVector<const Definition *, 1>> others_;
  llvm::DenseSet<const Conditional *> followed_;
};

} // namespace

NameHash hashOfName(llvm::StringRef name) {
  return shorten(keyOf(name));
}

void addUses(const Region &region, NameHashes &keys) {
  for (const Use &use : region.uses)
    keys.insert(shorten(use.key));
}

void addTests(const Outline &file, NameHashes &keys) {
  for (const Branch &branch : file.branches)
    keys.insert_range(llvm::map_range(branch.condition.mentions(), hashOfName));
}

NameHashes findDependencies(const Outline &file, const NameHashes &asked) {
  return DependencyFinder(file, asked).run();
}

void keepDefinitions(Outline &file, llvm::function_ref<bool(NameHash)> isWanted) {
  llvm::DenseSet<const void *> kept{nullptr};
  const auto keep = [&](const void *part, const Branch &home) {
    kept.insert(part);
    for (const Conditional *conditional = home.conditional; kept.insert(conditional).second;)
      conditional = conditional->parent->conditional;
  };
  for (const Definition &definition : file.definitions)
    if (isWanted(shorten(definition.key)) && !isLocal(definition))
      keep(&definition, *definition.branch);
  for (Region &region : file.regions) {
    const bool isOwned = region.owner != nullptr && kept.contains(region.owner);
    // A library that the file needs anyway is forgiven in all of it.
    if (isOwned || region.flaw.isLibrary)
      keep(&region, *region.branch);
    if (!isOwned)
      region = {region.branch, nullptr, std::move(region.flaw)};
  }

  const auto isDropped = [&](const void *part) { return !kept.contains(part); };
  // Into a new list, to give the room back.
  const auto prune = [&]<typename Part>(PointerList<Part> &parts) {
    const PointerList<Part> all = std::move(parts);
    parts = PointerList<Part>(llvm::make_filter_range(all, std::not_fn(isDropped)));
  };
  file.branches.remove_if([&](const Branch &branch) { return isDropped(branch.conditional); });
  for (Branch &branch : file.branches) {
    prune(branch.conditionals);
    prune(branch.regions);
    prune(branch.definitions);
  }
  for (Conditional &conditional : file.conditionals)
    conditional.function = isDropped(conditional.function) ? nullptr : conditional.function;
  file.conditionals.remove_if(
      [&](const Conditional &conditional) { return isDropped(&conditional); });
  file.regions.remove_if([&](const Region &region) { return isDropped(&region); });
  file.definitions.remove_if([&](const Definition &definition) { return isDropped(&definition); });
}

} // namespace musaport::guards
