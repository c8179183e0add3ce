#include "index/constants.h"

#include "preprocess/constant_expression.h"
#include "syntax/expressions.h"

#include "llvm/ADT/StringExtras.h"

#include <limits>

namespace musaport {
namespace {

constexpr int deepest = 16;

std::vector<std::string> wordsOf(llvm::ArrayRef<Token> tokens) {
  std::vector<std::string> words;
  for (const Token &token : tokens)
    words.push_back(token.text().str());
  return words;
}

std::optional<std::int64_t> sizeOfBuiltIn(llvm::StringRef type, const RuleSet &rules) {
  const auto sizeOf = [&](llvm::StringRef name) {
    std::int64_t size = 0;
    const Property *known = rules.findProperty(PropertyKind::Size, name);
    return known == nullptr || known->value.getAsInteger(10, size) ? 0 : size;
  };
  std::int64_t size = sizeOf(type);
  if (size == 0 && type.size() > 1 && type.back() >= '1' && type.back() <= '4')
    size = sizeOf(type.drop_back()) * (type.back() - '0');
  return size != 0 ? std::optional(size) : std::nullopt;
}

} // namespace

Constants::Constants(const SourceFile &file, bool readsIncludes)
    : rules_(file.rules()), macros_(file.tree()) {
  add(file, /*takesLocals=*/true);
  if (!readsIncludes)
    return;
  for (const std::size_t index :
       file.survey().includeGraph.withIncludes(IncludeGraph::Files{file.index()}))
    if (const Entry &entry = file.tree().entries()[index]; entry.isCode() && index != file.index())
      add(SourceFile(file.survey(), entry), /*takesLocals=*/false);
}

void Constants::add(const SourceFile &file, bool takesLocals) {
  macros_.add(findMacros(file.tokens(), file.index(), [](llvm::ArrayRef<Token>) { return true; }));
  const std::vector<Function> &functions = file.syntax().functions();
  bool isConstant = false;
  int parentheses = 0;
  for (Cursor at(file.tokens().code, 0); !at.atEnd(); at.advance()) {
    parentheses += at->isOneOf({"(", ")"}) ? bracketStep(*at) : 0;
    if (at->isOneOf({"const", "constexpr", "enum", "using", ";", "template"}))
      isConstant = !at->isOneOf({";", "template"});
    if (!at->isIdentifier() || !at[1].isOneOf({"=", ",", ">", ";", ")"}))
      continue;
    const auto next =
        std::ranges::upper_bound(functions, at->span().begin, {},
                                 [](const Function &function) { return function.body.end; });
    const bool isParameter =
        at[-1].isOneOf({"int", "unsigned", "size_t", "uint32_t", "typename", "class"}) &&
        !at[1].is(";") &&
        (parentheses > 0 || at[-2].isOneOf({"<", ","}) || at[-3].isOneOf({"<", ","}));
    Meaning meaning{.scope = wholeFile};
    if (next != functions.end() && (isParameter || next->body.contains(at->span().begin)))
      meaning.scope = {at->span().begin, next->body.end};
    if (at[-2].is("typedef") && at[1].is(";")) {
      meaning.words = {at[-1].text().str()};
    } else if (!isParameter && isConstant && at[1].is("=") && !at.isMemberAccess()) {
      meaning.words = wordsOf(expressionFrom(Cursor(at.run(), at.index() + 2)));
    } else if (!isParameter) {
      continue;
    }
    if (takesLocals || meaning.scope.end == wholeFile.end)
      meanings_[at->text()].push_back(std::move(meaning));
  }
}

const Constants::Meaning *Constants::find(llvm::StringRef name, std::size_t offset) const {
  const auto all = meanings_.find(name);
  if (all == meanings_.end())
    return nullptr;
  const Meaning *found = nullptr;
  bool isAmbiguous = false;
  for (const Meaning &meaning : all->second) {
    if (!meaning.scope.contains(offset) ||
        (found != nullptr && meaning.scope.begin < found->scope.begin))
      continue;
    isAmbiguous = found != nullptr && meaning.scope.begin == found->scope.begin &&
                  (isAmbiguous || meaning.words != found->words);
    found = &meaning;
  }
  return isAmbiguous || (found != nullptr && found->words.empty()) ? nullptr : found;
}

/// A macro counts only if all its definitions agree, and no variable of its name is in sight. The
/// includes that it was found through are a guess, so such a variable may be what is meant.
class Constants::Environment : public MacroEnvironment {
public:
  Environment(const Constants &constants, std::size_t offset)
      : constants_(constants), offset_(offset) {}

  Definitions definitionsOf(const Use &use) override {
    const MacroTable::Definitions all = constants_.macros_.definitionsOf(use.name.text);
    const auto variables = constants_.meanings_.find(use.name.text);
    if (all.empty() ||
        !llvm::all_of(all, [&](const Macro *macro) { return macro->meansTheSameAs(*all[0]); }) ||
        (variables != constants_.meanings_.end() &&
         llvm::any_of(variables->second,
                      [&](const Meaning &meaning) { return meaning.scope.contains(offset_); })))
      return {};
    return {all[0]};
  }

private:
  const Constants &constants_;
  std::size_t offset_;
};

/// Empty if the expansion is too large.
Constants::Words Constants::withMacrosExpanded(const Words &words, std::size_t offset) const {
  std::vector<WrittenToken> written;
  for (const std::string &word : words)
    written.push_back({word});
  Environment environment(*this, offset);
  Expander expander(environment);
  Words expanded;
  if (const Expander::Result result = expander.expand(written, {.budget = 4096}); result.isComplete)
    for (const ExpandedToken &token : result.tokens)
      expanded.push_back(token.text.str());
  return expanded;
}

/// Appends the words with each macro, constant and `sizeof` replaced by its value.
void Constants::substitute(const Words &written, std::size_t offset, int depth, Words &out) const {
  constexpr std::size_t longest = 1024;
  const Words words = withMacrosExpanded(written, offset);
  for (std::size_t i = 0; i < words.size() && out.size() < longest; ++i) {
    if (words[i] == "sizeof" && i + 3 < words.size() && words[i + 3] == ")") {
      const auto size = sizeOf(words[i + 2]);
      out.push_back(size ? std::to_string(*size) : "unknown");
      i += 3;
    } else if (const Meaning *meaning = find(words[i], offset);
               meaning != nullptr && depth < deepest) {
      out.emplace_back("(");
      substitute(meaning->words, offset, depth + 1, out);
      out.emplace_back(")");
    } else {
      out.push_back(words[i]);
    }
  }
  if (out.size() >= longest)
    out.emplace_back(";");
}

std::optional<std::int64_t> Constants::valueOf(llvm::ArrayRef<Token> expression) const {
  Words words;
  substitute(wordsOf(expression), expression.empty() ? 0 : expression.front().span().begin, 0,
             words);
  return evaluateConstant(std::vector<llvm::StringRef>(words.begin(), words.end()));
}

std::optional<std::int64_t> Constants::sizeOf(llvm::StringRef type) const {
  std::string name = type.str();
  for (int i = 0; i < deepest && !sizeOfBuiltIn(name, rules_); ++i) {
    const Meaning *alias = find(name, 0);
    const Words meant = alias != nullptr ? alias->words : withMacrosExpanded({name}, 0);
    if (meant.size() != 1 || meant.front() == name)
      return std::nullopt;
    name = meant.front();
  }
  return sizeOfBuiltIn(name, rules_);
}

} // namespace musaport
