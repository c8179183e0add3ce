#include "verify/remnants.h"

#include "base/characters.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "index/vendor_branches.h"
#include "pipeline/clang_pass.h"
#include "rewrite/rewrites.h"
#include "rules/card_queries.h"
#include "rules/guard_macros.h"
#include "rules/questions.h"
#include "support_headers/support_headers.h"
#include "verify/preprocessed_unit.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

using verify::Remnant;

std::vector<Remnant> untranslatedIn(const Entry &entry, const TreeFacts &facts) {
  const FileView file(facts, entry);
  const SourceText &source = file.source();
  Draft draft(file);
  keepTemplatePlaceholders(file, draft);
  translatePyTorchDevices(file, draft);
  translateNames(file, draft);
  translateIncludes(file, draft);
  std::vector<Remnant> remnants;
  for (const Edit &edit : std::move(draft.edits).finish()) {
    // An edit starts where the spellings part.
    std::size_t begin = edit.span.begin;
    while (begin > 0 && isNamePart(source.view()[begin - 1]))
      --begin;
    const llvm::StringRef name = source.view().slice(begin, edit.span.end).trim("<>\"");
    remnants.push_back({entry.source().lexically_relative(facts.tree.root()),
                        source.positionOf(begin).line, name.str()});
  }
  return remnants;
}

/// The Clang pass keeps the tree's own entities, so as many uses may be left as Clang finds in the
/// original.
void excuseOwnNames(std::vector<Remnant> &remnants, const Tree &original, const RuleSet &rules,
                    const Semantics &semantics) {
  std::map<std::pair<std::string, std::string>, long> excess;
  for (const Remnant &remnant : remnants)
    ++excess[{remnant.file, remnant.name}];
  for (const Entry &entry : original.entries()) {
    if (!entry.isCode())
      continue;
    const SourceText source = readSource(entry);
    const ScannedFile file = scan(source);
    const std::string ported =
        std::filesystem::path(entry.ported()).lexically_relative(original.root());
    const auto count = [&](llvm::ArrayRef<Token> run) {
      for (Cursor at(run, 0); !at.atEnd(); at.advance())
        if (const auto left = excess.find({ported, at->text().str()});
            left != excess.end() && rules.findName(at->text()) != nullptr &&
            semantics.isOwn(original.indexOf(entry), at, rules.findName(at->text())->musa))
          --left->second;
    };
    count(file.code);
    for (const Directive &directive : file.directives)
      count(directive.tokens);
  }
  llvm::erase_if(remnants, [&](const Remnant &remnant) {
    return excess.at({remnant.file, remnant.name}) <= 0;
  });
}

/// An assertion's text has `MUSAPORT_CARD(p)->major` where the original's has `p->major`.
std::string withoutCardMacros(llvm::StringRef text) {
  std::string result = text.str();
  for (const llvm::StringRef macro : {deviceCardMacro, kernelCardMacro})
    for (std::size_t at = 0; (at = result.find(macro.str() + "(", at)) != std::string::npos;) {
      const std::size_t open = at + macro.size();
      std::size_t close = open;
      for (int depth = 0; close < result.size() && (depth += bracketStep(result[close])) > 0;)
        ++close;
      result.erase(close, 1);
      result.erase(at, macro.size() + 1);
    }
  return result;
}

} // namespace

std::vector<Remnant> findUntranslated(Tree ported, Tree original, const RuleSet &rules,
                                      const PortOptions &options, llvm::raw_ostream &progress) {
  for (Entry &entry : ported.entries()) {
    const Entry *before =
        original.find(original.root() / entry.source().lexically_relative(ported.root()));
    if (entry.kind == EntryKind::Native && before == nullptr)
      entry.kind = EntryKind::Source;
  }
  const TranslationOptions translation{.keptCards = options.translation.keptCards,
                                       .keepExtensions = true};
  const TreeFacts facts =
      analyse(surveyTree(ported, rules, translation, {options.flags.includeFolders}, options.jobs),
              options.jobs);
  std::vector<Remnant> remnants;
  mapInOrder(
      ported.entries().size(), options.jobs,
      [&](std::size_t i) {
        return ported.entries()[i].kind == EntryKind::Source
                   ? untranslatedIn(ported.entries()[i], facts)
                   : std::vector<Remnant>();
      },
      [&](std::size_t, const std::vector<Remnant> &found) { llvm::append_range(remnants, found); });
  if (options.semantic && llvm::any_of(remnants, [&](const Remnant &remnant) {
        return facts.own.declared.contains(remnant.name);
      }))
    excuseOwnNames(
        remnants, original, rules,
        runClangPass(analyse(surveyTree(original, rules, options.translation, {}, options.jobs),
                             options.jobs),
                     *options.semantic, options.jobs, progress));
  return remnants;
}

std::vector<Remnant> findFrameworkUses(const Entry &entry, const Tree &tree, const RuleSet &rules) {
  const SourceText source = readSource(entry);
  const ScannedFile file = scan(source);
  const std::vector<Span> choices = findBackEndChoices(Conditionals(file.directives), rules);
  std::vector<Remnant> uses;
  const auto add = [&](const Token &token, llvm::StringRef name) {
    if (findSpan(choices, token.span().begin) == nullptr)
      uses.push_back({entry.source().lexically_relative(tree.root()),
                      source.positionOf(token.span().begin).line, name.str()});
  };
  for (const Token &token : file.directiveTokens)
    if (token.kind() == TokenKind::HeaderName && isInFrameworkFolder(rules, token.text()))
      add(token, token.text().trim("<>\""));
  for (Cursor at(file.code, 0); !at.atEnd(); at.advance())
    if (const Rule *rule = findUnsupportedRule(at, rules);
        rule != nullptr && rule->kind == RuleKind::Framework)
      add(*at, rule->cuda);
  return uses;
}

std::string withMusaNames(llvm::StringRef text, const RuleSet &rules) {
  const std::string plain = withoutCardMacros(text);
  text = plain;
  std::string result;
  while (!text.empty()) {
    llvm::StringRef word = isNamePart(text.front()) ? text.take_while(isNamePart)
                                                    : text.take_front(text.front() == '\\' ? 2 : 1);
    text = text.drop_front(word.size());
    if (const GuardMacro *macro = findGuardMacro(word))
      word = macro->cuda;
    else if (!unwrapped(word).empty())
      word = unwrapped(word);
    else if (word == emulatedLibcudacxx)
      word = "cuda";
    else if (word == "musaportGetDeviceProperties") // The shim's, in text that was expanded first.
      word = "cudaGetDeviceProperties";
    const auto scoped = rules.findScopedName(word);
    const Rule *rule = scoped.empty() ? rules.findName(word) : scoped.front();
    result += rule != nullptr && rule->renames() ? rule->musa : word;
  }
  return result;
}

} // namespace musaport
