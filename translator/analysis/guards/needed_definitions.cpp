#include "analysis/guards/needed_definitions.h"

#include "llvm/ADT/DenseMap.h"

namespace musaport::guards {

NeededDefinitions::NeededDefinitions(const Syntax &syntax, const FlawFinder &flaws,
                                     const NameHashes &asked) {
  const ScannedFile &file = syntax.tokens();
  const std::vector<Function> &functions = syntax.functions();
  // A library that any part uses is forgiven in all others.
  if (flaws.findsLibrary(file))
    return;
  asked_ = &asked;
  using Text = llvm::ArrayRef<Token>;
  std::vector<Text> pending;
  // Each symbols to the one before it that has its name.
  std::vector<std::pair<Text, unsigned>> others(1);
  llvm::DenseMap<NameHash, unsigned> lastOther(
      static_cast<unsigned>(file.directives.size() + functions.size()));
  const auto addDefinition = [&](llvm::StringRef name, Text text) {
    if (const NameHash key = hashOfName(name); asked.contains(key))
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
    addDefinition(function.name->text(), syntax.codeIn(function.body));
  while (!pending.empty()) {
    const Text text = pending.back();
    pending.pop_back();
    for (const Token &token : llvm::make_filter_range(text, std::mem_fn(&Token::isIdentifier)))
      if (const NameHash key = hashOfName(token.text()); mentioned_.insert(key).second)
        for (unsigned other = lastOther.lookup(key); other != 0; other = others[other].second)
          pending.push_back(others[other].first);
  }
}

bool NeededDefinitions::has(llvm::StringRef name) const {
  if (isWhole())
    return true;
  const NameHash key = hashOfName(name);
  return asked_->contains(key) || mentioned_.contains(key);
}

} // namespace musaport::guards
