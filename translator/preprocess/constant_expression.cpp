#include "preprocess/constant_expression.h"

#include "base/tag.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <string>

namespace musaport {
namespace {

/// As in #if, every integer has 64 bits, and an unsigned operand makes an operation unsigned.
struct Integer {
  std::int64_t value;
  bool isUnsigned = false;

  bool operator==(const Integer &) const = default;
};
using Value = std::optional<Integer>;

Value boolean(bool isTrue) {
  return Integer{isTrue ? 1 : 0};
}

/// 0 for anything but a binary operator.
int precedenceOf(llvm::StringRef word) {
  // clang-format off
  switch (tagOf(word)) {
  case tagOf("*"): case tagOf("/"): case tagOf("%"): return 10;
  case tagOf("+"): case tagOf("-"): return 9;
  case tagOf("<<"): case tagOf(">>"): return 8;
  case tagOf("<"): case tagOf(">"): case tagOf("<="): case tagOf(">="): return 7;
  case tagOf("=="): case tagOf("!="): return 6;
  case tagOf("&"): return 5;
  case tagOf("^"): return 4;
  case tagOf("|"): return 3;
  case tagOf("&&"): case tagOf("and"): return 2;
  case tagOf("||"): case tagOf("or"): return 1;
  default: return word == "not_eq" ? 6 : 0;
  }
  // clang-format on
}

Value applyKnown(llvm::StringRef op, Integer a, Integer b) {
  const bool isUnsigned = a.isUnsigned || b.isUnsigned;
  const auto x = static_cast<std::uint64_t>(a.value);
  const auto y = static_cast<std::uint64_t>(b.value);
  const auto result = [&](auto bits) {
    return Integer{static_cast<std::int64_t>(bits), isUnsigned};
  };
  if (op == "/" || op == "%") {
    if (y == 0 || (!isUnsigned && b.value == -1 && a.value == INT64_MIN))
      return std::nullopt;
    if (isUnsigned)
      return result(op == "/" ? x / y : x % y);
    return result(op == "/" ? a.value / b.value : a.value % b.value);
  }
  if (op == "<<" || op == ">>") {
    if (y >= 64)
      return std::nullopt;
    if (op == ">>" && !a.isUnsigned)
      return Integer{a.value >> y};
    return Integer{static_cast<std::int64_t>(op == "<<" ? x << y : x >> y), a.isUnsigned};
  }
  const std::strong_ordering order = isUnsigned ? x <=> y : a.value <=> b.value;
  return llvm::StringSwitch<Value>(op)
      .Case("*", result(x * y))
      .Case("+", result(x + y))
      .Case("-", result(x - y))
      .Case("&", result(x & y))
      .Case("^", result(x ^ y))
      .Case("|", result(x | y))
      .Case("<", boolean(std::is_lt(order)))
      .Case(">", boolean(std::is_gt(order)))
      .Case("<=", boolean(std::is_lteq(order)))
      .Case(">=", boolean(std::is_gteq(order)))
      .Case("==", boolean(x == y))
      .Default(boolean(x != y));
}

Value apply(llvm::StringRef op, Value a, Value b) {
  if (const int precedence = precedenceOf(op); precedence <= 2) {
    const bool decisive = precedence == 1;
    if ((a && (a->value != 0) == decisive) || (b && (b->value != 0) == decisive))
      return boolean(decisive);
    return a && b ? boolean(!decisive) : std::nullopt;
  }
  return a && b ? applyKnown(op, *a, *b) : std::nullopt;
}

class Parser {
public:
  explicit Parser(llvm::ArrayRef<llvm::StringRef> words) : rest_(words) {}

  Value run() {
    const Value value = conditional();
    return isBroken_ || !rest_.empty() ? std::nullopt : value;
  }

private:
  [[nodiscard]] llvm::StringRef peek() const { return rest_.empty() ? "" : rest_.front(); }

  llvm::StringRef next() {
    isBroken_ |= rest_.empty();
    return rest_.empty() ? "" : rest_.consume_front();
  }

  bool take(llvm::StringRef word) { return peek() == word && !next().empty(); }

  Value conditional() {
    const Value test = binary(1);
    if (!take("?"))
      return test;
    const Value yes = nested(&Parser::conditional);
    isBroken_ |= !take(":");
    const Value no = nested(&Parser::conditional);
    if (!test)
      return yes == no ? yes : std::nullopt;
    Value chosen = test->value != 0 ? yes : no;
    if (chosen && yes && no)
      chosen->isUnsigned = yes->isUnsigned || no->isUnsigned;
    return chosen;
  }

  Value binary(int lowest) {
    Value value = unary();
    while (!isBroken_ && precedenceOf(peek()) >= lowest) {
      const llvm::StringRef op = next();
      value = apply(op, value, binary(precedenceOf(op) + 1));
    }
    return value;
  }

  Value unary() {
    const llvm::StringRef word = next();
    if (word == "(") {
      const Value value = nested(&Parser::conditional);
      isBroken_ |= !take(")");
      return value;
    }
    if (word == "!" || word == "not")
      return apply("==", nested(&Parser::unary), Integer{0});
    if (word == "-" || word == "+")
      return apply(word, Integer{0}, nested(&Parser::unary));
    if (word == "~")
      return apply("^", Integer{-1}, nested(&Parser::unary));
    if (word == "true" || word == "false")
      return boolean(word == "true");
    isBroken_ |= word.empty() ||
                 (llvm::isPunct(word.front()) && !llvm::StringRef("_$'").contains(word.front()));
    for (int depth = take("(") ? 1 : 0; depth > 0 && !isBroken_;) {
      const llvm::StringRef inside = next();
      depth += static_cast<int>(inside == "(") - static_cast<int>(inside == ")");
    }
    const std::optional<std::int64_t> literal = integerLiteralValue(word);
    return literal ? Value({*literal, *literal < 0 || word.contains_insensitive('u')})
                   : std::nullopt;
  }

  Value nested(Value (Parser::*parse)()) {
    constexpr int deepest = 200;
    isBroken_ |= depth_ == deepest;
    if (isBroken_)
      return std::nullopt;
    ++depth_;
    const Value value = (this->*parse)();
    --depth_;
    return value;
  }

  llvm::ArrayRef<llvm::StringRef> rest_;
  int depth_ = 0;
  bool isBroken_ = false;
};

} // namespace

std::optional<std::int64_t> integerLiteralValue(llvm::StringRef text) {
  if (text.empty() || !llvm::isDigit(text.front()))
    return std::nullopt;
  std::string digits = text.rtrim("uUlLzZ").str();
  llvm::erase(digits, '\'');
  std::uint64_t value = 0;
  if (llvm::StringRef(digits).getAsInteger(0, value))
    return std::nullopt;
  return static_cast<std::int64_t>(value);
}

bool isKeywordOfConstants(llvm::StringRef word) {
  return llvm::is_contained({"true", "false", "and", "or", "not", "not_eq"}, word);
}

std::optional<std::int64_t> evaluateConstant(llvm::ArrayRef<llvm::StringRef> words) {
  const Value result = Parser(words).run();
  return result ? std::optional(result->value) : std::nullopt;
}

} // namespace musaport
