#include "languages/cmake/syntax.h"

#include "base/characters.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

class Parser {
public:
  explicit Parser(llvm::StringRef text) : text_(text) {}

  CMakeFile run() && {
    for (skipSpace(); at_ < text_.size(); skipSpace()) {
      const Span name{at_, at_ + rest().take_while(isNamePart).size()};
      at_ = std::max(name.end, at_ + 1);
      at_ += rest().take_while([](char c) { return c == ' ' || c == '\t'; }).size();
      if (name.size() > 0 && rest().starts_with("("))
        readCommand(name);
    }
    return std::move(file_);
  }

private:
  [[nodiscard]] llvm::StringRef rest() const { return text_.substr(at_); }

  /// Reads `[==[ ... ]==]`, if one starts here.
  std::optional<Word> readBracket() {
    const std::size_t level = rest().substr(1).take_while([](char c) { return c == '='; }).size();
    if (!rest().starts_with("[") || !rest().substr(level + 1).starts_with("["))
      return std::nullopt;
    const std::size_t begin = at_;
    const std::size_t close =
        std::min(text_.find("]" + std::string(level, '=') + "]", at_ + level + 2), text_.size());
    at_ = std::min(close + level + 2, text_.size());
    return Word{{begin, at_}, {begin + level + 2, close}};
  }

  void skipSpace() {
    for (;;) {
      at_ += rest().take_while(llvm::isSpace).size();
      if (!rest().starts_with("#"))
        return;
      const std::size_t begin = at_++;
      if (!readBracket())
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      file_.comments.push_back({begin, at_});
    }
  }

  Word readArgument() {
    if (const auto bracket = readBracket())
      return *bracket;
    const std::size_t begin = at_;
    const bool isQuoted = text_[at_] == '"';
    // An unquoted argument may hold quotes: -DNAME="a b".
    for (bool isInQuotes = false; at_ < text_.size();) {
      const char c = text_[at_];
      if (!isInQuotes && (llvm::isSpace(c) || c == '(' || c == ')' || c == '#'))
        break;
      at_ = std::min(at_ + (c == '\\' ? 2 : 1), text_.size());
      isInQuotes = isInQuotes != (c == '"');
      if (isQuoted && !isInQuotes)
        return {{begin, at_}, {begin + 1, at_ - 1}};
    }
    return {{begin, at_}, {begin, at_}};
  }

  void readCommand(Span name) {
    Command command{text_.slice(name.begin, name.end).lower(), name};
    int open = 0;
    do {
      skipSpace();
      if (at_ == text_.size()) {
        file_.unclosed = name;
        return;
      }
      if (text_[at_] == '(' || text_[at_] == ')')
        open += text_[at_++] == '(' ? 1 : -1;
      else
        command.arguments.push_back(readArgument());
    } while (open > 0);
    command.span = {name.begin, at_};
    llvm::StringRef block = command.name;
    const bool ends = block.consume_front("end");
    if (llvm::is_contained({"if", "foreach", "while", "function", "macro"}, block))
      depth_ += ends ? -1 : 1;
    command.depth = depth_;
    file_.commands.push_back(std::move(command));
  }

  llvm::StringRef text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  CMakeFile file_;
};

} // namespace

llvm::StringRef Command::argument(llvm::StringRef view, std::size_t index) const {
  return index < arguments.size()
             ? view.slice(arguments[index].inner.begin, arguments[index].inner.end)
             : "";
}

const Word *Command::find(llvm::StringRef view, llvm::StringRef text) const {
  for (std::size_t i = 0; i < arguments.size(); ++i)
    if (argument(view, i) == text)
      return &arguments[i];
  return nullptr;
}

bool Command::isCondition() const {
  return llvm::is_contained({"if", "elseif", "else", "endif", "while"}, name);
}

CMakeFile parseCMake(llvm::StringRef text) {
  return Parser(text).run();
}

} // namespace musaport::build
