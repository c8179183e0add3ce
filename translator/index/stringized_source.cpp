#include "index/stringized_source.h"

namespace musaport {
namespace {

bool holdsDeviceFunction(llvm::ArrayRef<Token> tokens) {
  return llvm::any_of(
      tokens, [](const Token &token) { return token.isOneOf({"__global__", "__device__"}); });
}

/// The arguments of the call that opens at `open`. Only parentheses hide a comma from a macro.
std::vector<llvm::ArrayRef<Token>> macroArguments(llvm::ArrayRef<Token> run, std::size_t open) {
  std::vector<llvm::ArrayRef<Token>> arguments;
  std::size_t start = open + 1;
  int depth = 1;
  for (std::size_t i = start; i < run.size() && depth > 0; ++i) {
    depth += static_cast<int>(run[i].is("(")) - static_cast<int>(run[i].is(")"));
    if (depth == 0 || (depth == 1 && run[i].is(","))) {
      arguments.push_back(run.slice(start, i - start));
      start = i + 1;
    }
  }
  return arguments;
}

/// `text = NAME(__global__ ...)` is no C++, so a macro from outside the inputs makes it a string.
bool isAssignedKernel(const Cursor &at, llvm::ArrayRef<Token> arguments) {
  return at[-1].isOneOf({"=", "return"}) &&
         llvm::any_of(arguments, [](const Token &token) { return token.is("__global__"); });
}

} // namespace

std::vector<StringizedSource> findStringizedSource(const SourceFile &file) {
  std::vector<StringizedSource> found;
  const auto &stringizers = file.survey().macroRoles.stringizers;
  const bool hasKernels = file.mayMention({"__global__"});
  const auto isAnyName = [](const Token &) { return true; };
  file.tokens().forEachName(isAnyName, [&](const Cursor &at, const Directive *directive) {
    if (!at[1].is("(") || (directive != nullptr && at.index() == 0))
      return;
    const auto stringizer = stringizers.find(at->text());
    const bool isKnown = stringizer != stringizers.end();
    if (!isKnown && !(hasKernels && at[-1].isOneOf({"=", "return"})))
      return;
    const auto arguments = macroArguments(
        directive != nullptr ? directive->tokens : file.tokens().code, at.index() + 1);
    // Commas in the source part it into several arguments, which are judged as one.
    std::optional<llvm::ArrayRef<Token>> text;
    bool isCode = false;
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      if (argument.empty() || (isKnown && !stringizer->second.parameterFor(index).isStringized))
        continue;
      text = llvm::ArrayRef(text.value_or(argument).begin(), argument.end());
      isCode |= isKnown && stringizer->second.parameterFor(index).isCode;
    }
    if (text && (isKnown ? !isCode || holdsDeviceFunction(*text) : isAssignedKernel(at, *text)))
      found.push_back({&*at,
                       {text->front().span().begin, text->back().span().end},
                       holdsDeviceFunction(*text) && text->back().isOneOf({"}", ";"})});
  });
  return found;
}

std::string StringizedSource::describe() const {
  return cite(macro->text()) +
         " turns this source into a string. Its names are translated, but whatever compiles the "
         "string sees no support header, which guards and lowered PTX need. Move it to a file and "
         "port that";
}

} // namespace musaport
