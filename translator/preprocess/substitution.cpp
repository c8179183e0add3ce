// The half of the Expander that puts a call's arguments into a macro's body, and applies `#`, `##`
// and __VA_OPT__. An empty token is the standard's placemarker.

#include "preprocess/expander.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

namespace musaport {

Expander::Call Expander::bindArguments(const Macro &macro, llvm::ArrayRef<ExpandedToken> list) {
  if (!macro.isFunctionLike())
    return {macro};
  const std::size_t count = macro.parameters().size();
  Call call{macro, std::vector<Tokens>(1)};
  int depth = 0;
  for (const ExpandedToken &token : list.drop_front().drop_back()) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    const bool takesRest = macro.isVariadic() && call.arguments.size() == count;
    if (depth == 0 && token.text == "," && !takesRest)
      call.arguments.emplace_back();
    else
      call.arguments.back().push_back(token);
  }
  call.omitsVariadic = call.arguments.size() < count || (count == 1 && list.size() == 2);
  // A wrong number of arguments is no error here: the call may be meant for another definition.
  call.arguments.resize(count);
  return call;
}

llvm::ArrayRef<Expander::BodyToken> Expander::bodyOf(const Macro &macro) {
  const auto [body, isNew] = bodies_.try_emplace(&macro);
  if (!isNew)
    return body->second;
  const auto parameters = macro.parameters();
  std::size_t end = 0;
  for (const WrittenToken &token : macro.body()) {
    const bool followsSpace = token.offset != std::exchange(end, token.offset + token.text.size());
    BodyToken &added = body->second.emplace_back(BodyToken{token, followsSpace});
    if (const auto *found = llvm::find(parameters, token.text); found != parameters.end())
      added.parameter = found - parameters.begin();
  }
  return body->second;
}

Expander::Context Expander::replacementFor(Call call, bool followsSpace) {
  call.expandedArguments.resize(call.arguments.size());
  Tokens tokens = substitute(bodyOf(call.macro), call);
  tokens.front().followsSpace = followsSpace;
  return {std::move(tokens), call.macro.name()};
}

const Expander::Tokens &Expander::expandedArgument(Call &call, std::size_t index) {
  std::optional<Tokens> &expanded = call.expandedArguments[index];
  if (expanded)
    return *expanded;
  const llvm::SaveAndRestore outer(isInArgument_, true);
  Tokens &tokens = expanded.emplace();
  rescan({call.arguments[index]}, tokens);
  return tokens;
}

/// The result has at least one token, which may be empty.
Expander::Tokens Expander::substitute(llvm::ArrayRef<BodyToken> body, Call &call) {
  const auto textAt = [&](std::size_t i) { return i < body.size() ? body[i].written.text : ""; };
  const std::size_t variadic = call.arguments.size() - 1;
  const auto isOptionalAt = [&](std::size_t i) {
    return call.macro.isVariadic() && textAt(i) == "__VA_OPT__" && textAt(i + 1) == "(";
  };
  Tokens result;
  result.reserve(body.size());
  for (std::size_t i = 0; i < body.size(); ++i) {
    bool joinsLeft = textAt(i) == "##" && !result.empty() && i + 1 < body.size();
    i += joinsLeft ? 1 : 0;
    const BodyToken &first = body[i];
    const bool isStringized =
        textAt(i) == "#" && i + 1 < body.size() && (body[i + 1].parameter || isOptionalAt(i + 1));
    i += isStringized ? 1 : 0;
    const std::optional<std::size_t> parameter = body[i].parameter;

    ExpandedToken single{body[i].written.text, body[i].written};
    Tokens optional;
    llvm::ArrayRef<ExpandedToken> operand = single;
    if (isOptionalAt(i)) {
      const std::size_t start = i + 2;
      int depth = 0;
      // The standard forbids nesting, which keeps this recursion shallow.
      for (i = start; i < body.size() && !isOptionalAt(i) && (depth > 0 || textAt(i) != ")"); ++i)
        depth += static_cast<int>(textAt(i) == "(") - static_cast<int>(textAt(i) == ")");
      if (!expandedArgument(call, variadic).empty())
        optional = substitute(body.slice(start, i - start), call);
      operand = optional;
    } else if (parameter) {
      const bool isTakenAsWritten = isStringized || joinsLeft || textAt(i + 1) == "##";
      operand = isTakenAsWritten ? call.arguments[*parameter] : expandedArgument(call, *parameter);
    }
    if (!spend(operand.size()))
      break;
    if (isStringized)
      operand = single = stringize(first.written, operand);
    else if (operand.empty())
      operand = single = {};

    // GNU's `, ## __VA_ARGS__` joins nothing, and drops the comma if there are no such arguments.
    if (joinsLeft && result.back().text == ",") {
      joinsLeft = false;
      if (call.macro.isVariadic() && parameter == variadic && call.omitsVariadic && !isStringized)
        result.back() = {};
    }
    if (joinsLeft)
      result.back() = paste(result.back(), operand.front());
    else
      result.emplace_back(operand.front()).followsSpace = first.followsSpace;
    llvm::append_range(result, operand.drop_front());
  }
  if (result.empty())
    result.emplace_back();
  return result;
}

ExpandedToken Expander::paste(const ExpandedToken &left, const ExpandedToken &right) {
  if (right.text.empty() || !spend(left.origins.size() + right.origins.size()))
    return left;
  if (left.text.empty())
    return {right.text, right.origins, left.followsSpace, right.isPainted};
  llvm::SmallVector<WrittenToken> origins(left.origins);
  llvm::append_range(origins, right.origins);
  return {llvm::StringSaver(arena_).save(left.text + right.text),
          llvm::ArrayRef(origins).copy(arena_), left.followsSpace};
}

ExpandedToken Expander::stringize(const WrittenToken &hash, llvm::ArrayRef<ExpandedToken> tokens) {
  // Strings of strings double their escapes, so their sizes count against the budget.
  constexpr std::size_t charactersPerToken = 16;
  std::string text = "\"";
  bool followsSpace = false;
  for (const ExpandedToken &token : tokens) {
    followsSpace |= token.followsSpace;
    if (token.text.empty() || !spend(token.text.size() / charactersPerToken))
      continue;
    environment_.noteStringized(token);
    if (std::exchange(followsSpace, false) && text.size() > 1)
      text += ' ';
    const bool isLiteral = token.text.find_first_of("\"'") != llvm::StringRef::npos;
    for (const char c : token.text)
      text.append(isLiteral && (c == '"' || c == '\\') ? 1 : 0, '\\') += c;
  }
  return {llvm::StringSaver(arena_).save(text + '"'), hash};
}

} // namespace musaport
