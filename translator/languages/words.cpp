#include "languages/words.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {

std::size_t endOfComputedPart(llvm::StringRef text, std::size_t at, Language language) {
  llvm::StringRef rest = text.substr(at);
  if (!rest.consume_front("$"))
    return at;
  // Make's $$(...) is the shell's substitution, or a reference for a later $(eval).
  rest.consume_front(language == Language::Make ? "$" : "ENV");
  const llvm::StringRef opening = language == Language::Make ? "({" : "<{";
  if (rest.empty() || !opening.contains(rest.front())) // $@ and $< are names of one character.
    return language == Language::Make ? text.size() - rest.substr(1).size() : at;
  const char open = rest.front();
  const char close = open == '(' ? ')' : open == '<' ? '>' : '}';
  int depth = 0;
  for (std::size_t i = text.size() - rest.size(); i < text.size(); ++i) {
    depth += static_cast<int>(text[i] == open && (open != '<' || text[i - 1] == '$')) -
             static_cast<int>(text[i] == close);
    if (depth <= 0)
      return i + 1;
  }
  return text.size();
}

std::vector<Span> findComputedParts(llvm::StringRef view, Span span, Language language) {
  const llvm::StringRef text = view.take_front(span.end);
  std::vector<Span> parts;
  for (std::size_t at = text.find('$', span.begin); at < span.end;) {
    const std::size_t end = endOfComputedPart(text, at, language);
    if (end > at)
      parts.push_back({at, end});
    at = text.find('$', std::max(end, at + 1));
  }
  return parts;
}

std::vector<Span> splitArguments(llvm::StringRef view, Span span, Language language, char separator,
                                 std::size_t most) {
  const llvm::StringRef text = view.take_front(span.end);
  std::vector<Span> pieces{span};
  int depth = 0;
  for (std::size_t at = span.begin; at < span.end && pieces.size() < most;
       at = std::max(endOfComputedPart(text, at, language), at + 1)) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth <= 0 && text[at] == separator) {
      pieces.back().end = at;
      pieces.push_back({at + 1, span.end});
    }
  }
  return pieces;
}

std::size_t sizeOfGap(llvm::StringRef text, std::size_t at) {
  llvm::StringRef rest = text.substr(at);
  const std::size_t size = rest.size();
  do
    rest = rest.drop_while(llvm::isSpace);
  while (rest.consume_front("\\\n") || rest.consume_front("\\\r"));
  return size - rest.size();
}

Word readWord(llvm::StringRef text, std::size_t at, Language language, llvm::StringRef ends) {
  const std::size_t begin = at;
  std::size_t firstClose = 0;
  for (char quote = 0; at < text.size();) {
    const char c = text[at];
    const bool isContinuation = c == '\\' && text.substr(at + 1, 1).find_first_of("\r\n") == 0;
    if (quote == 0 ? llvm::isSpace(c) || isContinuation || ends.contains(c) : c == '\n')
      break;
    if (c == quote && firstClose == 0)
      firstClose = at;
    if (c == quote || (quote == 0 && (c == '"' || c == '\'' || c == '`')))
      quote = quote == 0 ? c : '\0';
    // CMake's \" is a quote for the shell, while the shell's own is a plain character.
    const bool escapes =
        c == '\\' && quote != '\'' && (language == Language::Make || isContinuation);
    at = escapes ? at + 2 + static_cast<std::size_t>(text.substr(at + 1).starts_with("\r\n"))
                 : std::max(endOfComputedPart(text, at, language), at + 1);
  }
  const Span word{begin, std::min(at, text.size())};
  const bool isQuoted =
      word.size() > 1 && firstClose == word.end - 1 && (text[begin] == '"' || text[begin] == '\'');
  return {word, isQuoted ? Span{begin + 1, word.end - 1} : word};
}

std::vector<Word> splitWords(llvm::StringRef view, Span span, Language language) {
  const llvm::StringRef text = view.take_front(span.end);
  std::vector<Word> words;
  for (std::size_t at = span.begin; (at += sizeOfGap(text, at)) < span.end;) {
    const Word word = readWord(text, at, language, ";");
    if (word.outer.size() > 0)
      words.push_back(word);
    at = std::max(word.outer.end, at + 1);
  }
  return words;
}

} // namespace musaport::build
