#include "kernels/kernels.h"

#include "base/parallel.h"
#include "kernels/live_branches.h"
#include "kernels/statuses.h"

namespace musaport::kernels {
namespace {

/// The sources near device code or an obstacle, and those that Clang's graphs name.
AssessedSources findSources(const TreeFacts &facts, const Obstacles &obstacles) {
  AssessedSources sources;
  for (const std::size_t index :
       findSourcesNearDeviceCode(facts, llvm::to_vector(llvm::make_first_range(obstacles))))
    sources.try_emplace(index);
  for (const ExactGraph &unit :
       facts.semantics ? facts.semantics->graphs() : llvm::ArrayRef<ExactGraph>())
    for (const ExactGraph::Node &node : unit.nodes) {
      if (node.place)
        sources[node.place->file].lines.try_emplace(node.place->span.begin);
      for (const Text &text : node.texts)
        sources.try_emplace(text.file);
    }
  return sources;
}

std::vector<CodeMap> mapSources(const TreeFacts &facts, const Obstacles &obstacles,
                                AssessedSources &sources, unsigned jobs) {
  const auto files = llvm::to_vector(llvm::make_first_range(sources));
  std::vector<CodeMap> maps;
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) {
        const FileView file(facts, facts.tree.entries()[files[i]]);
        const Branches branches = findLiveBranches(file);
        CodeMap map = mapCode(file, branches);
        AssessedSource &source = sources.at(files[i]);
        const auto found = obstacles.find(files[i]);
        source.causes = placeCauses(file, branches, map,
                                    found != obstacles.end() ? llvm::ArrayRef(found->second)
                                                             : llvm::ArrayRef<Obstacle>());
        for (auto &[offset, line] : source.lines)
          line = file.source().positionOf(std::min(offset, file.source().size())).line;
        return map;
      },
      [&](std::size_t, CodeMap map) { maps.push_back(std::move(map)); });
  return maps;
}

void addCausesInCode(const Index &index, const AssessedSources &sources, WorkList &work) {
  llvm::DenseSet<const Cause *> inHostCode;
  for (const Definition *definition : index.reachedByHostCode()) {
    const FileCauses &causes = sources.at(definition->place.file).causes;
    for (const Span text : definition->texts)
      for (const FileCauses::Anchor &anchor : causes.anchorsIn(text))
        if (anchor.isInMacro == definition->isMacro())
          inHostCode.insert(&causes.all[anchor.cause]);
  }
  for (const AssessedSource &source : llvm::make_second_range(sources))
    for (const Cause &cause : source.causes.all)
      work.addCause(cause, cause.isDead || (cause.isInDefinition && !inHostCode.contains(&cause))
                               ? Concern::UnusedCode
                               : Concern::HostCode);
}

} // namespace

std::pair<KernelTable, std::vector<WorkItem>>
assessKernels(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs) {
  AssessedSources sources = findSources(facts, obstacles);
  const Index index(mapSources(facts, obstacles, sources, jobs), facts.tree);
  WorkList work(facts.tree);
  KernelTable table{
      findStatuses(index, facts.semantics ? &*facts.semantics : nullptr, sources, work)};
  addCausesInCode(index, sources, work);
  for (const auto &[file, inFile] : obstacles)
    if (!sources.contains(file))
      for (const Obstacle &obstacle : inFile)
        work.addCause({obstacle, file}, Concern::Build);
  return {std::move(table), std::move(work).finish()};
}

std::set<std::pair<std::size_t, Position>>
findReachedObstacles(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs) {
  AssessedSources sources = findSources(facts, obstacles);
  const Index index(mapSources(facts, obstacles, sources, jobs), facts.tree);
  WorkList work(facts.tree);
  findStatuses(index, facts.semantics ? &*facts.semantics : nullptr, sources, work);
  std::set<std::pair<std::size_t, Position>> reached;
  for (const auto &[file, source] : sources)
    for (const Cause &cause : source.causes.all)
      if (work.isReached(cause))
        reached.emplace(file, cause.position);
  return reached;
}

} // namespace musaport::kernels
