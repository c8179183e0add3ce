#include "index/index.h"

#include "base/parallel.h"

#include "llvm/ADT/SetVector.h"

namespace musaport {

Index::Index(std::vector<CodeMap> maps, const Tree &tree) : tree_(tree), maps_(std::move(maps)) {
  applyMacros(maps_, tree);
  std::vector<IncludeGraph::Edge> edges;
  for (const CodeMap &map : maps_) {
    byFile_[map.file] = &map;
    valueNames_.insert_range(map.valueNames);
    for (const IncludeSite &include : map.includes)
      edges.push_back(
          {static_cast<std::uint32_t>(map.file), static_cast<std::uint32_t>(include.file)});
    for (const Definition &definition : map.definitions) {
      all_.push_back(&definition);
      for (const Key key : definition.keys)
        byName_[key].push_back(&definition);
      if (definition.isTemplate || definition.isMacro())
        generic_.insert_range(definition.keys);
      if (!definition.pastes.empty())
        pasters_.push_back(&definition);
    }
  }
  includes_ = IncludeGraph(std::move(edges));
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

/// It goes through the shorter list, since a tree may define one name in thousands of files.
Index::Definitions Index::within(llvm::ArrayRef<std::size_t> files,
                                 llvm::ArrayRef<const Definition *> list) {
  const auto fileOf = [](const Definition *each) { return each->place.file; };
  Definitions found;
  if (list.size() <= files.size())
    llvm::copy_if(list, std::back_inserter(found),
                  [&](const Definition *each) { return llvm::binary_search(files, fileOf(each)); });
  else
    for (const std::size_t file : files)
      llvm::append_range(found, std::ranges::equal_range(list, file, {}, fileOf));
  return found;
}

Index::Definitions Index::pastersOf(llvm::StringRef name) const {
  return Definitions(llvm::make_filter_range(pasters_, [&](const Definition *each) {
    return llvm::any_of(each->pastes,
                        [&](const NamePattern &paste) { return paste.matches(name); });
  }));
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

IncludeGraph::Files findSourcesNearDeviceCode(const Survey &survey,
                                              llvm::ArrayRef<std::size_t> others) {
  SoughtNames deviceCode;
  deviceCode.insert("__global__");
  deviceCode.insert("__device__");
  IncludeGraph::Files files = others.vec();
  for (const auto [index, summary] : llvm::enumerate(survey.files))
    if (deviceCode.mayBeIn(summary.names()))
      files.push_back(index);
  files = survey.includeGraph.withUnitMates(files);
  std::erase_if(files, [&](std::size_t file) { return !survey.tree.entries()[file].isCode(); });
  return files;
}

std::unique_ptr<Index> indexAllBranches(const Survey &survey, llvm::ArrayRef<std::size_t> files,
                                        unsigned jobs) {
  std::vector<CodeMap> maps;
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) {
        return mapCode(SourceFile(survey, survey.tree.entries()[files[i]]), {});
      },
      [&](std::size_t, CodeMap map) { maps.push_back(std::move(map)); });
  return std::make_unique<Index>(std::move(maps), survey.tree);
}

} // namespace musaport
