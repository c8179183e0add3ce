#include "guards/excerpt.h"

#include "llvm/ADT/DenseMap.h"

namespace musaport::guards {
namespace {

llvm::ArrayRef<Token> bodyOf(const Function &function, llvm::ArrayRef<Token> code) {
  const auto beginOf = [](const Token &token) { return token.span().begin; };
  return {std::ranges::lower_bound(code, function.body.begin, {}, beginOf),
          std::ranges::lower_bound(code, function.body.end, {}, beginOf)};
}

} // namespace

Excerpt::Excerpt(const ScannedFile &file, llvm::ArrayRef<Function> functions,
                 const FlawFinder &flaws, const ShortKeys &asked) {
  // A library that any part uses is forgiven in all others.
  if (flaws.findsLibrary(file))
    return;
  asked_ = &asked;
  using Text = llvm::ArrayRef<Token>;
  std::vector<Text> pending;
  // Each links to the one before it that has its name.
  std::vector<std::pair<Text, unsigned>> others(1);
  llvm::DenseMap<ShortKey, unsigned> lastOther(
      static_cast<unsigned>(file.directives.size() + functions.size()));
  const auto addDefinition = [&](llvm::StringRef name, Text text) {
    if (const ShortKey key = shortKeyOf(name); asked.contains(key))
      pending.push_back(text);
    else
      others.emplace_back(text,
                          std::exchange(lastOther[key], static_cast<unsigned>(others.size())));
  };
  for (const Directive &directive : file.directives) {
    if (directive.opensConditional() || directive.startsNextBranch())
      pending.push_back(directive.tokens);
    else if (directive.name == "define" && !directive.tokens.empty())
      addDefinition(directive.tokens.front().text(), directive.tokens);
  }
  for (const Function &function : functions)
    addDefinition(function.name->text(), bodyOf(function, file.code));
  while (!pending.empty()) {
    const Text text = pending.back();
    pending.pop_back();
    for (const Token &token : llvm::make_filter_range(text, std::mem_fn(&Token::isIdentifier)))
      if (const ShortKey key = shortKeyOf(token.text()); mentioned_.insert(key).second)
        for (unsigned other = lastOther.lookup(key); other != 0; other = others[other].second)
          pending.push_back(others[other].first);
  }
}

bool Excerpt::has(llvm::StringRef name) const {
  if (isWhole())
    return true;
  const ShortKey key = shortKeyOf(name);
  return asked_->contains(key) || mentioned_.contains(key);
}

} // namespace musaport::guards
