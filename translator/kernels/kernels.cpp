#include "kernels/kernels.h"

#include "base/parallel.h"
#include "kernels/statuses.h"
#include "kernels/work_list.h"

namespace musaport::kernels {
namespace {

/// The sources that may share a unit with device code or with an obstacle. In a tree with many
/// back ends, that leaves out most.
std::vector<std::size_t> findFilesToMap(const TreeFacts &facts, const Obstacles &obstacles) {
  SoughtNames deviceCode;
  deviceCode.insert("__global__");
  deviceCode.insert("__device__");
  llvm::BitVector files =
      facts.filesWhere([&](const FileSummary &file) { return deviceCode.mayBeIn(file.names()); });
  for (const std::size_t index : llvm::make_first_range(obstacles))
    files.set(static_cast<unsigned>(index));
  const llvm::BitVector mates = facts.includeGraph.withUnitMates(std::move(files));
  std::vector<std::size_t> sources;
  for (const unsigned index : mates.set_bits())
    if (facts.tree.entries()[index].isCode() && !facts.refusals.contains(index))
      sources.push_back(index);
  return sources;
}

std::vector<CodeMap> mapFiles(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs) {
  const std::vector<std::size_t> files = findFilesToMap(facts, obstacles);
  std::vector<CodeMap> maps(files.size());
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) {
        const auto found = obstacles.find(files[i]);
        maps[i] = mapCode(FileView(facts, facts.tree.entries()[files[i]]),
                          found != obstacles.end() ? llvm::ArrayRef(found->second)
                                                   : llvm::ArrayRef<Obstacle>());
        return i;
      },
      [](std::size_t, std::size_t) {});
  applyMacros(maps, facts.tree);
  return maps;
}

void addCausesInCode(const std::vector<CodeMap> &maps, const CallGraph &graph, WorkList &work) {
  llvm::DenseSet<const Cause *> inHostCode;
  for (const Definition *definition : graph.reachedByHostCode())
    for (const unsigned index : definition->causes)
      inHostCode.insert(&graph.mapOf(definition->place.file)->causes[index]);
  for (const CodeMap &map : maps)
    for (const Cause &cause : map.causes)
      work.addCause(cause, cause.isDead || (cause.isInDefinition && !inHostCode.contains(&cause))
                               ? Concern::UnusedCode
                               : Concern::HostCode);
}

} // namespace

KernelTable assessKernels(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs) {
  const std::vector<CodeMap> maps = mapFiles(facts, obstacles, jobs);
  const CallGraph graph(maps, facts.tree);
  KernelTable table;
  WorkList work(facts.tree);
  mapInOrder(
      maps.size(), jobs, [&](std::size_t i) { return assessKernelsOf(maps[i], graph); },
      [&](std::size_t, const std::vector<AssessedKernel> &kernels) {
        for (const AssessedKernel &each : kernels) {
          work.addKernel(each.kernel, each.causes);
          table.kernels.push_back(each.kernel);
        }
      });
  addCausesInCode(maps, graph, work);
  for (const auto &[file, inFile] : obstacles)
    if (graph.mapOf(file) == nullptr)
      for (const Obstacle &obstacle : inFile)
        work.addCause({obstacle, file}, Concern::Build);
  table.workList = std::move(work).finish();
  return table;
}

} // namespace musaport::kernels
