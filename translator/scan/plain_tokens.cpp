#include "scan/plain_tokens.h"

namespace musaport {

std::size_t endOfPlainComment(llvm::StringRef text, std::size_t at) {
  if (!text.substr(at).starts_with("//"))
    return 0;
  const std::size_t end = skipWhile(
      text, at, [](auto c) { return ~((c == '\n') | (c == '\r') | (c == '\\') | (c == '\0')); });
  return isOf(text.data()[end], Space) ? end : 0;
}

std::size_t endOfPlainString(llvm::StringRef text, std::size_t at) {
  if (text[at] != '"')
    return 0;
  for (++at;; at += 2) {
    at = skipWhile(text, at, [](auto c) { return (c >= ' ') & (c != '"') & (c != '\\'); });
    if (text.data()[at] != '\\' || !isOf(text.data()[at + 1], Letter | Digit | Quote))
      break;
  }
  // A name right after it can be its suffix.
  return text.data()[at] == '"' && !isOf(text.data()[at + 1], Letter | Unusual) ? at + 1 : 0;
}

MUSAPORT_HOT_LOOP NumberTable findNumberTable(llvm::StringRef text, std::size_t start) {
  constexpr int deepestRow = 8;
  std::size_t lastComma = start;
  int depth = 0;
  for (std::size_t base = start;; base += CharacterWindow::size) {
    const CharacterWindow window(text, base);
    const std::uint64_t letters = window.bitsWhere([](auto c) { return isLetter(c); });
    const std::uint64_t words = letters | window.bitsWhere([](auto c) { return isDigit(c); });
    const std::uint64_t afterWords =
        (words << 1U) | (isOf(text[base - 1], Letter | Digit) ? 1U : 0U);
    std::uint64_t commas = window.bitsWhere([](auto c) { return c == ','; });
    const std::uint64_t plain = (words & (afterWords | ~letters)) | commas |
                                window.bitsWhere([](auto c) { return (c == ' ') | (c == '\n'); });
    for (std::uint64_t others = ~plain;; others &= others - 1) {
      const std::uint64_t before = ~others & (others - 1);
      if (depth == 0 && (commas & before) != 0)
        lastComma = base + std::bit_width(commas & before);
      commas &= ~before;
      if (others == 0)
        break;
      const std::size_t at = base + lowestBit(others);
      const char c = text.data()[at];
      depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
      const bool belongs = isOf(c, Space | NumberMark) || c == '{' || c == '}';
      if (depth < 0 || depth > deepestRow || !belongs)
        return {lastComma, at};
    }
  }
}

} // namespace musaport
