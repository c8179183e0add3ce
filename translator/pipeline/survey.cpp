#include "pipeline/survey.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "guards/outliner.h"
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

void followInclude(const Include &include, bool isDirect, const Entry &entry, const Tree &tree,
                   const IncludeResolver &includes, FileSurvey &result) {
  const auto isOther = [&](std::size_t index) {
    return tree.entries()[index].kind == EntryKind::Other && !tree.entries()[index].excluded;
  };
  if (isDirect)
    for (const Entry *included : includes.nearest(include, entry))
      result.summary.includes.push_back(tree.indexOf(*included));
  // <version> or <random> must not turn a script or a note of that name into code.
  if (llvm::none_of(tree.withFileName(include.name()), isOther) ||
      (!include.isQuoted && !include.name().contains('.') &&
       includes.resolve(include, entry).empty()))
    return;
  for (const Entry *included : includes.candidates(include, entry))
    if (isOther(tree.indexOf(*included)))
      result.includedOthers.push_back(tree.indexOf(*included));
}

FileSurvey surveyFile(const Entry &entry, const Tree &tree, const RuleSet &rules,
                      const IncludeResolver &includes) try {
  const SourceText source = readSource(entry);
  if (source.isBinary())
    return {};
  const ScannedFile file = scan(source);
  FileSurvey result{{.names = NameSet(file), .defined = guards::DefinedNames(file)},
                    findOwnNames(file, rules),
                    findMacros(file, tree.indexOf(entry))};
  result.summary.hasGuards = guards::hasGuards(file, result.summary.names);
  for (const Directive &directive : file.directives) {
    const Cursor first(directive.tokens, 0);
    if (first->kind == TokenKind::HeaderName)
      followInclude(includes.read(*first, source), directive.isInclude(), entry, tree, includes,
                    result);
  }
  return result;
} catch (const LimitError &error) {
  return {.refusal = error.what()};
}

std::map<std::size_t, PasteFacts> followPastes(const Tree &tree, const MacroTable &macros,
                                               const TreeFacts &facts, const RuleSet &rules,
                                               unsigned jobs) {
  SoughtNames pasting;
  for (const llvm::StringRef name : macros.pastingNames())
    pasting.insert(name);
  std::vector<std::size_t> files;
  for (const auto [index, file] : llvm::enumerate(facts.files))
    if (pasting.mayBeIn(file.names))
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

} // namespace

TreeFacts survey(Tree &tree, const RuleSet &rules, const IncludeResolver &includes, unsigned jobs) {
  TreeFacts facts;
  facts.files.resize(tree.entries().size());
  MacroTable macros(tree);
  std::vector<std::size_t> files;
  for (const Entry &entry : tree.entries())
    if (entry.isCode())
      files.push_back(tree.indexOf(entry));
  while (!files.empty()) {
    std::set<std::size_t> included;
    std::map<std::size_t, std::string> refusals;
    mapInOrder(
        files.size(), jobs,
        [&](std::size_t i) { return surveyFile(tree.entries()[files[i]], tree, rules, includes); },
        [&](std::size_t i, FileSurvey file) {
          facts.own.merge(file.own);
          facts.hasGuards |= file.summary.hasGuards;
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
  macros.findPastingMacros();
  facts.pastes = followPastes(tree, macros, facts, rules, jobs);
  return facts;
}

} // namespace musaport
