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

NumberTable findNumberTable(llvm::StringRef text, std::size_t start) {
  constexpr int deepestRow = 8;
  NumberTable table{start, start};
  for (int depth = 0; depth >= 0 && depth <= deepestRow;) {
    // Long stretches have nothing to decide.
    table.end = skipWhile(text, table.end,
                          [](auto c) { return isBetween(c, '0', '9') | (c == ',') | (c == ' '); });
    if (depth == 0)
      if (const auto comma = text.slice(start, table.end).rfind(',');
          comma != llvm::StringRef::npos)
        table.lastComma = start + comma + 1;
    const char c = text.data()[table.end];
    if (isOf(c, Letter) && isOf(text[table.end - 1], Digit)) {
      while (isOf(text.data()[table.end], Letter | Digit))
        ++table.end;
    } else if (isOf(c, Space | NumberMark) || c == '{' || c == '}') {
      depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
      ++table.end;
    } else {
      break;
    }
    start = table.end;
  }
  return table;
}

} // namespace musaport
