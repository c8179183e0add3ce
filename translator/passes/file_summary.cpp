#include "passes/file_summary.h"

#include "guards/outliner.h"
#include "scan/functions.h"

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

bool hasOwnHalf(const ScannedFile &file, const std::vector<Function> &functions) {
  return llvm::any_of(file.names, [&](std::uint32_t index) {
    const Cursor at(file.code, index);
    return at->isOneOf({"half", "half2"}) && declaresOwnName(at) &&
           functionAt(functions, at->span().begin) == nullptr;
  });
}

bool endsInOpenScope(const ScannedFile &file) {
  int depth = 0;
  for (const std::uint32_t index : file.separators)
    depth += bracketStep(file.code[index]);
  return depth > 0 || (!file.code.empty() && file.code.back().kind() != TokenKind::Separator);
}

} // namespace

FileSummary::FileSummary(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> includes) {
  llvm::SmallVector<std::uint32_t, 2048> words;
  const auto end = [&] { return static_cast<std::uint32_t>(words.size()); };
  for (const Directive &directive : file.directives)
    if ((directive.name == "define" || directive.name == "undef") && !directive.tokens.empty())
      words.push_back(guards::shortKeyOf(directive.tokens.front().text()));
  macrosEnd_ = end();
  const std::vector<Function> functions = findFunctions(file);
  for (const Function &function : functions)
    if (function.name->isIdentifier())
      words.push_back(guards::shortKeyOf(function.name->text()));
  definedEnd_ = end();
  llvm::append_range(words, includes);
  includesEnd_ = end();
  NameSet::appendHashes(file, words);
  words_.assign(words.begin(), words.end());
  hasGuards_ = guards::hasGuards(file, names());
  declaresHalf_ =
      (names().mayHave("half") || names().mayHave("half2")) && hasOwnHalf(file, functions);
  leavesScopeOpen_ = endsInOpenScope(file);
}

} // namespace musaport
