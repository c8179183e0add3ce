#include "kernels/call_graph.h"

#include "llvm/ADT/SetVector.h"

namespace musaport::kernels {
namespace {

std::size_t fileOf(const Definition *definition) {
  return definition->place.file;
}

bool isFunction(const Definition *definition) {
  return definition->kind == Definition::Kind::Function;
}

bool isDeviceFunction(const Definition *definition) {
  return isFunction(definition) &&
         (definition->space == Space::Device || definition->space == Space::Either);
}

bool isCall(const Use &use) {
  return use.form == Use::Form::Call || use.form == Use::Form::MemberCall;
}

/// Only a class's own code can name its member with no object or scope, and a macro may stand
/// there.
bool canName(const Use &use, const Definition &from, const Definition &meant) {
  if (use.form == Use::Form::MemberCall)
    return meant.isMember;
  return !meant.isMember || use.scope != 0 || from.isMember || !isFunction(&from);
}

/// Drops the candidates that are not preferred, unless none would be left.
void prefer(CallGraph::Definitions &candidates,
            llvm::function_ref<bool(const Definition *)> isPreferred) {
  if (llvm::any_of(candidates, isPreferred))
    llvm::erase_if(candidates, std::not_fn(isPreferred));
}

/// Of functions with the use's name, keeps those that its scope and its arguments allow.
void keepPossibleCallees(CallGraph::Definitions &functions, const Use &use,
                         const Definition &from) {
  static const Key standardLibrary = keyOf("std");
  llvm::erase_if(functions, [&](const Definition *function) {
    return use.form == Use::Form::Variable || use.form == Use::Form::Scope ||
           use.scope == standardLibrary || !canName(use, from, *function);
  });
  if (use.scope != 0)
    prefer(functions, [&](const Definition *function) { return function->scope == use.scope; });
  if (use.arguments)
    prefer(functions, [&](const Definition *function) {
      return function->fewestArguments <= use.arguments && use.arguments <= function->mostArguments;
    });
}

} // namespace

CallGraph::CallGraph(const std::vector<CodeMap> &maps, const Tree &tree) : tree_(tree) {
  llvm::DenseSet<Key> generic;
  for (const CodeMap &map : maps) {
    maps_[map.file] = &map;
    valueNames_.insert_range(map.valueNames);
    for (const Include &include : map.includes)
      includers_[include.file].push_back(map.file);
    for (const Definition &definition : map.definitions) {
      all_.push_back(&definition);
      for (const Key key : definition.keys)
        byName_[key].push_back(&definition);
      if (definition.isTemplate || definition.kind == Definition::Kind::Macro)
        generic.insert_range(definition.keys);
    }
  }
  // What a device function or a static member names is reached through that, and so needs no guess.
  llvm::DenseSet<Key> named;
  llvm::DenseSet<Key> mentioned;
  for (const Definition *definition : all_)
    for (const Use &use : definition->uses) {
      if (!isFunction(definition) || definition->space != Space::Device) {
        mentioned.insert(use.name);
        if (use.form == Use::Form::Name && (isFunction(definition) || !definition->isMember))
          named.insert(use.name);
      }
      if (generic.contains(use.name))
        users_[use.name].push_back(definition);
    }
  llvm::copy_if(all_, std::back_inserter(callables_), [&](const Definition *each) {
    if (!isDeviceFunction(each))
      return false;
    if (each->isFunctionObject)
      return each->keys.empty() || mentioned.contains(each->keys.front());
    return !each->isImplicit && named.contains(each->keys.front());
  });
}

llvm::ArrayRef<const Definition *> CallGraph::find(const Index &index, Key key) {
  const auto found = index.find(key);
  return found != index.end() ? found->second : llvm::ArrayRef<const Definition *>();
}

CallGraph::Unit::Unit(const CallGraph &graph, std::size_t file) : graph_(graph) {
  llvm::SetVector<std::size_t, std::vector<std::size_t>> files;
  files.insert(file);
  for (std::size_t i = 0; i < files.size(); ++i)
    if (const auto found = graph.includers_.find(files[i]); found != graph.includers_.end())
      files.insert_range(found->second);
  for (std::size_t i = 0; i < files.size(); ++i)
    if (const CodeMap *map = graph.mapOf(files[i]))
      files.insert_range(llvm::map_range(map->includes, std::mem_fn(&Include::file)));
  files_ = files.takeVector();
  std::ranges::sort(files_);
}

/// It goes through the shorter list, since a tree may define one name in thousands of files.
CallGraph::Definitions CallGraph::Unit::within(llvm::ArrayRef<const Definition *> all) const {
  Definitions found;
  if (all.size() <= files_.size())
    llvm::copy_if(all, std::back_inserter(found),
                  [&](const Definition *each) { return holds(fileOf(each)); });
  else
    for (const std::size_t file : files_)
      llvm::append_range(found, std::ranges::equal_range(all, file, {}, fileOf));
  return found;
}

CallGraph::Definitions CallGraph::Unit::meaningsOf(const Use &use, const Definition &from) const {
  const llvm::ArrayRef<const Definition *> everywhere = find(graph_.byName_, use.name);
  Definitions meanings;
  Definitions functions;
  Definitions absent;
  for (const Definition *each : within(everywhere)) {
    const bool isMeant = each->kind == Definition::Kind::Data
                             ? canName(use, from, *each)
                             : isDeviceFunction(each) && each->isImplicit;
    if (each->kind == Definition::Kind::Macro || (use.form != Use::Form::Variable && isMeant))
      meanings.push_back(each);
    else if (isDeviceFunction(each))
      functions.push_back(each);
    else if (each->kind == Definition::Kind::Absent && each->space != Space::Host && isCall(use))
      absent.push_back(each);
  }
  if (use.scope != 0)
    prefer(meanings, [&](const Definition *each) { return each->scope == use.scope; });
  keepPossibleCallees(absent, use, from);
  // With separate compilation, what a unit only declares is defined in another.
  if (functions.empty() && !absent.empty()) {
    llvm::copy_if(everywhere, std::back_inserter(functions), isDeviceFunction);
    functions = Definitions(graph_.tree_.nearest(llvm::ArrayRef(functions),
                                                 graph_.tree_.entries()[from.place.file], fileOf));
  }
  keepPossibleCallees(functions, use, from);
  llvm::append_range(meanings, functions);
  // A definition outside its class need not repeat `__device__`.
  if (meanings.empty() && llvm::none_of(everywhere, isFunction))
    return absent;
  return meanings;
}

/// The constructors and operators of the types that a template's launchers mention.
CallGraph::Definitions CallGraph::Unit::handedTo(const Definition &kernel) const {
  Definitions found;
  llvm::SetVector<const Definition *> launchers;
  launchers.insert(&kernel);
  for (std::size_t i = 0; i < launchers.size(); ++i)
    for (const Key key : launchers[i]->keys)
      launchers.insert_range(within(find(graph_.users_, key)));
  for (const Definition *launcher : llvm::drop_begin(launchers))
    for (const Use &use : launcher->uses)
      llvm::copy_if(within(find(graph_.byName_, use.name)), std::back_inserter(found),
                    [](const Definition *each) {
                      return isDeviceFunction(each) && each->isImplicit && !each->isFunctionObject;
                    });
  return found;
}

llvm::ArrayRef<const Definition *> CallGraph::Unit::stepsFrom(const Definition &from) {
  const auto [known, isNew] = steps_.try_emplace(&from);
  Definitions &steps = known->second;
  if (!isNew)
    return steps;
  bool callsValue = from.callsValue;
  for (const Use &use : from.uses) {
    const Definitions meanings = meaningsOf(use, from);
    callsValue |=
        isCall(use) && graph_.valueNames_.contains(use.name) && llvm::none_of(meanings, isFunction);
    llvm::append_range(steps, meanings);
  }
  if (callsValue)
    llvm::append_range(steps, within(graph_.callables_));
  if (from.space == Space::Kernel && isFunction(&from) && from.isTemplate)
    llvm::append_range(steps, handedTo(from));
  if (!from.pastes.empty())
    llvm::copy_if(within(graph_.all_), std::back_inserter(steps), [&](const Definition *each) {
      return (isDeviceFunction(each) || each->kind == Definition::Kind::Macro) &&
             llvm::any_of(from.pastes, [&](const NamePattern &pattern) {
               return each->place.name.starts_with(pattern.prefix) &&
                      each->place.name.ends_with(pattern.suffix);
             });
    });
  return steps;
}

llvm::DenseSet<const Definition *> CallGraph::reachedByHostCode() const {
  std::vector<const Definition *> pending;
  // Data without a name is a macro's call at file scope, and a function without one a lambda.
  llvm::copy_if(all_, std::back_inserter(pending), [](const Definition *each) {
    return each->keys.empty() || each->isHostVariable ||
           (isFunction(each) && each->space == Space::Host);
  });
  llvm::DenseSet<const Definition *> reached(pending.begin(), pending.end());
  llvm::DenseSet<std::pair<Key, unsigned>> followed;
  while (!pending.empty()) {
    const Definition &from = *pending.back();
    pending.pop_back();
    for (const Use &use : from.uses) {
      const bool isHostCall = isFunction(&from) && from.space == Space::Host && isCall(use);
      if (use.form == Use::Form::Variable || !followed.insert({use.name, isHostCall}).second)
        continue;
      for (const Definition *each : find(byName_, use.name)) {
        const bool isOutOfReach =
            isFunction(each) && (each->space == Space::Kernel ||
                                 (isHostCall && each->space == Space::Device && !each->isImplicit));
        if (!isOutOfReach && reached.insert(each).second)
          pending.push_back(each);
      }
    }
  }
  return reached;
}

} // namespace musaport::kernels
