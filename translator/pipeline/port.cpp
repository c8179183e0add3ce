#include "pipeline/port.h"

#include "base/read_file.h"
#include "pipeline/parse_port.h"
#include "pipeline/write_port.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

/// The way back needs no guards.h. One that was edited stays.
void dropGuardsHeaders(Tree &tree) {
  for (const std::size_t index : tree.withFileName("guards.h")) {
    Entry &entry = tree.entries()[index];
    if (!entry.isCode() || entry.source().parent_path().filename() != supportFolderName.data())
      continue;
    entry.kind = EntryKind::Other;
    entry.dropped = readFile(entry.source()) == supportText("guards.h");
    const Entry *folder = tree.find(entry.source().parent_path());
    if (folder != nullptr &&
        std::distance(std::filesystem::directory_iterator(folder->source()), {}) == 1)
      tree.entries()[tree.indexOf(*folder)].dropped = entry.dropped;
  }
}

} // namespace

void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report) {
  // Discover: the sources' includes settle what each entry is.
  Survey survey = surveyTree(tree, rules, options.translation, options.flags, options.jobs);
  if (tree.direction().isBack)
    dropGuardsHeaders(tree);

  // Analyse. After this step, neither the tree nor the facts change.
  std::optional<Semantics> semantics;
  if (options.semantic && options.semantic->cuda)
    semantics = runSemanticPass(tree, rules, *options.semantic->cuda, options.semantic->units,
                                options.jobs, report.stream());
  TreeFacts facts = analyse(std::move(survey), std::move(semantics), options.jobs);
  // Under an alias header, the text that mcc gets is the original.
  if (options.semantic && !options.translation.aliases)
    parsePort(facts, options, options.semantic->units, report.stream());

  // Plan each file, and write it.
  writePort(facts, options, output, results, report);
}

} // namespace musaport
