#include "scan/plain_tokens.h"

namespace musaport {

NumberTable findNumberTable(llvm::StringRef text, std::size_t start) {
  constexpr int deepestRow = 8;
  NumberTable table{start, start};
  for (int depth = 0; depth >= 0 && depth <= deepestRow;) {
    // Long stretches have nothing to decide.
    table.end = skipWhile(text, table.end, [](auto c) {
      return ((c >= '0') & (c <= '9')) | (c == ',') | (c == ' ');
    });
    if (depth == 0)
      if (const auto comma = text.slice(start, table.end).rfind(',');
          comma != llvm::StringRef::npos)
        table.lastComma = start + comma + 1;
    const char c = text.data()[table.end];
    if (classOf(c) == CharClass::Letter && classOf(text[table.end - 1]) == CharClass::Digit) {
      while (classOf(text.data()[table.end]) <= CharClass::Digit)
        ++table.end;
    } else if (isSpace(classOf(c)) || llvm::StringRef("{}.+-").contains(c)) {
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
