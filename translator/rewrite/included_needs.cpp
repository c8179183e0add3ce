#include "rewrite/included_needs.h"

#include "base/parallel.h"
#include "ptx_tree/lowerings.h"
#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

std::vector<SupportNeed> needsOf(const TreeFacts &facts, const Entry &entry) {
  const std::size_t index = facts.tree.indexOf(entry);
  if (!entry.isCode() ||
      !(facts.mayNeedPolyfill(index) || facts.sharedBytesTaken() > 0 || facts.emulatesWmma(index) ||
        mayHaveAsm(facts.macroRoles, facts.files[index]) || mayReadCapability(facts.files[index]) ||
        facts.files[index].names().mayHave("CUtensorMap") || facts.ptx.emulatesLibcuBarrier))
    return {};
  const FileView file(facts, entry);
  Draft draft(file);
  rewriteSource(file, draft);
  return std::move(draft.needs);
}

llvm::BitVector findUnitsWithOnlyOwnHalf(const TreeFacts &facts) {
  const IncludeGraph &graph = facts.includeGraph;
  llvm::BitVector units =
      graph.withIncluders(facts.filesWhere(std::mem_fn(&FileSummary::declaresHalf)));
  for (const unsigned index : llvm::to_vector(units.set_bits()))
    units[index] = !graph.isIncluded(index);
  llvm::BitVector withToolkitHalf(units.size());
  for (const llvm::BitVector read = graph.withIncludes(units);
       const unsigned index : read.set_bits()) {
    if (!facts.tree.entries()[index].isCode())
      continue;
    const auto source = facts.read(facts.tree.entries()[index]);
    withToolkitHalf[index] =
        llvm::any_of(std::array{"_fp16.h", "_bf16.h", "_fp8.h", "<mma.h>", "<cublas"},
                     [&](llvm::StringRef name) { return source->text.contains(name); });
  }
  return units.reset(graph.withIncluders(withToolkitHalf));
}

} // namespace

IncludedNeeds::IncludedNeeds(const TreeFacts &facts, unsigned jobs)
    : withOnlyOwnHalf_(findUnitsWithOnlyOwnHalf(facts)) {
  const IncludeGraph &graph = facts.includeGraph;
  const auto mayLeaveScopeOpen = [&](std::size_t i) { return facts.files[i].leavesScopeOpen(); };
  llvm::BitVector asked(withOnlyOwnHalf_.size());
  for (unsigned index = 0; index < asked.size(); ++index)
    if (const auto included = graph.includesOf(index); withOnlyOwnHalf_.test(index) ||
                                                       facts.files[index].includesAfterCode() ||
                                                       llvm::any_of(included, mayLeaveScopeOpen))
      for (const std::size_t each : included)
        asked.set(static_cast<unsigned>(each));
  asked = graph.withIncludes(asked);
  const auto files = llvm::to_vector(asked.set_bits());
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) { return needsOf(facts, facts.tree.entries()[files[i]]); },
      [&](std::size_t i, const std::vector<SupportNeed> &needs) {
        // These have only macros, so they may be read anywhere.
        for (const SupportNeed &need : needs)
          if (need.header != "guards.h" && need.header != "dependent_launch.h" &&
              need.header != constantsPolyfillHeader)
            users_.try_emplace(need.header, asked.size()).first->second.set(files[i]);
      });
  for (auto &[header, users] : users_)
    users = graph.withIncluders(users);
}

std::vector<llvm::StringRef> IncludedNeeds::of(const FileView &file,
                                               const Directive &include) const {
  std::vector<llvm::StringRef> headers;
  if (!users_.empty())
    for (const Entry *entry : file.sourcesIncludedBy(include))
      for (const auto &[header, users] : users_)
        if (users.test(static_cast<unsigned>(file.tree().indexOf(*entry))))
          headers.push_back(header);
  return headers;
}

} // namespace musaport
