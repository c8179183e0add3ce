#include "preprocess/expander.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

namespace musaport {

bool ExpandedToken::isName() const {
  return !text.empty() &&
         (llvm::isAlpha(text.front()) || llvm::StringRef("_$\\").contains(text.front()));
}

Expander::Result Expander::expand(llvm::ArrayRef<WrittenToken> input, Options options) {
  return run(options, [&] {
    Context context;
    context.tokens.reserve(input.size());
    std::size_t end = 0;
    for (const WrittenToken &token : input)
      context.tokens.push_back(
          {token.text, token,
           token.offset != std::exchange(end, token.offset + token.text.size())});
    return context;
  });
}

Expander::Result Expander::expandBody(const Macro &macro, const WrittenToken &argument,
                                      Options options) {
  return run(options, [&] {
    return replacementFor(
        {macro, std::vector(macro.parameters().size(), Tokens{{argument.text, argument}})}, false);
  });
}

Expander::Result Expander::run(Options options, llvm::function_ref<Context()> start) {
  arena_.Reset();
  options_ = options;
  Tokens tokens;
  rescan(start(), tokens);
  return {std::move(tokens), options_.budget > 0, options.budget - options_.budget};
}

bool Expander::spend(std::size_t tokens) {
  options_.budget -= std::min(options_.budget, tokens);
  return options_.budget > 0;
}

/// Expands the context as if the input ended with it.
void Expander::rescan(Context context, Tokens &out) {
  const llvm::SaveAndRestore outer(floor_, contexts_.size());
  out.reserve(out.size() + context.tokens.size());
  push(std::move(context));
  bool followsDefined = false;
  while (const std::optional<ExpandedToken> token = next()) {
    if (followsDefined || token->isPainted || !token->isName() || !replaceName(*token, out))
      out.push_back(*token);
    followsDefined = (options_.isCondition && token->text == "defined") ||
                     (followsDefined && token->text == "(");
  }
  contexts_.resize(floor_);
}

void Expander::push(Context context) {
  if (contexts_.size() > options_.deepest)
    options_.budget = 0;
  contexts_.push_back(std::move(context));
}

/// A context is left only when a token after it is read. So the last token of a macro's expansion
/// cannot call that macro again, unless its arguments come from further out.
std::optional<ExpandedToken> Expander::next() {
  bool followsSpace = false;
  for (; contexts_.size() > floor_; contexts_.pop_back()) {
    for (Context &top = contexts_.back(); top.next < top.tokens.size() && spend(1);) {
      ExpandedToken token = top.tokens[top.next++];
      followsSpace = token.followsSpace |= followsSpace;
      // An empty token stands where something expanded to nothing, and only passes on its space.
      if (token.text.empty())
        continue;
      token.isPainted |= llvm::any_of(
          contexts_, [&](const Context &context) { return context.macroName == token.text; });
      return token;
    }
  }
  return std::nullopt;
}

llvm::ArrayRef<ExpandedToken> Expander::following() const {
  for (const Context &context : llvm::reverse(llvm::drop_begin(contexts_, floor_)))
    if (const auto rest =
            llvm::ArrayRef(context.tokens)
                .drop_front(context.next)
                .drop_while([](const ExpandedToken &token) { return token.text.empty(); });
        !rest.empty())
      return rest;
  return {};
}

/// With its parentheses. Empty, and nothing is used up, if no whole list follows.
Expander::Tokens Expander::readArgumentList() {
  Tokens list;
  if (following().empty() || following().front().text != "(")
    return list;
  for (int depth = 0; const std::optional<ExpandedToken> token = next();) {
    list.push_back(*token);
    depth += static_cast<int>(token->text == "(") - static_cast<int>(token->text == ")");
    if (depth == 0)
      return list;
  }
  push({std::move(list)});
  return {};
}

/// False if the name stays.
bool Expander::replaceName(const ExpandedToken &name, Tokens &out) {
  if (const std::optional<int> value = environment_.builtInValue(name)) {
    out.push_back(
        {llvm::StringSaver(arena_).save(llvm::Twine(*value)), name.origins, name.followsSpace});
    return true;
  }
  auto definitions = environment_.definitionsOf({name, following(), isInArgument_});
  if (definitions.empty() || !spend(definitions.size()))
    return false;
  const Tokens list = definitions.size() > 1 || definitions.front()->isFunctionLike()
                          ? readArgumentList()
                          : Tokens();
  llvm::erase_if(definitions,
                 [&](const Macro *macro) { return macro->isFunctionLike() && list.empty(); });
  if (definitions.empty())
    return false;
  environment_.noteExpanded(name);
  for (const Macro *macro : definitions) {
    if (!spend(list.size()))
      break;
    Context context = replacementFor(bindArguments(*macro, list), name.followsSpace);
    if (!macro->isFunctionLike())
      llvm::append_range(context.tokens, list);
    // Only the last alternative can take further arguments from the text after the call.
    if (macro == definitions.back())
      push(std::move(context));
    else
      rescan(std::move(context), out);
  }
  return true;
}

} // namespace musaport
