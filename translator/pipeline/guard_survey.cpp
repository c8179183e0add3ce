// Outlining a file costs more than translating it, and its outline is kept. So only the files that
// the choice of guards can affect, or be affected by, get a full one.

#include "base/parallel.h"
#include "base/read_file.h"
#include "passes/passes.h"
#include "pipeline/survey.h"

#include "llvm/ADT/SetVector.h"

namespace musaport {
namespace {

using guards::Definition;
using guards::Outline;

class GuardSurvey {
public:
  GuardSurvey(const TreeContext &context, unsigned jobs)
      : context_(context), files_(context.facts.files), jobs_(jobs), outlines_(files_.size()) {}

  std::vector<std::unique_ptr<Outline>> run() && {
    for (const auto [index, file] : llvm::enumerate(files_))
      if (file.hasGuards)
        wanted_.insert(index);
    while (outlined_ < wanted_.size()) {
      outlineWanted();
      while (findSwitchedNames())
        ;
      wantWhatGuardsUse();
      for (const auto [index, file] : llvm::enumerate(files_))
        if (file.names.mayHaveAny(fresh_))
          wanted_.insert(index);
      fresh_.clear();
    }
    // The others only carry includes from one full outline to the next.
    llvm::SetVector<std::size_t> reached = wanted_;
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const std::size_t index = reached[i];
      if (outlines_[index] == nullptr)
        outlines_[index] = std::make_unique<Outline>(Outline{.index = index});
      outlines_[index]->includes = files_[index].includes;
      reached.insert_range(files_[index].includes);
    }
    std::erase(outlines_, nullptr);
    return std::move(outlines_);
  }

private:
  void outlineWanted() {
    const auto batch = wanted_.getArrayRef().drop_front(std::exchange(outlined_, wanted_.size()));
    mapInOrder(
        batch.size(), jobs_,
        [&](std::size_t i) {
          const Entry &entry = context_.tree.entries()[batch[i]];
          if (!entry.isCode())
            return std::make_unique<Outline>(Outline{.index = batch[i]});
          const SourceText source = readSource(entry);
          return source.isBinary() ? std::make_unique<Outline>(Outline{.index = batch[i]})
                                   : outlineFile(Planner(context_, entry, source));
        },
        [&](std::size_t i, std::unique_ptr<Outline> outline) {
          outlines_[batch[i]] = std::move(outline);
        });
  }

  [[nodiscard]] bool isSwitched(const guards::Expression &expression) const {
    return llvm::any_of(expression.sites, std::identity()) ||
           llvm::any_of(expression.words,
                        [&](const std::string &word) { return macros_.contains(word); });
  }

  /// Finds the chains that a guard decides, and the names that they define. True if a macro is new.
  bool findSwitchedNames() {
    const std::size_t before = macros_.size();
    for (const std::size_t index : wanted_.getArrayRef().take_front(outlined_)) {
      // A chain comes after the one around it.
      for (const guards::Chain &chain : outlines_[index]->chains)
        if (chains_.contains(chain.parent->chain) ||
            llvm::any_of(chain.branches, [&](const guards::Branch *branch) {
              return isSwitched(branch->condition);
            })) {
          chains_.insert(&chain);
          guarded_.insert(index);
        }
      for (const Definition &definition : outlines_[index]->definitions) {
        if (definition.kind == Definition::Kind::Variable || definition.key == 0 ||
            !(chains_.contains(definition.branch->chain) || isSwitched(definition.body)))
          continue;
        if (definition.kind != Definition::Kind::Function)
          macros_.insert(definition.name);
        if (const NameSet::Hash hash = NameSet::hashOf(definition.name); names_.insert(hash).second)
          fresh_.insert(hash);
      }
    }
    return macros_.size() > before;
  }

  /// What guarded code calls or tests is defined in its includes, or by a macro elsewhere.
  void wantWhatGuardsUse() {
    llvm::DenseSet<std::uint64_t> used;
    llvm::SetVector<std::size_t> included = guarded_;
    for (const std::size_t index : guarded_) {
      for (const guards::Stretch &stretch : outlines_[index]->stretches)
        if (chains_.contains(stretch.branch->chain))
          used.insert_range(llvm::map_range(stretch.uses, std::mem_fn(&guards::Use::key)));
      for (const guards::Branch &branch : outlines_[index]->branches)
        used.insert_range(llvm::map_range(branch.condition.words, guards::keyOf));
    }
    for (std::size_t i = 0; i < included.size(); ++i)
      included.insert_range(files_[included[i]].includes);
    wanted_.insert_range(included);
    for (const auto [index, file] : llvm::enumerate(files_))
      if (llvm::any_of(file.macroKeys, [&](std::uint64_t key) { return used.contains(key); }))
        wanted_.insert(index);
  }

  const TreeContext &context_;
  const std::vector<FileSummary> &files_;
  unsigned jobs_;
  /// By entry index.
  std::vector<std::unique_ptr<Outline>> outlines_;
  llvm::SetVector<std::size_t> wanted_;
  /// How many of those have their outline.
  std::size_t outlined_ = 0;
  llvm::DenseSet<const guards::Chain *> chains_;
  llvm::SetVector<std::size_t> guarded_;
  llvm::StringSet<> macros_;
  llvm::DenseSet<NameSet::Hash> names_;
  llvm::DenseSet<NameSet::Hash> fresh_;
};

} // namespace

std::map<std::size_t, guards::FileGuards> surveyGuards(const TreeContext &context, unsigned jobs) {
  return guards::settleGuards(GuardSurvey(context, jobs).run(), context.options.target);
}

} // namespace musaport
