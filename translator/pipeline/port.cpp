#include "pipeline/port.h"

#include "base/read_file.h"
#include "pipeline/parse_port.h"
#include "pipeline/write_port.h"
#include "support_headers/support_headers.h"
#include "workspace/released_headers.h"

namespace musaport {
namespace {

/// The way back needs no header for the card. One that was edited stays.
void dropCardHeaders(Tree &tree) {
  for (const llvm::StringRef header : cardHeaders) {
    for (const std::size_t index : tree.withFileName(header)) {
      Entry &entry = tree.entries()[index];
      const std::filesystem::path folder = entry.source().parent_path();
      if (!entry.isCode() || folder.filename() != supportFolderName.data())
        continue;
      entry.kind = EntryKind::Other;
      entry.dropped = isUneditedSupport(readFile(entry.source()), supportText(header));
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
}

} // namespace

void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report) {
  // Discover: the sources' includes settle what each entry is.
  Survey survey = surveyTree(tree, rules, options.translation, options.flags, options.jobs);
  if (tree.direction().isBack)
    dropCardHeaders(tree);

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
