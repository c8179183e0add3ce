#include "ptx/constant.h"

#include "base/finding.h"
#include "lex/scanner.h"
#include "preprocess/constant_expression.h"
#include "ptx/program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace musaport::ptx {
namespace {

template <typename Float>
Expression floatLiteral(Float value, const Type &type) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  if (!std::isnormal(value) && value != 0)
    return bitsAs(type, literal("0x" + llvm::utohexstr(std::bit_cast<Bits>(value)) +
                                (sizeof(Float) == 4 ? "u" : "ull")));
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return literal(sizeof(Float) == 4 ? text + "f" : text);
}

Expression integerLiteral(std::uint64_t bits, const Type &type, bool isHex) {
  bits &= llvm::maskTrailingOnes<std::uint64_t>(type.width);
  const std::int64_t value = llvm::SignExtend64(bits, type.width);
  const std::string digits = isHex ? "0x" + llvm::utohexstr(bits) : std::to_string(bits);
  if (type.width < 32)
    return literal(digits);
  const std::string suffix = type.width == 64 ? "ll" : "";
  if (!type.isSigned())
    return literal(digits + "u" + suffix);
  if (value >= 0)
    return literal(digits + suffix);
  if (value == llvm::minIntN(type.width))
    return literal(std::to_string(value + 1) + suffix) - number(1);
  return literal(std::to_string(value) + suffix);
}

/// `0f3F800000`, `0d3FF0000000000000` or `1.0`.
std::optional<Expression> floatConstant(llvm::StringRef text, const Type &type) {
  const bool isNegative = text.consume_front("-");
  const bool isSingle = text.consume_front_insensitive("0f");
  double value = 0;
  if (std::uint64_t bits = 0; isSingle || text.consume_front_insensitive("0d")) {
    const unsigned width = isSingle ? 32 : 64;
    if (text.size() != width / 4 || text.getAsInteger(16, bits))
      return std::nullopt;
    bits ^= static_cast<std::uint64_t>(isNegative) << (width - 1);
    if (type.kind == Type::Kind::Typeless && type.width == width)
      return integerLiteral(bits, type, true);
    if (isSingle)
      return type.is("f32") ? std::optional(floatLiteral(
                                  std::bit_cast<float>(static_cast<std::uint32_t>(bits)), type))
                            : std::nullopt;
    value = std::bit_cast<double>(bits);
  } else if (text.find_first_of(".eE") == llvm::StringRef::npos ||
             text.starts_with_insensitive("0x") || text.getAsDouble(value)) {
    return std::nullopt;
  } else if (isNegative) {
    value = -value;
  }
  if (type.is("f32"))
    return floatLiteral(static_cast<float>(value), type);
  return type.is("f64") ? std::optional(floatLiteral(value, type)) : std::nullopt;
}

} // namespace

std::optional<std::uint64_t> integerValue(llvm::StringRef text) {
  const SourceText source(text.str());
  const ScannedFile file = scan(source);
  std::vector<llvm::StringRef> words;
  words.reserve(file.code.size());
  for (const Token &token : file.code)
    words.push_back(token.text());
  const auto value = evaluateConstant(words);
  return value ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
}

Expression constant(llvm::StringRef text, const Type &type) {
  if (auto real = floatConstant(text, type))
    return *real;
  const auto value = integerValue(text);
  if (value && type.kind == Type::Kind::Predicate)
    return literal(*value != 0 ? "true" : "false");
  if (!value || !type.isInteger())
    throw Refusal(cite(text) + " is not a constant of type " + type.reportedName());
  return integerLiteral(*value, type, text.contains_insensitive('x') || text.starts_with("-"));
}

Expression computedConstant(llvm::StringRef text,
                            llvm::function_ref<Expression(llvm::StringRef name)> immediate) {
  const SourceText source(text.str());
  const ScannedFile file = scan(source);
  std::vector<Expression> parts;
  // PTX has the operators of C, with their precedence.
  for (Cursor at(file.code, 0); !at.atEnd(); at.advance()) {
    if (std::int64_t value = 0; !at->text().getAsInteger(0, value)) {
      parts.push_back(literal(std::to_string(value) + "ll"));
    } else if (at->isOneOf({"+", "-", "*", "/", "&", "|", "^", "~", "<<", ">>", "(", ")"})) {
      parts.push_back(literal(at->text().str()));
    } else if (at->is("%")) {
      at.advance();
      parts.push_back(immediate("%" + at->text().str()));
    } else {
      throw Refusal("its operand " + cite(text) + " could not be read");
    }
  }
  return cxx::sequence(std::move(parts));
}

} // namespace musaport::ptx
