#include "languages/commas.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::build {

std::vector<Comma> findCommas(llvm::StringRef view, const Word &word, Span value,
                              Language language) {
  const llvm::StringRef text = view.take_front(value.end);
  std::vector<Comma> commas;
  char quote = 0;
  bool isProtected = false;
  int brackets = 0;
  for (std::size_t at = word.isForShell ? word.outer.begin : word.inner.begin; at < value.end;) {
    const std::size_t next = std::max(endOfComputedPart(text, at, language), at + 1);
    const llvm::StringRef part = text.slice(at, next);
    const llvm::StringRef before = text.slice(word.outer.begin, at);
    const std::size_t escapes = part == "\\" ? 0 : before.size() - before.rtrim('\\').size();
    const bool isShells = word.isForShell && (escapes == 0 || language == Language::CMake) &&
                          (quote == 0 || part.front() == quote);
    if ((part == "\"" || part == "'") && isShells)
      quote = quote == 0 ? part.front() : '\0';
    else if (part == "\"")
      isProtected = !isProtected;
    brackets +=
        static_cast<int>(part == "(" || part == "<") - static_cast<int>(part == ")" || part == ">");
    const bool isComma = llvm::is_contained({",", "$(comma)", "$(,)", "$<comma>"}, part.lower());
    if (isComma && at >= value.begin && !isProtected && (brackets <= 0 || escapes > 0))
      commas.push_back({{at - escapes, next}, escapes > 0, quote});
    at = next;
  }
  return commas;
}

} // namespace musaport::build
