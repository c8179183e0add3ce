// Outlining a file costs more than translating it, and its outline is kept. So only the files that
// the choice of guards can affect get a whole one. Others give what guarded code depends on.

#include "analysis/guards/tree_outlines.h"

#include "analysis/guards/outliner.h"
#include "analysis/lowerings.h"
#include "base/parallel.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

namespace musaport::guards {
namespace {

using FileSet = llvm::SetVector<std::size_t>;

/// With `asked`, it gives just the definitions that those names depend on.
std::unique_ptr<Outline> outlineFile(const SourceFile &file, const PasteFacts &pastes,
                                     const NameHashes *asked) {
  const FlawFinder flaws(file.rules(), file.survey().own.defined, findLowerings(file));
  auto outline = makeOutline(
      file.index(), file.syntax(), flaws, [&](std::size_t offset) { return file.isKept(offset); },
      // Its tokens do not show which definitions a pasted name needs.
      pastes.namesInConditions.empty() ? asked : nullptr);
  for (Branch &branch : outline->branches)
    if (const auto names = pastes.namesInConditions.find(branch.condition.offset);
        names != pastes.namesInConditions.end() && !branch.condition.words.empty())
      branch.condition.pastedNames = names->second;
  outline->isHeader = !isCompiledAlone(file.entry().name());
  return outline;
}

class TreeOutliner {
public:
  TreeOutliner(const Survey &survey, const std::map<std::size_t, PasteFacts> &pastes, unsigned jobs)
      : survey_(survey), pastes_(pastes), files_(survey.files), jobs_(jobs),
        outlines_(files_.size()) {}

  std::vector<std::unique_ptr<Outline>> run() && {
    for (const auto [index, file] : llvm::enumerate(files_))
      if (file.hasGuards())
        wantWhole(index);
    // Each round goes one header deeper, and a conditional of headers can be long.
    constexpr int mostSparingRounds = 32;
    for (int round = 0; !pending_.empty(); ++round) {
      const std::size_t known = outlinedWhole_;
      outlinePending();
      while (outlinedWhole_ > known && findSwitchedNames())
        ;
      askForWhatGuardsUse(known);
      for (const auto [index, file] : llvm::enumerate(files_))
        if (fresh_.mayBeIn(file.names()))
          wantWhole(index);
      wantFilesThatPasteSwitchedNames();
      fresh_ = {};
      if (round < mostSparingRounds)
        wantSuppliers();
      else
        llvm::for_each(suppliers_, [&](std::size_t index) { wantWhole(index); });
    }
    // The others only carry includes from one outline to the next.
    for (const std::size_t index : withIncludes(outlined_)) {
      if (outlines_[index] == nullptr)
        outlines_[index] = std::make_unique<Outline>(Outline{.index = index});
      outlines_[index]->includes = survey_.includeGraph.includesOf(index);
      outlines_[index]->isWhole = whole_.contains(index);
    }
    std::erase(outlines_, nullptr);
    return std::move(outlines_);
  }

private:
  void wantWhole(std::size_t index) {
    if (!whole_.insert(index))
      return;
    outlines_[index] = nullptr;
    pending_.insert(index);
  }

  void wantFilesThatPasteSwitchedNames() {
    for (const auto &[index, file] : pastes_)
      for (const auto &[offset, names] : file.namesInConditions)
        if (llvm::any_of(names, [&](const std::string &name) { return macros_.contains(name); }))
          wantWhole(index);
  }

  [[nodiscard]] std::size_t countAsked(std::size_t index,
                                       const NameHashes &besides = NameHashes()) const {
    return static_cast<std::size_t>(llvm::count_if(files_[index].defined(), [&](NameHash key) {
      return asked_.contains(key) || besides.contains(key);
    }));
  }

  /// Large files wait until the others have settled, so that they are mostly read once.
  void wantSuppliers() {
    constexpr std::size_t manyNames = 1000;
    const auto hasMoreToGive = [&](std::size_t index) {
      return countAsked(index) > supplied_.lookup(index);
    };
    std::vector<std::size_t> large;
    for (const std::size_t index : suppliers_) {
      if (files_[index].defined().size() > manyNames)
        large.push_back(index);
      else if (hasMoreToGive(index))
        pending_.insert(index);
    }
    if (pending_.empty())
      pending_.insert_range(llvm::make_filter_range(large, hasMoreToGive));
  }

  [[nodiscard]] std::unique_ptr<Outline> outline(std::size_t index) const {
    static const PasteFacts none;
    const Entry &entry = survey_.tree.entries()[index];
    if (entry.isCode())
      return outlineFile(SourceFile(survey_, entry),
                         pastes_.contains(index) ? pastes_.at(index) : none,
                         whole_.contains(index) ? nullptr : &asked_);
    return std::make_unique<Outline>(Outline{.index = index});
  }

  void outlinePending() {
    const auto batch = pending_.takeVector();
    NameHashes further;
    mapInOrder(
        batch.size(), jobs_,
        [&](std::size_t i) {
          const bool isWhole = whole_.contains(batch[i]);
          std::unique_ptr<Outline> &file = outlines_[batch[i]];
          if (file == nullptr || !isWhole)
            file = outline(batch[i]);
          NameHashes more = findDependencies(*file, asked_);
          if (!isWhole)
            keepDefinitions(
                *file, [&](NameHash key) { return asked_.contains(key) || more.contains(key); });
          return std::pair(countAsked(batch[i], more), std::move(more));
        },
        [&](std::size_t i, const std::pair<std::size_t, NameHashes> &result) {
          supplied_[batch[i]] = result.first;
          further.insert_range(result.second);
        });
    asked_.insert_range(further);
    outlined_.insert_range(batch);
    outlinedWhole_ = whole_.size();
  }

  [[nodiscard]] bool isSwitched(const Expression &expression) const {
    return llvm::any_of(expression.guards, std::identity()) ||
           llvm::any_of(expression.mentions(),
                        [&](const std::string &word) { return macros_.contains(word); });
  }

  /// Finds the conditionals that a guard decides, and the names that they define. True if a macro
  /// is new.
  bool findSwitchedNames() {
    const std::size_t before = macros_.size();
    for (const std::size_t index : whole_) {
      // A conditional comes after the one around it.
      for (const Conditional &conditional : outlines_[index]->conditionals)
        if ((conditionals_.contains(conditional.parent->conditional) ||
             llvm::any_of(conditional.branches,
                          [&](const Branch *branch) { return isSwitched(branch->condition); })) &&
            conditionals_.insert(&conditional).second)
          newlyGuarded_.insert(index);
      for (const Definition &definition : outlines_[index]->definitions) {
        if (definition.kind == Definition::Kind::Variable || definition.key == 0 ||
            !(conditionals_.contains(definition.branch->conditional) ||
              isSwitched(definition.body)))
          continue;
        if (definition.kind != Definition::Kind::Function)
          macros_.insert(definition.name);
        if (names_.insert(definition.name).second)
          fresh_.insert(definition.name);
      }
    }
    return macros_.size() > before;
  }

  [[nodiscard]] FileSet withIncludes(FileSet files) const {
    for (std::size_t i = 0; i < files.size(); ++i)
      files.insert_range(survey_.includeGraph.includesOf(files[i]));
    return files;
  }

  /// Asks for what a file's guarded code calls or tests. Returns what the file does not define.
  NameHashes askForUsesOf(std::size_t index) {
    NameHashes used;
    for (const Region &region : outlines_[index]->regions)
      if (conditionals_.contains(region.branch->conditional))
        addUses(region, used);
    addTests(*outlines_[index], used);
    asked_.insert_range(used);
    supply(index, used);
    return used;
  }

  /// Notes that a file may define what is asked for, and takes what it defines out of `sought`.
  void supply(std::size_t index, NameHashes &sought) {
    suppliers_.insert(index);
    for (const NameHash key : files_[index].defined())
      sought.erase(key);
  }

  /// What guarded code calls or tests is defined in its includes, or by a macro elsewhere. `known`
  /// whole outlines have been here before.
  void askForWhatGuardsUse(std::size_t known) {
    for (const std::size_t index : whole_.getArrayRef().drop_front(known)) {
      addTests(*outlines_[index], asked_);
      suppliers_.insert(index);
    }
    // Many sources have the same includes, which are then followed once.
    std::map<std::vector<std::size_t>, NameHashes> soughtByIncludes;
    for (const std::size_t index : newlyGuarded_.takeVector())
      soughtByIncludes[survey_.includeGraph.includesOf(index)].insert_range(askForUsesOf(index));
    NameHashes unfound;
    for (auto &[includes, sought] : soughtByIncludes) {
      for (const std::size_t included : withIncludes(FileSet(includes.begin(), includes.end())))
        supply(included, sought);
      unfound.insert_range(sought);
    }
    llvm::set_subtract(unfound, soughtMacros_);
    soughtMacros_.insert_range(unfound);
    for (std::size_t index = 0; !unfound.empty() && index < files_.size(); ++index)
      if (llvm::any_of(files_[index].macros(), [&](NameHash key) { return unfound.contains(key); }))
        suppliers_.insert(index);
  }

  const Survey &survey_;
  const std::map<std::size_t, PasteFacts> &pastes_;
  const std::vector<FileSummary> &files_;
  unsigned jobs_;
  /// By entry index.
  std::vector<std::unique_ptr<Outline>> outlines_;
  FileSet pending_;
  FileSet outlined_;

  /// The files that have a guard, or mention a name that one switches.
  FileSet whole_;
  std::size_t outlinedWhole_ = 0;
  llvm::DenseSet<const Conditional *> conditionals_;
  FileSet newlyGuarded_;
  llvm::StringSet<> macros_;
  llvm::StringSet<> names_;
  SoughtNames fresh_;

  NameHashes asked_;
  NameHashes soughtMacros_;
  /// The files that may define what is asked for, and how many such names each has given.
  FileSet suppliers_;
  llvm::DenseMap<std::size_t, std::size_t> supplied_;
};

} // namespace

std::vector<std::unique_ptr<Outline>>
outlineTree(const Survey &survey, const std::map<std::size_t, PasteFacts> &pastes, unsigned jobs) {
  return TreeOutliner(survey, pastes, jobs).run();
}

} // namespace musaport::guards
