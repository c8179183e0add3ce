#include "ptx_tree/asm_fillings.h"

#include "ptx/recognise.h"
#include "syntax/brackets.h"

namespace musaport {
namespace {

/// A tree's macros could give a statement more texts than a port should spell out.
constexpr std::size_t mostFillings = 64;

/// Whether a token of an expansion is the one written at `offset` of `file`. `inputFile` holds the
/// text that was expanded.
bool isWrittenAt(const ExpandedToken &token, std::size_t file, std::size_t offset,
                 std::size_t inputFile) {
  const WrittenToken &origin = token.origins.front();
  return origin.offset == offset &&
         (origin.macro != nullptr ? origin.macro->file() : inputFile) == file;
}

/// Sorts the strings of an expanded template by the parts that they come from. `rest` starts after
/// the statement's parenthesis. Empty if the template has anything but strings.
std::optional<ptx::Filling>
readFilling(llvm::ArrayRef<ExpandedToken> rest, const ptx::AsmStatement &statement,
            llvm::function_ref<bool(const ExpandedToken &, const Token &)> isWritten) {
  ptx::Filling filling(statement.parts.size());
  std::size_t part = 0;
  for (; !rest.empty() && !llvm::is_contained({":", "::", ")"}, rest[0].text);
       rest = rest.drop_front()) {
    const auto *literal =
        llvm::find_if(llvm::ArrayRef(statement.parts), [&](const ptx::TemplatePart &each) {
          return each.isLiteral && isWritten(rest[0], each.tokens.front());
        });
    if (literal != llvm::ArrayRef(statement.parts).end()) {
      if (rest.size() < literal->tokens.size())
        return std::nullopt;
      rest = rest.drop_front(literal->tokens.size() - 1);
      part = static_cast<std::size_t>(literal - statement.parts.data()) + 1;
      continue;
    }
    const ScannedSource string{SourceText(rest[0].text.str())};
    const Cursor token(string.tokens.code, 0);
    if (token->kind() != TokenKind::String || part == filling.size())
      return std::nullopt;
    filling[part].spelling += (filling[part].spelling.empty() ? "" : " ") + rest[0].text.str();
    filling[part].text += literalText(*token);
  }
  for (ptx::MacroText &text : filling)
    if (text.spelling.empty())
      text.spelling = "\"\"";
  return filling;
}

bool hasParameterInText(const ptx::AsmStatement &statement, const MacroDefinition &macro) {
  return llvm::any_of(statement.parts, [&](const ptx::TemplatePart &part) {
    return llvm::any_of(part.tokens, [&](const Token &token) {
      return llvm::is_contained(macro.parameters, token.text());
    });
  });
}

} // namespace

ptx::Fillings FillingFinder::findIn(std::size_t file, llvm::StringSet<> &filledMacros) {
  ptx::Fillings found;
  const auto source = survey_.read(survey_.tree.entries()[file]);
  const auto findFor = [&](const ptx::AsmStatement &statement, llvm::ArrayRef<Token>,
                           const Directive *directive) {
    if (statement.isLiteral || !statement.isWellFormed)
      return;
    Search search{statement, file};
    const auto macro = directive != nullptr ? parseDefine(*directive) : std::nullopt;
    const llvm::StringSet<> callers =
        macro ? withCallers(macro->name->text()) : llvm::StringSet<>();
    expandCalls(callers, search);
    // From the parenthesis to the end of the template.
    if (search.fillings.empty() && !(macro && hasParameterInText(statement, *macro)))
      expandEachWay(
          {statement.parts.front().tokens.begin() - 1, statement.parts.back().tokens.end()}, file,
          search);
    if (search.hasFailed || search.fillings.empty() || search.fillings.size() > mostFillings)
      return;
    found[statement.open].assign(search.fillings.begin(), search.fillings.end());
    ptx::AsmStatement filled = statement;
    filled.fillIn(*search.fillings.begin());
    if (ptx::isPtx(filled, ptx::parseProgram(filled.text), false,
                   hasCudaExtension(survey_.tree.entries()[file].source())))
      filledMacros.insert_range(callers.keys());
  };
  ptx::forEachAsmStatement(source->tokens, survey_.macroRoles.asmAliases, findFor);
  return found;
}

llvm::StringSet<> FillingFinder::withCallers(llvm::StringRef name) {
  if (callers_.empty())
    for (const Macro &macro : survey_.macros.macros())
      for (const WrittenToken &token : macro.body())
        if (!survey_.macros.definitionsOf(token.text).empty())
          callers_[token.text].push_back(macro.name());
  llvm::StringSet<> names;
  for (llvm::SmallVector<llvm::StringRef> pending{name}; !pending.empty();)
    if (const llvm::StringRef next = pending.pop_back_val(); names.insert(next).second)
      llvm::append_range(pending, callers_[next]);
  return names;
}

void FillingFinder::expandCalls(const llvm::StringSet<> &names, Search &search) {
  SoughtNames sought;
  for (const llvm::StringRef name : names.keys())
    sought.insert(name);
  for (std::size_t file = 0; !names.empty() && file < survey_.files.size(); ++file) {
    if (!sought.mayBeIn(survey_.files[file].names()))
      continue;
    const auto source = survey_.read(survey_.tree.entries()[file]);
    const llvm::ArrayRef<Token> code = source->tokens.code;
    for (const std::size_t index : source->tokens.names) {
      if (!names.contains(code[index].text()))
        continue;
      const std::size_t last =
          Cursor(code, index)[1].is("(") ? findClosing(code, index + 1) : index;
      expandEachWay(code.drop_front(index).take_front(last + 1 - index), file, search);
    }
  }
}

void FillingFinder::expandEachWay(llvm::ArrayRef<Token> input, std::size_t file, Search &search) {
  llvm::SmallVector<WrittenToken, 32> written;
  for (const Token &token : input)
    written.push_back({token.text(), token.span().begin});
  file_ = file;
  offset_ = input.front().span().begin;
  choiceOfName_.clear();
  choices_.clear();
  Expander expander(*this);
  const auto isWritten = [&](const ExpandedToken &token, const Token &place) {
    return isWrittenAt(token, search.file, place.span().begin, file);
  };
  std::size_t ways = 0;
  do {
    const Expander::Result result = expander.expand(written, {.budget = 400'000});
    search.hasFailed |= !result.isComplete;
    for (llvm::ArrayRef rest = result.tokens; !rest.empty(); rest = rest.drop_front()) {
      if (!isWrittenAt(rest[0], search.file, search.statement.open, file))
        continue;
      if (auto filling = readFilling(rest.drop_front(), search.statement, isWritten))
        search.fillings.insert(std::move(*filling));
      else
        search.hasFailed = true;
    }
  } while (!search.hasFailed && ++ways < mostFillings && takeNextChoices());
}

/// Counts through the combinations of definitions, like an odometer.
bool FillingFinder::takeNextChoices() {
  for (Choice &choice : llvm::reverse(choices_)) {
    if (++choice.taken < choice.count)
      return true;
    choice.taken = 0;
  }
  return false;
}

MacroEnvironment::Definitions FillingFinder::definitionsOf(const Use &use) {
  loadDefinitions(use.name.text);
  const MacroTable::Definitions all = macros_.definitionsAt(use.name.text, file_, offset_);
  if (all.size() < 2)
    return Definitions(all);
  const auto [known, isNew] = choiceOfName_.try_emplace(use.name.text, choices_.size());
  if (isNew)
    choices_.push_back({.count = all.size()});
  return {all[choices_[known->second].taken]};
}

void FillingFinder::loadDefinitions(llvm::StringRef name) {
  if (definers_.empty())
    for (const auto [file, summary] : llvm::enumerate(survey_.files))
      for (const NameSet::Hash key : summary.macros())
        definers_[key].push_back(file);
  for (const std::size_t file : definers_.lookup(NameSet::hashOf(name)))
    if (loaded_.insert(file).second)
      macros_.add(findMacros(survey_.read(survey_.tree.entries()[file])->tokens, file,
                             [](llvm::ArrayRef<Token>) { return true; }));
}

} // namespace musaport
