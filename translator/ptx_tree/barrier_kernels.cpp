#include "ptx_tree/barrier_kernels.h"

#include "ptx_tree/block_barriers.h"
#include "ptx_tree/lowerings.h"
#include "syntax/brackets.h"

#include "llvm/ADT/SetVector.h"

namespace musaport {
namespace {

using Definitions = llvm::SetVector<const Definition *>;

bool isBarrierFunction(llvm::StringRef name) {
  return name.starts_with("musaport_barrier_");
}

/// An operator, a constructor, a lambda, or a class or a macro's call, which may hold any of these.
bool runsWithoutName(const Definition &definition) {
  return !definition.isMacro() &&
         (definition.isImplicit || definition.keys.empty() || !definition.isFunction());
}

class BarrierFollower {
public:
  BarrierFollower(const Survey &survey, const Index &index) : survey_(survey), index_(index) {}

  BarrierFacts run() && {
    for (const std::size_t file : survey_.ptx.withBarriers)
      for (const ptx::Lowering &lowering : findLowerings(read(file)))
        if (lowering.isLowered() && llvm::any_of(lowering.neededNames(), isBarrierFunction))
          reach(file, lowering.statement.span().begin);
    // An earlier port may have lowered some.
    for (const std::string &name : findEarlierCalls()) {
      const Key key = keyOf(name);
      for (const Definition *each : index_.all())
        if (std::ranges::binary_search(each->uses, key, {}, &Use::name))
          reaching_.insert(each);
    }
    // A __syncthreads that is emulated for one kernel is so for all that reach it.
    do
      findKernels();
    while (survey_.ptx.tree.arrivesAtBarrierZero && addBlockBarriers());
    return std::move(found_);
  }

private:
  /// The names in the sources that call a named barrier.
  [[nodiscard]] std::set<std::string> findEarlierCalls() const {
    std::set<std::string> names;
    if (survey_.tree.withFileName("named_barriers.h").empty() &&
        survey_
            .filesWhere([](const FileSummary &file) {
              return file.names().mayHave("MUSAPORT_SUPPORT_NAMED_BARRIERS_H");
            })
            .none())
      return names;
    for (const Entry &entry : survey_.tree.entries())
      if (entry.isCode())
        survey_.read(entry)->tokens.forEachName(
            [](const Token &token) {
              return isBarrierFunction(token.text()) || token.text().starts_with("musaport_bar_") ||
                     token.is("musaport_wgmma_wait_group");
            },
            [&](const Cursor &at, const Directive *) { names.insert(at->text().str()); });
    return names;
  }

  const SourceFile &read(std::size_t file) {
    return files_.try_emplace(file, survey_, survey_.tree.entries()[file]).first->second;
  }

  /// The text at `offset` may run a barrier, and so may whatever holds it.
  void reach(std::size_t file, std::size_t offset) {
    if (const Definition *holder = index_.mapOf(file)->definitionAt(offset))
      reaching_.insert(holder);
    else
      unnamed_.push_back(file);
  }

  void findKernels() {
    for (; followed_ < reaching_.size(); ++followed_) {
      const Definition &each = *reaching_[followed_];
      const bool holdsKernels = prepareKernelsIn(each);
      if (each.isMacro() || !holdsKernels)
        followUsers(each, holdsKernels);
    }
    for (const std::size_t file : survey_.includeGraph.withUnitMates(unnamed_))
      if (const CodeMap *map = index_.mapOf(file))
        for (const Definition &each : map->definitions)
          prepareKernelsIn(each);
  }

  void followUsers(const Definition &used, bool holdsKernels) {
    // A host function's lambdas go to any kernel, and a macro may define any function.
    if (runsWithoutName(used) ||
        (used.isMacro() ? !holdsKernels && used.space != Space::Host : !used.isDeviceFunction()))
      unnamed_.push_back(used.place.file);
    if (used.keys.empty() || used.isImplicit ||
        (!used.isMacro() && !followedNames_.insert(used.keys.front()).second))
      return;
    reaching_.insert_range(index_.pastersOf(used.place.name));
    for (const Definition *user : index_.usersOf(used.keys.front())) {
      // The kernels that this user gets from the macro are prepared in the macro.
      if (holdsKernels && !user->isMacro() && !user->isDeviceFunction())
        continue;
      for (const Use &use : std::ranges::equal_range(user->uses, used.keys.front(), {}, &Use::name))
        if (used.isMacro() || use.isCall())
          reaching_.insert(user);
        else if (use.form == Use::Form::Name)
          unnamed_.push_back(user->place.file);
    }
  }

  /// False if the definition's own text opens no kernel.
  bool prepareKernelsIn(const Definition &definition) {
    if (definition.space != Space::Kernel || definition.isAbsent())
      return false;
    const std::size_t file = definition.place.file;
    const Span text = definition.texts.front();
    const Directive *macro = read(file).tokens().directiveAt(text.begin);
    bool opensAny = false;
    // A function is one kernel. A macro has one after each marker.
    bool isInHeading = macro == nullptr;
    for (Cursor at(macro != nullptr ? llvm::ArrayRef(macro->tokens)
                                    : read(file).syntax().codeIn(text),
                   0);
         !at.atEnd() && (!opensAny || macro != nullptr); at.advance()) {
      if (macro != nullptr && at.index() > 0 && marksKernels(*at)) {
        isInHeading = true;
      } else if (at->is("(") && isInHeading) {
        at = Cursor(at.run(), findClosing(at.run(), at.index()));
      } else if (at->isOneOf({"{", ";"}) && std::exchange(isInHeading, false) && at->is("{")) {
        opensAny = true;
        if (!at[1].is(prepareBarriers))
          found_.kernels[file].insert(at->span().begin);
      }
    }
    if (opensAny)
      kernels_.insert(&definition);
    return opensAny;
  }

  [[nodiscard]] bool marksKernels(const Token &token) const {
    return token.is("__global__") ||
           llvm::any_of(index_.definitionsOf(keyOf(token.text())), [](const Definition *each) {
             return each->isMacro() && each->space == Space::Kernel && !each->hasBraces;
           });
  }

  /// All that the prepared kernels may run, by name or otherwise.
  [[nodiscard]] Definitions findUsedByKernels() const {
    IncludeGraph::Files files;
    for (const Definition *kernel : kernels_)
      files.push_back(kernel->place.file);
    const Index::Definitions mates =
        Index::within(survey_.includeGraph.withUnitMates(files), index_.all());
    Definitions used = kernels_;
    for (const Definition *each : mates)
      if (each->isFunction() && each->space != Space::Kernel && runsWithoutName(*each) &&
          !each->isConstructor())
        used.insert(each);
    llvm::DenseSet<Key> followed;
    for (std::size_t i = 0; i < used.size(); ++i) {
      for (const Use &use : used[i]->uses)
        if (followed.insert(use.name).second)
          used.insert_range(
              llvm::make_filter_range(index_.definitionsOf(use.name), [](const Definition *each) {
                return !each->isFunction() || each->space != Space::Kernel;
              }));
      for (const NamePattern &pattern : used[i]->pastes)
        used.insert_range(llvm::make_filter_range(mates, [&](const Definition *each) {
          return each->space != Space::Kernel && pattern.matches(each->place.name);
        }));
    }
    return used;
  }

  /// Adds the block's barriers that the prepared kernels may reach. True if any is new.
  bool addBlockBarriers() {
    bool hasGrown = false;
    std::map<std::size_t, std::vector<Span>> barriers;
    for (const Definition *each : findUsedByKernels()) {
      const std::size_t file = each->place.file;
      if (!barriers.contains(file))
        barriers[file] = findBlockBarriers(read(file).tokens());
      for (const Span barrier : barriers[file])
        if (llvm::any_of(each->texts, [&](Span text) { return text.contains(barrier.begin); }) &&
            found_.blockBarriers[file].emplace(barrier.begin, barrier.end).second) {
          reach(file, barrier.begin);
          hasGrown = true;
        }
    }
    return hasGrown;
  }

  const Survey &survey_;
  const Index &index_;
  std::map<std::size_t, SourceFile> files_;
  /// What may run an emulated barrier, and how many of these have been followed to their users.
  Definitions reaching_;
  std::size_t followed_ = 0;
  llvm::DenseSet<Key> followedNames_;
  /// The files in which a barrier can be reached otherwise than by a name.
  IncludeGraph::Files unnamed_;
  /// The functions and macros whose kernels may reach a barrier, prepared already or not.
  Definitions kernels_;
  BarrierFacts found_;
};

} // namespace

BarrierFacts followBarriers(const Survey &survey, const Index &index) {
  if (survey.ptx.withBarriers.empty())
    return {};
  return BarrierFollower(survey, index).run();
}

} // namespace musaport
