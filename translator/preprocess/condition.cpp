#include "preprocess/condition.h"

#include "preprocess/constant_expression.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {

Truth evaluateCondition(llvm::ArrayRef<WrittenToken> condition, ConditionEnvironment &environment) {
  Expander expander(environment);
  const auto [tokens, isComplete, spent] =
      expander.expand(condition, {.budget = 16384, .isCondition = true});
  if (!isComplete)
    return Truth::Maybe;
  std::vector<llvm::StringRef> words;
  words.reserve(tokens.size());
  for (llvm::ArrayRef<ExpandedToken> rest = tokens; !rest.empty();) {
    const ExpandedToken &token = rest.consume_front();
    const bool isCalled = !rest.empty() && rest.front().text == "(";
    if (token.text == "defined" && rest.size() >= (isCalled ? 3 : 1)) {
      const Truth isDefined = environment.isDefined(rest[isCalled ? 1 : 0]);
      words.emplace_back(isDefined == Truth::Maybe ? "unknown"
                         : isDefined == Truth::Yes ? "1"
                                                   : "0");
      rest = rest.drop_front(isCalled ? 3 : 1);
    } else if (token.isName() && !isCalled && !isKeywordOfConstants(token.text) &&
               (token.isPainted || environment.isDefined(token) == Truth::No)) {
      words.emplace_back("0");
    } else {
      words.push_back(token.text);
    }
  }
  const std::optional<std::int64_t> value = evaluateConstant(words);
  if (!value)
    return Truth::Maybe;
  return *value != 0 ? Truth::Yes : Truth::No;
}

} // namespace musaport
