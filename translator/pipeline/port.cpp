#include "pipeline/port.h"

#include "base/read_file.h"
#include "pipeline/clang_pass.h"
#include "pipeline/write_port.h"
#include "ptx_tree/wmma_use.h"
#include "support_headers/support_headers.h"
#include "workspace/released_headers.h"

namespace musaport {
namespace {

/// The way back needs neither the Python module, nor a header for the card, nor a polyfill, nor
/// what only those include. An edited one stays.
void dropSpareSupport(Tree &tree, const IncludeGraph &includes) {
  for (const std::size_t index : tree.withFileName(pythonModuleFileName))
    if (Entry &entry = tree.entries()[index]; isFile(entry.source()))
      entry.dropped = isUneditedSupport(readFile(entry.source()), "");

  std::vector<std::size_t> spare;
  for (const auto [index, entry] : llvm::enumerate(tree.entries()))
    if (const std::string name = entry.source().filename();
        llvm::is_contained(cardHeaders, name) || suppliesWhatCudaHas(name))
      spare.push_back(index);
  std::map<std::size_t, std::size_t> droppedIncluders;
  while (!spare.empty()) {
    const std::size_t index = spare.back();
    spare.pop_back();
    Entry &entry = tree.entries()[index];
    const std::filesystem::path folder = entry.source().parent_path();
    if (!entry.isCode() || folder.filename() != supportFolderName.data())
      continue;
    entry.kind = EntryKind::Other;
    entry.dropped = isUneditedSupport(readFile(entry.source()),
                                      supportText(entry.source().filename().native()));
    if (!entry.dropped)
      continue;
    for (const std::size_t included : includes.includesOf(index))
      if (++droppedIncluders[included] == includes.countIncluders(included))
        spare.push_back(included);
    const auto isDropped = [&](const std::filesystem::directory_entry &file) {
      const Entry *other = tree.find(file.path());
      return other != nullptr && other->dropped;
    };
    if (const Entry *holder = tree.find(folder))
      tree.entries()[tree.indexOf(*holder)].dropped =
          std::all_of(std::filesystem::directory_iterator(folder),
                      std::filesystem::directory_iterator(), isDropped);
  }
}

} // namespace

void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report) {
  // Discover: the sources' includes settle what each entry is.
  Survey survey = surveyTree(tree, rules, options.translation, options.flags, options.jobs);
  if (tree.direction().isBack)
    dropSpareSupport(tree, survey.includeGraph);

  // Analyse, and refine with Clang. After that, neither the tree nor the facts change.
  TreeFacts facts = analyse(std::move(survey), options.jobs);
  if (options.semantic) {
    const Semantics &seen = facts.semantics.emplace(
        runClangPass(facts, *options.semantic, options.jobs, report.stream()));
    facts.withEmulatedWmma = findWmmaEmulation(facts, &seen);
  }

  // Plan each file and write it, and then assess the kernels.
  writePort(facts, options, output, results, report);
}

} // namespace musaport
