#include "index/index.h"

#include "llvm/ADT/SetVector.h"

namespace musaport {

Index::Index(std::vector<CodeMap> maps, const Tree &tree) : tree_(tree), maps_(std::move(maps)) {
  applyMacros(maps_, tree);
  for (const CodeMap &map : maps_) {
    byFile_[map.file] = &map;
    valueNames_.insert_range(map.valueNames);
    for (const IncludeSite &include : map.includes)
      includers_[include.file].push_back(map.file);
    for (const Definition &definition : map.definitions) {
      all_.push_back(&definition);
      for (const Key key : definition.keys)
        byName_[key].push_back(&definition);
      if (definition.isTemplate || definition.isMacro())
        generic_.insert_range(definition.keys);
    }
  }
  // What a device function or a static member names is reached through that, and so needs no guess.
  llvm::DenseSet<Key> named;
  llvm::DenseSet<Key> mentioned;
  for (const Definition *definition : all_)
    for (const Use &use : definition->uses) {
      if (!byName_.contains(use.name))
        continue;
      if (!definition->isFunction() || definition->space != Space::Device) {
        mentioned.insert(use.name);
        if (use.form == Use::Form::Name && (definition->isFunction() || !definition->isMember))
          named.insert(use.name);
      }
      if (Definitions &users = users_[use.name]; users.empty() || users.back() != definition)
        users.push_back(definition);
    }
  llvm::copy_if(all_, std::back_inserter(callables_), [&](const Definition *each) {
    if (!each->isDeviceFunction())
      return false;
    if (each->isFunctionObject)
      return each->keys.empty() || mentioned.contains(each->keys.front());
    return !each->isImplicit && named.contains(each->keys.front());
  });
}

llvm::ArrayRef<const Definition *> Index::find(const ByName &table, Key key) {
  const auto found = table.find(key);
  return found != table.end() ? found->second : llvm::ArrayRef<const Definition *>();
}

std::vector<std::size_t> Index::unitMatesOf(std::size_t file) const {
  llvm::SetVector<std::size_t, std::vector<std::size_t>> files;
  files.insert(file);
  for (std::size_t i = 0; i < files.size(); ++i)
    if (const auto found = includers_.find(files[i]); found != includers_.end())
      files.insert_range(found->second);
  for (std::size_t i = 0; i < files.size(); ++i)
    if (const CodeMap *map = mapOf(files[i]))
      files.insert_range(llvm::map_range(map->includes, std::mem_fn(&IncludeSite::file)));
  std::vector<std::size_t> sorted = files.takeVector();
  std::ranges::sort(sorted);
  return sorted;
}

llvm::DenseSet<const Definition *> Index::findUnitDependent() const {
  llvm::DenseSet<std::pair<std::size_t, std::size_t>> includes;
  for (const CodeMap &map : maps_)
    for (const IncludeSite &include : map.includes)
      includes.insert({map.file, include.file});
  // A name means the same in all units if one file defines it, and its user is or includes that.
  const auto isSettled = [&](const Use &use, std::size_t file) {
    const llvm::ArrayRef<const Definition *> meanings = definitionsOf(use.name);
    if (use.isCall() && namesValue(use.name))
      return false;
    if (meanings.empty())
      return true;
    const std::size_t home = meanings.front()->place.file;
    return home == meanings.back()->place.file && (home == file || includes.contains({file, home}));
  };
  llvm::SetVector<const Definition *> dependent;
  for (const Definition *each : all_)
    if (each->callsValue || !each->pastes.empty() || each->space == Space::Kernel ||
        llvm::any_of(each->uses, [&](const Use &use) { return !isSettled(use, each->place.file); }))
      dependent.insert(each);
  llvm::DenseSet<Key> followed;
  for (std::size_t i = 0; i < dependent.size(); ++i)
    for (const Key key : dependent[i]->keys)
      if (followed.insert(key).second)
        dependent.insert_range(usersOf(key));
  return {dependent.begin(), dependent.end()};
}

llvm::DenseSet<const Definition *> Index::reachedByHostCode() const {
  std::vector<const Definition *> pending;
  // Data without a name is a macro's call at file scope, and a function without one a lambda.
  llvm::copy_if(all_, std::back_inserter(pending), [](const Definition *each) {
    return each->keys.empty() || each->isHostVariable ||
           (each->isFunction() && each->space == Space::Host);
  });
  llvm::DenseSet<const Definition *> reached(pending.begin(), pending.end());
  llvm::DenseSet<std::pair<Key, unsigned>> followed;
  while (!pending.empty()) {
    const Definition &from = *pending.back();
    pending.pop_back();
    for (const Use &use : from.uses) {
      const bool isHostCall = from.isFunction() && from.space == Space::Host && use.isCall();
      if (use.form == Use::Form::Variable || !followed.insert({use.name, isHostCall}).second)
        continue;
      for (const Definition *each : definitionsOf(use.name)) {
        const bool isOutOfReach =
            each->isFunction() &&
            (each->space == Space::Kernel ||
             (isHostCall && each->space == Space::Device && !each->isImplicit));
        if (!isOutOfReach && reached.insert(each).second)
          pending.push_back(each);
      }
    }
  }
  return reached;
}

} // namespace musaport
