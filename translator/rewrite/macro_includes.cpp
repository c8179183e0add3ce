// An include may get its header from a macro, as in `#include STD_HEADER(tuple)`. The macro's
// definition is then what must change.

#include "lex/macro_definition.h"
#include "rewrite/rewrites.h"

namespace musaport {
namespace {

/// CUDA 13 also has libcu++, CUB and Thrust in this folder.
llvm::StringRef withoutCcclFolder(llvm::StringRef path) {
  path.consume_front("cccl/");
  return path;
}

/// What a folder of the toolkit's, such as "cuda/std/", becomes. Empty if it stays.
llvm::StringRef renamedFolder(const RuleSet &rules, llvm::StringRef folder) {
  for (const Rule &row : rules.rows())
    if (llvm::StringRef name = row.cuda; row.kind == RuleKind::Header && row.renames() &&
                                         name.consume_front(folder) && row.musa.ends_with(name))
      return row.musa.drop_back(name.size());
  return {};
}

void translateDefinition(const FileView &file, Draft &draft, const MacroDefinition &macro) {
  const std::optional<HeaderMacro> header = readHeaderMacro(macro);
  if (!header || file.isKept(macro.name->span().begin))
    return;
  if (header->takesName) {
    const llvm::StringRef folder = renamedFolder(file.rules(), withoutCcclFolder(header->path));
    if (!folder.empty() && folder != header->path &&
        draft.edits.replace(header->span, folder.str()))
      ++draft.changes.includes;
  } else if (file.survey().includingMacros.contains(macro.name->text())) {
    const std::string spelling =
        header->isQuoted ? '"' + header->path + '"' : '<' + header->path + '>';
    const Token::Spelling whole{spelling, {header->span.begin - 1, header->span.end + 1}};
    translateHeaderName(file, draft, Token(TokenKind::HeaderName, whole));
  }
}

void checkUse(const FileView &file, Draft &draft, llvm::ArrayRef<Token> use) {
  const std::size_t offset = use.front().span().begin;
  const llvm::StringRef name = use.front().text();
  const auto known = file.survey().headerMacros.find(name);
  if (known == file.survey().headerMacros.end()) {
    draft.findings.report(offset, FindingId::UnportedInclude, Severity::Note, name,
                          "the macro " + cite(name) +
                              " names this header; change it by hand if it is the toolkit's or is "
                              "renamed");
    return;
  }
  for (const HeaderMacro &header : known->second) {
    if (!header.takesName || use.size() < 4)
      continue;
    std::string path = withoutCcclFolder(header.path).str();
    for (const Token &part : use.drop_front(2).drop_back())
      path += part.text();
    const Rule *row = file.rules().findHeader(path);
    if (const Rule *rule = row != nullptr ? row : file.rules().matchHeader(path))
      reportRule(file, draft, offset, *rule, path);
  }
}

} // namespace

void translateMacroIncludes(const FileView &file, Draft &draft) {
  for (const Directive &directive : file.tokens().directives) {
    if (directive.isInclude() && Cursor(directive.tokens, 0)->isIdentifier())
      checkUse(file, draft, directive.tokens);
    else if (file.survey().headerMacros.contains(Cursor(directive.tokens, 0)->text()))
      if (const std::optional<MacroDefinition> macro = parseDefine(directive))
        translateDefinition(file, draft, *macro);
  }
}

} // namespace musaport
