#include "pipeline/survey.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "passes/passes.h"
#include "passes/token_paste.h"

#include <set>

namespace musaport {
namespace {

struct FileSurvey {
  FileSummary summary;
  OwnNames own;
  std::vector<Macro> macros;
  std::vector<std::size_t> includedOthers;
  std::string refusal;
};

/// Whether an include could make it a source.
bool isOther(const Entry &entry) {
  return entry.kind == EntryKind::Other && !entry.excluded;
}

/// What one round over the files shares.
struct Round {
  const Tree &tree;
  const RuleSet &rules;
  const IncludeResolver &includes;
  /// The names of the entries that are isOther().
  llvm::DenseSet<llvm::StringRef> otherNames;
};

void findIncludedOthers(const Include &include, const Entry &entry, const Round &round,
                        std::vector<std::size_t> &found) {
  // <version> or <random> must not turn a script or a note of that name into code.
  if (!round.otherNames.contains(include.name()) ||
      (!include.isQuoted && !include.name().contains('.') &&
       round.includes.resolve(include, entry).empty()))
    return;
  for (const Entry *included : round.includes.candidates(include, entry))
    if (isOther(*included))
      found.push_back(round.tree.indexOf(*included));
}

FileSurvey surveyFile(const Entry &entry, const Round &round) try {
  const SourceText source = readSource(entry);
  if (source.isBinary())
    return {};
  const ScannedFile file = scan(source);
  FileSurvey result{.own = findOwnNames(file, round.rules),
                    .macros = findMacros(file, round.tree.indexOf(entry))};
  llvm::SmallVector<std::uint32_t> includes;
  for (const Directive &directive : file.directives) {
    const Cursor first(directive.tokens, 0);
    if (first->kind() != TokenKind::HeaderName)
      continue;
    const Include include = round.includes.read(*first, source);
    if (directive.isInclude())
      for (const Entry *included : round.includes.nearest(include, entry))
        includes.push_back(static_cast<std::uint32_t>(round.tree.indexOf(*included)));
    findIncludedOthers(include, entry, round, result.includedOthers);
  }
  result.summary = FileSummary(file, includes);
  return result;
} catch (const LimitError &error) {
  return {.refusal = error.what()};
}

} // namespace

std::map<std::size_t, PasteFacts> followPastes(const Tree &tree, MacroTable macros,
                                               const TreeFacts &facts, const RuleSet &rules,
                                               unsigned jobs) {
  macros.findPastingMacros();
  SoughtNames pasting;
  for (const llvm::StringRef name : macros.pastingNames())
    pasting.insert(name);
  std::vector<std::size_t> files;
  for (const auto [index, file] : llvm::enumerate(facts.files))
    if (pasting.mayBeIn(file.names()))
      files.push_back(index);
  PasteVotes all(macros, rules);
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) {
        PasteVotes votes(macros, rules);
        const SourceText source = readSource(tree.entries()[files[i]]);
        votes.addCalls(scan(source), files[i]);
        return votes;
      },
      [&](std::size_t, PasteVotes votes) { all.merge(std::move(votes)); });
  return std::move(all).settle();
}

TreeFacts survey(Tree &tree, const RuleSet &rules, const IncludeResolver &includes,
                 MacroTable &macros, unsigned jobs) {
  TreeFacts facts;
  facts.files.resize(tree.entries().size());
  std::vector<std::size_t> files;
  for (const Entry &entry : tree.entries())
    if (entry.isCode())
      files.push_back(tree.indexOf(entry));
  while (!files.empty()) {
    Round round{tree, rules, includes};
    for (const Entry &entry : llvm::make_filter_range(tree.entries(), isOther))
      round.otherNames.insert(entry.name());
    std::set<std::size_t> included;
    std::map<std::size_t, std::string> refusals;
    mapInOrder(
        files.size(), jobs,
        [&](std::size_t i) { return surveyFile(tree.entries()[files[i]], round); },
        [&](std::size_t i, FileSurvey file) {
          facts.own.merge(file.own);
          facts.hasGuards |= file.summary.hasGuards();
          facts.hasOwnHalf |= file.summary.declaresHalf();
          facts.files[files[i]] = std::move(file.summary);
          macros.add(std::move(file.macros));
          included.insert(file.includedOthers.begin(), file.includedOthers.end());
          if (!file.refusal.empty())
            refusals[files[i]] = std::move(file.refusal);
        });
    files.assign(included.begin(), included.end());
    for (const std::size_t index : files)
      tree.entries()[index].kind = EntryKind::Source;
    for (auto &[index, refusal] : refusals) {
      tree.entries()[index].kind = EntryKind::Special;
      tree.entries()[index].renamed = false;
      facts.refusals[index] = std::move(refusal);
    }
  }
  facts.macroRoles = findMacroRoles(tree, macros, facts.files);
  facts.isIncluded.resize(facts.files.size());
  for (const FileSummary &file : facts.files)
    for (const std::uint32_t index : file.includes())
      facts.isIncluded[index] = true;
  return facts;
}

} // namespace musaport
