#include "kernels/statuses.h"

#include "llvm/ADT/SetVector.h"

namespace musaport::kernels {
namespace {

/// A breadth-first search, which remembers its way so that each chain is a shortest one.
class Search {
public:
  struct Found {
    const Cause *cause;
    /// The index of the step that holds it.
    std::size_t step;
  };

  /// The first step is the start, and is in no chain.
  void addStep(const NamedPlace &place, std::size_t from) { steps_.emplace_back(place, from); }
  void addCause(const Cause &cause, std::size_t step) { found_.push_back({&cause, step}); }

  /// Makes its worst cause the kernel's, unless that has one as bad. What is certain goes first.
  void judge(AssessedKernel &assessed) const {
    const auto rank = [](const Found &each) {
      return std::pair(each.cause->status, !each.cause->isOptional);
    };
    llvm::append_range(assessed.causes, llvm::map_range(found_, std::mem_fn(&Found::cause)));
    const auto worst = std::ranges::max_element(found_, {}, rank);
    Kernel &kernel = assessed.kernel;
    if (worst == found_.end() || worst->cause->status <= kernel.status)
      return;
    const Cause &cause = *worst->cause;
    kernel.status = cause.status;
    kernel.reason =
        (cause.isOptional ? "in a branch that depends on the build: " : "") + cause.message;
    kernel.chain = {{cause.name, cause.file, cause.position.line}};
    for (std::size_t step = worst->step; step != 0; step = steps_[step].second)
      kernel.chain.push_back(steps_[step].first);
    std::ranges::reverse(kernel.chain);
  }

private:
  std::vector<std::pair<NamedPlace, std::size_t>> steps_;
  std::vector<Found> found_;
};

class FileAssessor {
public:
  FileAssessor(const CodeMap &map, const CallGraph &graph) : map_(map), graph_(graph) {
    followIncludes();
  }

  AssessedKernel assess(const Definition &kernel) {
    AssessedKernel assessed{{kernel.place}};
    followUses(kernel).judge(assessed);
    includes_.judge(assessed);
    const llvm::DenseSet<const Cause *> reached(assessed.causes.begin(), assessed.causes.end());
    assessed.kernel.sharesFileWithErrors =
        llvm::any_of(errors_, [&](const Cause *error) { return !reached.contains(error); });
    return assessed;
  }

private:
  void followIncludes() {
    llvm::SetVector<const CodeMap *> files;
    files.insert(&map_);
    includes_.addStep({}, 0);
    for (std::size_t step = 0; step < files.size(); ++step) {
      const CodeMap &file = *files[step];
      for (const unsigned index : file.fatalCauses)
        includes_.addCause(file.causes[index], step);
      for (const Cause &cause : file.causes)
        if (cause.status == KernelStatus::Blocked && !cause.isOptional && !cause.isInPreprocessor &&
            !cause.isSuppressed)
          errors_.push_back(&cause);
      for (const Include &include : file.includes)
        if (const CodeMap *header = graph_.mapOf(include.file);
            header != nullptr && !include.isOptional && files.insert(header))
          includes_.addStep({"#include", file.file, include.line}, step);
    }
  }

  CallGraph::Unit &unitOf(std::size_t file) {
    return units_.try_emplace(file, graph_, file).first->second;
  }

  Search followUses(const Definition &kernel) {
    Search search;
    search.addStep(kernel.place, 0);
    std::vector<std::pair<const Definition *, CallGraph::Unit *>> queue{
        {&kernel, &unitOf(map_.file)}};
    llvm::DenseSet<const Definition *> seen{&kernel};
    for (std::size_t step = 0; step < queue.size(); ++step) {
      const auto [definition, unit] = queue[step];
      for (const unsigned index : definition->causes)
        search.addCause(graph_.mapOf(definition->place.file)->causes[index], step);
      for (const Definition *next : unit->stepsFrom(*definition))
        if (seen.insert(next).second) {
          queue.emplace_back(next,
                             unit->holds(next->place.file) ? unit : &unitOf(next->place.file));
          search.addStep(next->place, step);
        }
    }
    return search;
  }

  const CodeMap &map_;
  const CallGraph &graph_;
  std::map<std::size_t, CallGraph::Unit> units_;
  Search includes_;
  /// Those that stop the file from compiling, with what it always includes.
  std::vector<const Cause *> errors_;
};

} // namespace

std::vector<AssessedKernel> assessKernelsOf(const CodeMap &map, const CallGraph &graph) {
  std::vector<AssessedKernel> kernels;
  std::optional<FileAssessor> assessor;
  for (const Definition &definition : map.definitions) {
    if (definition.kind != Definition::Kind::Function || definition.space != Space::Kernel)
      continue;
    if (!assessor)
      assessor.emplace(map, graph);
    kernels.push_back(assessor->assess(definition));
  }
  std::ranges::stable_sort(kernels, {},
                           [](const AssessedKernel &each) { return each.kernel.line; });
  return kernels;
}

} // namespace musaport::kernels
