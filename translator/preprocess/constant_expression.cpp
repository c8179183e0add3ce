#include "preprocess/constant_expression.h"

#include "base/tag.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <string>

namespace musaport {
namespace {

using Value = std::optional<std::int64_t>;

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

Value applyKnown(llvm::StringRef op, std::int64_t a, std::int64_t b) {
  if (op == "/" || op == "%") {
    if (b == 0 || (b == -1 && a == INT64_MIN))
      return std::nullopt;
    return op == "/" ? a / b : a % b;
  }
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  if (op == "<<" || op == ">>")
    return y >= 64 ? Value() : Value(op == ">>" ? a >> y : static_cast<std::int64_t>(x << y));
  return static_cast<std::int64_t>(llvm::StringSwitch<std::uint64_t>(op)
                                       .Case("*", x * y)
                                       .Case("+", x + y)
                                       .Case("-", x - y)
                                       .Case("&", x & y)
                                       .Case("^", x ^ y)
                                       .Case("|", x | y)
                                       .Case("<", a < b)
                                       .Case(">", a > b)
                                       .Case("<=", a <= b)
                                       .Case(">=", a >= b)
                                       .Case("==", a == b)
                                       .Default(a != b));
}

Value apply(llvm::StringRef op, Value a, Value b) {
  if (const int precedence = precedenceOf(op); precedence <= 2) {
    const bool decisive = precedence == 1;
    if ((a && (*a != 0) == decisive) || (b && (*b != 0) == decisive))
      return decisive;
    return a && b ? Value(!decisive) : std::nullopt;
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
    return *test != 0 ? yes : no;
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
      return apply("==", nested(&Parser::unary), 0);
    if (word == "-" || word == "+")
      return apply(word, 0, nested(&Parser::unary));
    if (word == "~")
      return apply("^", -1, nested(&Parser::unary));
    if (word == "true" || word == "false")
      return word == "true";
    isBroken_ |= word.empty() ||
                 (llvm::isPunct(word.front()) && !llvm::StringRef("_$'").contains(word.front()));
    for (int depth = take("(") ? 1 : 0; depth > 0 && !isBroken_;) {
      const llvm::StringRef inside = next();
      depth += static_cast<int>(inside == "(") - static_cast<int>(inside == ")");
    }
    return integerLiteralValue(word);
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

Value integerLiteralValue(llvm::StringRef text) {
  if (text.empty() || !llvm::isDigit(text.front()))
    return std::nullopt;
  std::string digits = text.rtrim("uUlLzZ").str();
  llvm::erase(digits, '\'');
  std::uint64_t value = 0;
  if (llvm::StringRef(digits).getAsInteger(0, value))
    return std::nullopt;
  return static_cast<std::int64_t>(value);
}

Value evaluateConstant(llvm::ArrayRef<llvm::StringRef> words) {
  return Parser(words).run();
}

} // namespace musaport
