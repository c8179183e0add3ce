// Outlining a file costs more than translating it, and its outline is kept. So only the files that
// the choice of guards can affect, or be affected by, get a full one.

#include "base/parallel.h"
#include "base/read_file.h"
#include "passes/passes.h"
#include "pipeline/survey.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

namespace musaport {
namespace {

using guards::Definition;
using guards::Outline;
using guards::ShortKeys;
using FileSet = llvm::SetVector<std::size_t>;

class GuardSurvey {
public:
  GuardSurvey(const TreeContext &context, unsigned jobs)
      : context_(context), files_(context.facts.files), jobs_(jobs), outlines_(files_.size()) {}

  std::vector<std::unique_ptr<Outline>> run() && {
    for (const auto [index, file] : llvm::enumerate(files_))
      if (file.hasGuards)
        wantAsAffected(index);
    for (int round = 0; outlined_ < wanted_.size(); ++round) {
      outlineWanted();
      while (findSwitchedNames())
        ;
      wantWhatGuardsUse(round);
      for (const auto [index, file] : llvm::enumerate(files_))
        if (fresh_.mayBeIn(file.names))
          wantAsAffected(index);
      fresh_ = {};
    }
    // The others only carry includes from one full outline to the next.
    FileSet reached = wanted_;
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
  void wantAsAffected(std::size_t index) {
    wanted_.insert(index);
    affected_.insert(index);
  }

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
          demand_.offer(*outline);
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
        if (names_.insert(definition.name).second)
          fresh_.insert(definition.name);
      }
    }
    return macros_.size() > before;
  }

  [[nodiscard]] FileSet withIncludes(FileSet files) const {
    for (std::size_t i = 0; i < files.size(); ++i)
      files.insert_range(files_[files[i]].includes);
    return files;
  }

  /// Asks for what a file's guarded code calls or tests. Returns what its includes do not define.
  ShortKeys askForUsesOf(std::size_t index) {
    ShortKeys used;
    for (const guards::Stretch &stretch : outlines_[index]->stretches)
      if (chains_.contains(stretch.branch->chain))
        guards::addUses(stretch, used);
    guards::addTests(*outlines_[index], used);
    demand_.ask(used);
    for (const std::size_t included : withIncludes(FileSet(&index, &index + 1)))
      for (const guards::ShortKey key : files_[included].defined.all())
        used.erase(key);
    return used;
  }

  /// What guarded code calls or tests is defined in its includes, or by a macro elsewhere.
  void wantWhatGuardsUse(int round) {
    ShortKeys unfound;
    for (const std::size_t index : guarded_)
      unfound.insert_range(askForUsesOf(index));
    ShortKeys tested;
    for (const std::size_t index : affected_)
      guards::addTests(*outlines_[index], tested);
    demand_.ask(tested);

    const auto hasAny = [](const ShortKeys &keys, llvm::ArrayRef<guards::ShortKey> defined) {
      return llvm::any_of(defined, [&](guards::ShortKey key) { return keys.contains(key); });
    };
    // Each round goes one header deeper, and a chain of headers can be long.
    constexpr int mostSparingRounds = 8;
    for (const std::size_t index : withIncludes(guarded_))
      if (round >= mostSparingRounds || hasAny(demand_.keys(), files_[index].defined.all()))
        wanted_.insert(index);
    llvm::set_subtract(unfound, soughtMacros_);
    soughtMacros_.insert_range(unfound);
    for (std::size_t index = 0; !unfound.empty() && index < files_.size(); ++index)
      if (hasAny(unfound, files_[index].defined.macros()))
        wanted_.insert(index);
  }

  const TreeContext &context_;
  const std::vector<FileSummary> &files_;
  unsigned jobs_;
  /// By entry index.
  std::vector<std::unique_ptr<Outline>> outlines_;
  FileSet wanted_;
  /// How many of those have their outline.
  std::size_t outlined_ = 0;
  llvm::DenseSet<const guards::Chain *> chains_;
  FileSet guarded_;
  /// The files that have a guard, or mention a name that one switches.
  FileSet affected_;
  llvm::StringSet<> macros_;
  llvm::StringSet<> names_;
  SoughtNames fresh_;
  guards::Demand demand_;
  ShortKeys soughtMacros_;
};

} // namespace

std::map<std::size_t, guards::FileGuards> surveyGuards(const TreeContext &context, unsigned jobs) {
  return guards::settleGuards(GuardSurvey(context, jobs).run(), context.options.target);
}

} // namespace musaport
