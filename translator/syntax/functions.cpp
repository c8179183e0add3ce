#include "syntax/functions.h"
#include "syntax/brackets.h"

#include <optional>

namespace musaport {
namespace {

bool isAttribute(const Token &token) {
  return token.isOneOf({"alignas", "decltype", "noexcept", "requires", "throw", "sizeof",
                        "__declspec", "_Pragma"}) ||
         (token.text().starts_with("__") && token.text().ends_with("__"));
}

/// The name before the parenthesis at `open`, past any template arguments.
const Token *nameBefore(llvm::ArrayRef<Token> head, std::size_t open) {
  Cursor at(head, open);
  if (at[-1].is("operator") || at[-2].is("operator") || at[-3].is("operator"))
    return &*at;
  at.advance(-1);
  for (std::size_t depth = 0; !at->text().empty() && (depth > 0 || at->isOneOf({">", ">>"}));
       at.advance(-1))
    depth = at->is("<") ? depth - 1 : depth + (at->isOneOf({">", ">>"}) ? at->text().size() : 0);
  return at->isIdentifier() && !isAttribute(*at) ? &*at : nullptr;
}

/// `head` is what stands between the last statement and a brace. Null if it heads no function.
const Token *functionName(llvm::ArrayRef<Token> head) {
  const Token *name = nullptr;
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (head[i].isOneOf({"namespace", "struct", "class", "union", "enum"}))
      name = nullptr;
    if (name != nullptr && head[i].isOneOf({":", "->", "requires"}))
      break;
    if (!head[i].is("("))
      continue;
    if (const Token *candidate = nameBefore(head, i))
      name = candidate;
    i = findClosing(head, i);
  }
  return name;
}

class FunctionFinder {
public:
  explicit FunctionFinder(const ScannedFile &file) : code_(file.code) {}

  void read(const Directive &directive) {
    if (directive.opensConditional()) {
      conditionals_.push_back({depth_, std::nullopt});
    } else if (directive.startsNextBranch() && !conditionals_.empty()) {
      Conditional &open = conditionals_.back();
      open.afterFirst = open.afterFirst.value_or(depth_);
      depth_ = open.before;
    } else if (directive.name == "endif" && !conditionals_.empty()) {
      depth_ = conditionals_.back().afterFirst.value_or(depth_);
      conditionals_.pop_back();
    }
  }

  /// No other token changes anything.
  void readSeparator(std::size_t index) {
    const Token &token = code_[index];
    if (depth_ > 0) {
      depth_ += bracketStep(token);
      functions.back().body.end = token.span().end;
    } else if (token.is("{")) {
      if (const Token *name = functionName(code_.slice(headStart_, index - headStart_))) {
        functions.push_back({name, token.span()});
        depth_ = 1;
      }
    }
    headStart_ = index + 1;
  }

  /// A body that is never closed runs to the end.
  void finish() {
    if (depth_ > 0 && !functions.empty())
      functions.back().body.end = code_.back().span().end;
  }

  std::vector<Function> functions;

private:
  struct Conditional {
    int before;
    std::optional<int> afterFirst;
  };

  llvm::ArrayRef<Token> code_;
  std::vector<Conditional> conditionals_;
  std::size_t headStart_ = 0;
  /// How many braces are open in the current function.
  int depth_ = 0;
};

} // namespace

std::vector<Function> findFunctions(const ScannedFile &file) {
  FunctionFinder finder(file);
  auto next = file.directives.begin();
  for (const std::uint32_t separator : file.separators) {
    const std::size_t offset = file.code[separator].span().begin;
    for (; next != file.directives.end() && next->span.begin < offset; ++next)
      finder.read(*next);
    finder.readSeparator(separator);
  }
  finder.finish();
  return std::move(finder.functions);
}

std::vector<Span> findDeviceBodies(const ScannedFile &file) {
  std::vector<Span> bodies;
  const std::uint32_t *next = file.separators.begin();
  const std::uint32_t *const end = file.separators.end();
  for (const std::uint32_t index : file.names) {
    const Token &name = file.code[index];
    if (!name.isOneOf({"__device__", "__global__"}) ||
        (!bodies.empty() && name.span().begin < bodies.back().end))
      continue;
    while (next != end && (*next < index || file.code[*next].is("}")))
      ++next;
    if (next == end || !file.code[*next].is("{"))
      continue;
    const Token &open = file.code[*next];
    for (int depth = 0; next != end && (depth += bracketStep(file.code[*next])) > 0;)
      ++next;
    bodies.push_back(
        {open.span().begin, (next != end ? file.code[*next] : file.code.back()).span().end});
  }
  return bodies;
}

} // namespace musaport
