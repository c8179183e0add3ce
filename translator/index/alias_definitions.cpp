#include "index/alias_definitions.h"

#include "lex/macro_definition.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace musaport {
namespace {

/// A #define, typedef or `using` that gives a toolkit name a meaning.
struct Redefinition {
  const Rule *rule;
  llvm::ArrayRef<Token> meaning;
  Span span;
};

bool isOtherVendorsName(llvm::StringRef name, const RuleSet &rules) {
  if (rules.findName(name) != nullptr)
    return false;
  if (rules.isMusaName(name))
    return true;
  name = name.ltrim('_');
  name.consume_front("make_");
  return rules.list(ListId::OtherVendorName).contains(name);
}

std::vector<Redefinition> findRedefinitions(const ScannedFile &file, const RuleSet &rules) {
  std::vector<Redefinition> found;
  const auto add = [&](const Token &name, llvm::ArrayRef<Token> meaning, Span span) {
    const Rule *rule = rules.findName(name.text());
    if (rule != nullptr && rule->musa != rule->cuda && rule->kind != RuleKind::Namespace)
      found.push_back({rule, meaning, span});
  };
  for (const Directive &directive : file.directives)
    if (!directive.tokens.empty() && rules.mayKnow(directive.tokens.front()))
      if (const auto macro = parseDefine(directive))
        add(*macro->name, macro->body, directive.span);

  constexpr std::size_t longestAlias = 16;
  for (const std::uint32_t index : file.names) {
    const Cursor at(file.code, index);
    if (!file.code[index].isOneOf({"typedef", "using"}) || (at->is("using") && !at[2].is("=")))
      continue;
    const auto statement =
        file.code.drop_front(at.index())
            .take_front(longestAlias)
            .take_until([](const Token &token) { return token.isOneOf({";", "{"}); });
    const Span span{statement.front().span().begin, statement.back().span().end};
    if (at->is("using"))
      add(at[1], statement.drop_front(std::min<std::size_t>(statement.size(), 3)), span);
    else
      add(statement.back(), statement.drop_back(), span);
  }
  return found;
}

bool pointsElsewhere(const Redefinition &definition, const RuleSet &rules) {
  return llvm::any_of(definition.meaning, [&](const Token &token) {
    return token.isIdentifier() && isOtherVendorsName(token.text(), rules);
  });
}

/// Whether translating it would give `#define X X`.
bool collapses(const Redefinition &definition, const RuleSet &rules) {
  const Rule *target =
      definition.meaning.size() == 1 ? rules.findName(definition.meaning[0].text()) : nullptr;
  return target != nullptr && target != definition.rule && target->musa == definition.rule->musa;
}

/// The innermost branch around each offset. Sorted and apart.
std::vector<Span> branchesHolding(const Syntax &syntax, llvm::ArrayRef<std::size_t> offsets) {
  std::vector<Span> holding;
  for (const std::size_t offset : offsets)
    holding.push_back(syntax.conditionals().branchAt(offset));
  return sortedApart(std::move(holding));
}

/// Finds what stays on the way back: `#define cudaMalloc musaMalloc`, with the includes that it
/// needs.
std::vector<Span> findCudaAliasBranches(const Syntax &syntax, const RuleSet &rules) {
  std::vector<std::size_t> offsets;
  for (const Directive &directive : syntax.tokens().directives)
    if (const auto macro = parseDefine(directive); macro && macro->body.size() == 1)
      if (const Rule *rule = rules.findName(macro->body[0].text());
          rule != nullptr && rule->musa == macro->name->text() && !rule->isGuard())
        offsets.push_back(directive.span.begin);
  return branchesHolding(syntax, offsets);
}

} // namespace

std::vector<Span> findAliasDefinitions(const Syntax &syntax, const RuleSet &rules) {
  const ScannedFile &file = syntax.tokens();
  const std::vector<Redefinition> definitions = findRedefinitions(file, rules);
  std::vector<Span> spans =
      rules.direction().isBack ? findCudaAliasBranches(syntax, rules) : std::vector<Span>();
  if (definitions.empty())
    return spans;

  // One alias marks its branch as another vendor's, so `#define CUBLAS_X 0` beside it is one too.
  std::vector<std::size_t> aliases;
  for (const Redefinition &definition : definitions)
    if (pointsElsewhere(definition, rules))
      aliases.push_back(definition.span.begin);
  const std::vector<Span> foreignBranches = branchesHolding(syntax, aliases);

  llvm::StringSet<> aliased;
  for (const Redefinition &definition : definitions) {
    const bool isForeign = findSpan(foreignBranches, definition.span.begin) != nullptr;
    if (isForeign || collapses(definition, rules)) {
      spans.push_back(definition.span);
      aliased.insert(definition.rule->cuda);
    }
  }
  // The #ifndef or #undef right before an alias belongs to it.
  for (std::size_t i = 1; i < file.directives.size(); ++i) {
    const Directive &before = file.directives[i - 1];
    const Directive &define = file.directives[i];
    if (define.name != "define" || define.tokens.empty() ||
        !aliased.contains(define.tokens[0].text()) || before.name == "define")
      continue;
    for (const Token &token : before.tokens)
      if (token.is(define.tokens[0].text()))
        spans.push_back(token.span());
  }
  return sortedApart(std::move(spans));
}

} // namespace musaport
