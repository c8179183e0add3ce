#include "index/use_graph.h"

namespace musaport {
namespace {

std::size_t fileOf(const Definition *definition) {
  return definition->place.file;
}

/// Only a class's own code can name its member with no object or scope, and a macro may stand
/// there.
bool canName(const Use &use, bool seesMembers, const Definition &meant) {
  if (use.form == Use::Form::MemberCall)
    return meant.isMember;
  return !meant.isMember || use.scope != 0 || seesMembers;
}

/// Drops the candidates that are not preferred, unless none would be left.
void prefer(Index::Definitions &candidates,
            llvm::function_ref<bool(const Definition *)> isPreferred) {
  if (llvm::any_of(candidates, isPreferred))
    llvm::erase_if(candidates, std::not_fn(isPreferred));
}

/// Keeps those of the functions with the use's name that its scope and its arguments allow.
void keepPossibleCallees(Index::Definitions &functions, const Use &use, bool seesMembers) {
  static const Key standardLibrary = keyOf("std");
  llvm::erase_if(functions, [&](const Definition *function) {
    return use.form == Use::Form::Variable || use.form == Use::Form::Scope ||
           use.scope == standardLibrary || !canName(use, seesMembers, *function);
  });
  if (use.scope != 0)
    prefer(functions, [&](const Definition *function) { return function->scope == use.scope; });
  if (use.arguments)
    prefer(functions, [&](const Definition *function) {
      return function->fewestArguments <= use.arguments && use.arguments <= function->mostArguments;
    });
}

} // namespace

UseGraph::Id UseGraph::addGuessed(const Definition &definition) {
  const Id id = idOf(definition, definition.place.file);
  finish();
  return id;
}

UseGraph::Id UseGraph::addIncludes(std::size_t file) {
  const Id id = idOf({Role::File, file});
  finish();
  return id;
}

UseGraph::Id UseGraph::addExact(const ExactGraph &graph) {
  const auto first = static_cast<Id>(nodes_.size());
  for (const ExactGraph::Node &each : graph.nodes)
    nodes_.push_back({.role = Role::Exact, .unit = graph.source, .exact = &each});
  for (const auto [number, each] : llvm::enumerate(graph.nodes)) {
    std::vector<Id> &next = nodes_[first + number].next;
    for (const std::uint32_t used : each.uses)
      if (used < graph.nodes.size())
        next.push_back(first + used);
    // Tokens fill in what Clang has not seen.
    const auto &place = each.place;
    if (!place || index_.mapOf(place->file) == nullptr)
      continue;
    if (const Definition *twin = index_.mapOf(place->file)->definitionAt(place->span.begin))
      next.push_back(idOf(*twin, graph.source, each.hasGap ? Role::Guessed : Role::Unseen));
    if (each.hasGap)
      next.push_back(meaningsOf({keyOf(each.name), 0, Use::Form::Call}, true, graph.source));
    else
      next.push_back(meaningsOf({.name = keyOf(each.name), .form = Use::Form::OtherBuild}, true,
                                graph.source));
  }
  finish();
  return first;
}

UseGraph::Id UseGraph::idOf(Subject subject, const Definition *definition) {
  const auto [found, isNew] = ids_.try_emplace(std::move(subject), static_cast<Id>(nodes_.size()));
  if (isNew) {
    nodes_.push_back({found->first.role, found->first.unit, definition});
    pending_.emplace_back(&found->first, found->second);
  }
  return found->second;
}

UseGraph::Id UseGraph::idOf(const Definition &definition, std::size_t unit, Role role) {
  // With separate compilation, a definition may lie in another unit than its use.
  if (role != Role::Launcher && !unitDependent_.contains(&definition))
    unit = anyUnit;
  else if (unit == anyUnit || !std::ranges::binary_search(filesOf(unit), definition.place.file))
    unit = definition.place.file;
  return idOf({role, unit, &definition}, &definition);
}

UseGraph::Id UseGraph::meaningsOf(Use use, bool seesMembers, std::size_t unit) {
  use.isUnseen = false;
  return idOf({.role = Role::Meanings, .unit = unit, .use = use, .seesMembers = seesMembers});
}

void UseGraph::finish() {
  while (!pending_.empty()) {
    const auto [subject, id] = pending_.back();
    pending_.pop_back();
    nodes_[id].next = stepsFrom(*subject, nodes_[id]);
  }
}

const std::vector<std::size_t> &UseGraph::filesOf(std::size_t unit) {
  std::vector<std::size_t> &files = units_[unit];
  if (files.empty())
    files = index_.includes().withUnitMates(IncludeGraph::Files{unit});
  return files;
}

Index::Definitions UseGraph::within(std::size_t unit, llvm::ArrayRef<const Definition *> all) {
  return unit == anyUnit ? Index::Definitions(all) : Index::within(filesOf(unit), all);
}

Index::Definitions UseGraph::resolve(const Subject &subject) {
  const Use &use = subject.use;
  const llvm::ArrayRef<const Definition *> everywhere = index_.definitionsOf(use.name);
  Index::Definitions meanings;
  Index::Definitions functions;
  Index::Definitions absent;
  for (const Definition *each : within(subject.unit, everywhere)) {
    if (use.form == Use::Form::OtherBuild && !each->isUnseen)
      continue;
    const bool isMeant = each->kind == Definition::Kind::Data
                             ? canName(use, subject.seesMembers, *each)
                             : each->isDeviceFunction() && each->isImplicit;
    if (each->isMacro() || (use.form != Use::Form::Variable && isMeant))
      meanings.push_back(each);
    else if (each->isDeviceFunction())
      functions.push_back(each);
    else if (each->isAbsent() && each->space != Space::Host && use.isCall())
      absent.push_back(each);
  }
  if (use.scope != 0)
    prefer(meanings, [&](const Definition *each) { return each->scope == use.scope; });
  keepPossibleCallees(absent, use, subject.seesMembers);
  // With separate compilation, what a unit only declares is defined in another.
  if (functions.empty() && !absent.empty() && subject.unit != anyUnit) {
    llvm::copy_if(everywhere, std::back_inserter(functions),
                  std::mem_fn(&Definition::isDeviceFunction));
    const Tree &tree = index_.tree();
    functions = Index::Definitions(
        tree.nearest(llvm::ArrayRef(functions), tree.entries()[subject.unit], fileOf));
  }
  keepPossibleCallees(functions, use, subject.seesMembers);
  llvm::append_range(meanings, functions);
  // A definition outside its class need not repeat `__device__`.
  if (meanings.empty() && llvm::none_of(everywhere, std::mem_fn(&Definition::isFunction)))
    return absent;
  return meanings;
}

void UseGraph::addUses(const Definition &from, const Subject &subject, std::vector<Id> &steps) {
  const bool isWhole = subject.role == Role::Guessed;
  for (const Use &use : from.uses)
    if ((isWhole || use.isUnseen) &&
        (!index_.definitionsOf(use.name).empty() || index_.namesValue(use.name)))
      steps.push_back(meaningsOf(use, from.isMember || !from.isFunction(), subject.unit));
  if (!isWhole)
    return;
  if (from.callsValue)
    steps.push_back(idOf({Role::Callables, subject.unit}));
  if (from.space == Space::Kernel && from.isFunction() && from.isTemplate)
    for (const Key key : from.keys)
      steps.push_back(idOf({.role = Role::Launchers, .unit = subject.unit, .use = {key}}));
  for (const NamePattern &pattern : from.pastes)
    steps.push_back(idOf({.role = Role::Pasted, .unit = subject.unit, .pattern = pattern}));
}

std::vector<UseGraph::Id> UseGraph::stepsFrom(const Subject &subject, const Node &node) {
  std::vector<Id> steps;
  const std::size_t unit = subject.unit;
  const auto addEach = [&](llvm::ArrayRef<const Definition *> all, const auto &isWanted,
                           Role role = Role::Guessed) {
    for (const Definition *each : all)
      if (isWanted(*each))
        steps.push_back(idOf(*each, unit, role));
  };
  const auto any = [](const Definition &) { return true; };
  switch (subject.role) {
  case Role::Guessed:
  case Role::Unseen:
    addUses(*node.definition, subject, steps);
    break;
  case Role::Meanings: {
    const Index::Definitions meanings = resolve(subject);
    addEach(meanings, any);
    if (subject.use.isCall() && index_.namesValue(subject.use.name) &&
        llvm::none_of(meanings, std::mem_fn(&Definition::isFunction)))
      steps.push_back(idOf({Role::Callables, unit}));
    break;
  }
  case Role::Callables:
    addEach(within(unit, index_.callables()), any);
    break;
  case Role::Pasted:
    addEach(within(unit, index_.all()), [&](const Definition &each) {
      return (each.isDeviceFunction() || each.isMacro()) &&
             subject.pattern.matches(each.place.name);
    });
    break;
  // A template kernel reaches the constructors and operators of the types that its launchers, and
  // theirs, mention.
  case Role::Launchers:
    addEach(within(unit, index_.usersOf(subject.use.name)), any, Role::Launcher);
    break;
  case Role::Launcher:
    for (const Key key : node.definition->keys)
      if (index_.namesGeneric(key))
        steps.push_back(idOf({.role = Role::Launchers, .unit = unit, .use = {key}}));
    for (const Use &use : node.definition->uses)
      if (!index_.definitionsOf(use.name).empty())
        steps.push_back(idOf({.role = Role::Operators, .unit = unit, .use = {use.name}}));
    break;
  case Role::Operators:
    addEach(within(unit, index_.definitionsOf(subject.use.name)), [](const Definition &each) {
      return each.isDeviceFunction() && each.isImplicit && !each.isFunctionObject;
    });
    break;
  case Role::File:
    for (const IncludeSite &include : index_.mapOf(unit)->includes)
      if (!include.isOptional && index_.mapOf(include.file) != nullptr) {
        steps.push_back(idOf({Role::Include, unit, &include}));
        nodes_[steps.back()].include = &include;
      }
    break;
  case Role::Include:
    steps.push_back(idOf({Role::File, node.include->file}));
    break;
  case Role::Exact:
    break;
  }
  return steps;
}

} // namespace musaport
