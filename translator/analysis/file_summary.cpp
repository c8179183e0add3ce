#include "analysis/file_summary.h"

#include "analysis/outline/outliner.h"

namespace musaport {
namespace {

/// With the cursor on a name: whether it is being declared, and not as an alias of `__half`.
bool declaresOwnName(const Cursor &at) {
  if (at[-1].isOneOf({"struct", "class", "union", "namespace"}))
    return true;
  if (at[-1].is("using"))
    return at[1].is("=") && !at[2].text().starts_with("__half");
  return (at[-1].isIdentifier() || at[-1].isOneOf({"}", ">"})) && at[1].isOneOf({";", "=", "("}) &&
         !at[-1].is("operator") && !at[-1].text().starts_with("__half");
}

bool hasOwnHalf(const Syntax &syntax) {
  const ScannedFile &file = syntax.tokens();
  return llvm::any_of(file.names, [&](std::uint32_t index) {
    const Cursor at(file.code, index);
    return at->isOneOf({"half", "half2"}) && declaresOwnName(at) &&
           syntax.functionAt(at->span().begin) == nullptr;
  });
}

bool endsInOpenScope(const ScannedFile &file) {
  int depth = 0;
  for (const std::uint32_t index : file.separators)
    depth += bracketStep(file.code[index]);
  return depth > 0 || (!file.code.empty() && file.code.back().kind() != TokenKind::Separator);
}

} // namespace

FileSummary::FileSummary(const Syntax &syntax) {
  const ScannedFile &file = syntax.tokens();
  llvm::SmallVector<std::uint32_t, 2048> words;
  for (const Directive &directive : file.directives)
    if ((directive.name == "define" || directive.name == "undef") && !directive.tokens.empty())
      words.push_back(NameSet::hashOf(directive.tokens.front().text()));
  macrosEnd_ = static_cast<std::uint32_t>(words.size());
  NameSet::appendHashes(file, words);
  words_.assign(words.begin(), words.end());
  hasGuards_ = guards::hasGuards(syntax, names());
  declaresHalf_ = (names().mayHave("half") || names().mayHave("half2")) && hasOwnHalf(syntax);
  leavesScopeOpen_ = endsInOpenScope(file);
  includesAfterCode_ =
      !file.code.empty() && llvm::any_of(file.directives, [&](const Directive &directive) {
        return directive.isInclude() && directive.span.begin > file.code.front().span().begin;
      });
}

} // namespace musaport
