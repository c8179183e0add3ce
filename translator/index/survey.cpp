#include "index/survey.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "syntax/expressions.h"

#include <set>

namespace musaport {
namespace {

struct FileSurvey {
  FileSummary summary;
  OwnNames own;
  std::vector<Macro> macros;
  LibraryUse libraries;
  std::vector<IncludeGraph::Edge> includes;
  std::vector<std::size_t> includedOthers;
  std::vector<std::pair<std::string, HeaderMacro>> headerMacros;
  std::vector<std::string> includingMacros;
  std::string refusal;
  std::shared_ptr<const ScannedSource> scanned;
};

/// Whether an include could make it a source.
bool isOther(const Entry &entry) {
  return entry.kind == EntryKind::Other && !entry.excluded;
}

/// A large tree has millions of macros for plain constants. The tree's table takes only those that
/// can become part of a name: with a name in the body, or a small number such as the 2 of `_v2`.
bool mayFormName(llvm::ArrayRef<Token> body) {
  return llvm::any_of(body, std::mem_fn(&Token::isIdentifier)) ||
         (body.size() == 1 && body[0].text().size() <= 3);
}

/// What one round over the files shares.
struct Round {
  const Tree &tree;
  const RuleSet &rules;
  const IncludeResolver &includes;
  std::atomic<std::size_t> &bytesRead;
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
  for (const Entry *included : round.includes.candidates(include, entry).files)
    if (isOther(*included))
      found.push_back(round.tree.indexOf(*included));
}

FileSurvey surveyFile(const Entry &entry, const Round &round) try {
  auto scanned = std::make_shared<const ScannedSource>(readSource(entry));
  const SourceText &source = scanned->text;
  const ScannedFile &file = scanned->tokens;
  const Syntax syntax(file);
  const auto indexOf = [&](const Entry &each) {
    return static_cast<std::uint32_t>(round.tree.indexOf(each));
  };
  FileSurvey result{FileSummary(syntax), findOwnNames(syntax, round.rules),
                    findMacros(file, indexOf(entry), mayFormName),
                    findLibraryUse(syntax, round.rules, !isCompiledAlone(entry.name()))};
  for (const Directive &directive : file.directives) {
    const Cursor first(directive.tokens, 0);
    if (directive.isInclude() && first->isIdentifier())
      result.includingMacros.push_back(first->text().str());
    else if (!directive.tokens.empty() &&
             (directive.tokens.back().is(">") || first[1].kind() == TokenKind::String))
      if (const auto header = llvm::transformOptional(parseDefine(directive), readHeaderMacro);
          header && *header)
        result.headerMacros.emplace_back(first->text(), **header);
    if (first->kind() != TokenKind::HeaderName)
      continue;
    const Include include = round.includes.read(*first, source);
    if (directive.isInclude())
      for (const Entry *included : round.includes.nearest(include, entry))
        result.includes.push_back({indexOf(entry), indexOf(*included)});
    findIncludedOthers(include, entry, round, result.includedOthers);
  }
  constexpr std::size_t mostBytesKept = std::size_t{12} << 20U;
  // Even the smallest file has lists that take some room.
  const std::size_t bytesRead = round.bytesRead += std::max<std::size_t>(source.size(), 4096);
  if (bytesRead <= mostBytesKept)
    result.scanned = std::move(scanned);
  return result;
} catch (const LimitError &error) {
  return {.refusal = error.what()};
}

/// A list macro hands its items to a macro that is its parameter, which may be any.
llvm::StringSet<> findStringizedMembers(const Survey &survey) {
  llvm::StringSet<> found;
  const auto &stringizers = survey.macroRoles.stringizers;
  if (stringizers.empty() || survey.own.members.empty())
    return found;
  SoughtNames sought;
  for (const llvm::StringRef name : survey.own.members.keys())
    sought.insert(name);
  for (const auto [entry, summary] : llvm::zip(survey.tree.entries(), survey.files)) {
    if (!sought.mayBeIn(summary.names()))
      continue;
    survey.read(entry)->tokens.forEachName(
        [&](const Token &token) { return survey.own.members.contains(token.text()); },
        [&](const Cursor &at, const Directive *directive) {
          const llvm::StringRef callee = calleeAround(at);
          const auto macro = directive != nullptr ? parseDefine(*directive) : std::nullopt;
          const bool isParameter =
              macro && llvm::any_of(llvm::ArrayRef(directive->tokens).drop_back(macro->body.size()),
                                    [&](const Token &token) { return token.is(callee); });
          if (!at[1].is("(") && !callee.empty() && (stringizers.contains(callee) || isParameter))
            found.insert(at->text());
        });
  }
  return found;
}

} // namespace

std::shared_ptr<const ScannedSource> Survey::read(const Entry &entry) const {
  const auto known = kept.find(tree.indexOf(entry));
  return known != kept.end() ? known->second
                             : std::make_shared<const ScannedSource>(readSource(entry));
}

llvm::BitVector Survey::filesWhere(llvm::function_ref<bool(const FileSummary &)> has) const {
  llvm::BitVector found;
  for (const FileSummary &file : files)
    found.push_back(has(file));
  return found;
}

bool Survey::isOwnIn(std::size_t file, llvm::StringRef name) const {
  if (!own.defined.contains(name))
    return false;
  // A name that no file declares comes from -D, and holds everywhere.
  const auto found = declarers.find(name);
  return found == declarers.end() ||
         llvm::any_of(includeGraph.withUnitMates(IncludeGraph::Files{file}),
                      [&](std::size_t mate) { return llvm::is_contained(found->second, mate); });
}

Survey surveyTree(Tree &tree, const RuleSet &rules, const TranslationOptions &options,
                  const CompileFlags &flags, unsigned jobs) {
  Survey survey{tree, rules, options, {tree, flags.includeFolders}, {}, {}, {}, MacroTable(tree)};
  survey.files.resize(tree.entries().size());
  survey.own.declared.insert_range(flags.macros);
  survey.own.defined.insert_range(flags.macros);
  std::vector<IncludeGraph::Edge> edges;
  std::atomic<std::size_t> bytesRead = 0;
  std::vector<std::size_t> files;
  for (const Entry &entry : tree.entries())
    if (entry.isCode())
      files.push_back(tree.indexOf(entry));
  while (!files.empty()) {
    // A resolver remembers which files are renamed, and a refusal changes that.
    const IncludeResolver includes(tree, flags.includeFolders);
    Round round{tree, rules, includes, bytesRead};
    for (const Entry &entry : llvm::make_filter_range(tree.entries(), isOther))
      round.otherNames.insert(entry.name());
    std::set<std::size_t> included;
    std::map<std::size_t, std::string> refusals;
    mapInOrder(
        files.size(), jobs,
        [&](std::size_t i) { return surveyFile(tree.entries()[files[i]], round); },
        [&](std::size_t i, FileSurvey file) {
          if (file.scanned != nullptr)
            survey.kept[files[i]] = std::move(file.scanned);
          survey.own.merge(file.own);
          for (const llvm::StringRef name : file.own.declared.keys())
            survey.declarers[name].push_back(files[i]);
          survey.libraries.merge(file.libraries);
          for (auto &[name, header] : file.headerMacros)
            survey.headerMacros[name].push_back(std::move(header));
          survey.includingMacros.insert_range(file.includingMacros);
          llvm::append_range(edges, file.includes);
          survey.macroNames.insert_range(file.summary.macros());
          survey.files[files[i]] = std::move(file.summary);
          survey.macros.add(std::move(file.macros));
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
      survey.refusals[index] = std::move(refusal);
    }
  }
  survey.includeGraph = IncludeGraph(std::move(edges));
  survey.macroRoles = findMacroRoles(tree, survey.macros, survey.files);
  survey.own.stringizedMembers = findStringizedMembers(survey);
  return survey;
}

} // namespace musaport
