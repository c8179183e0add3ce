#include "ptx_tree/block_barriers.h"

#include "syntax/expressions.h"
#include "syntax/namespaces.h"

#include "llvm/ADT/StringMap.h"

namespace musaport {
namespace {

/// Whether the tokens end in `this_thread_block()`.
bool givesBlock(llvm::ArrayRef<Token> tokens) {
  return tokens.size() >= 3 && tokens.end()[-3].is("this_thread_block");
}

} // namespace

std::vector<Span> findBlockBarriers(const ScannedFile &file) {
  std::vector<Span> found;
  // Whether the latest declaration of each name makes it a block.
  llvm::StringMap<bool> isBlock;
  const auto namesBlock = [&](llvm::ArrayRef<Token> tokens) {
    return givesBlock(tokens) || (tokens.size() == 1 && isBlock.lookup(tokens[0].text()));
  };
  file.forEachToken([&](const Cursor &at, const Directive *) {
    if (!at->isIdentifier())
      return;
    const llvm::ArrayRef<Token> run = at.run();
    const std::ptrdiff_t type = at[-1].is("&") ? (at[-2].is("const") ? -3 : -2) : -1;
    if (at->isOneOf(
            {"__syncthreads", "__syncthreads_count", "__syncthreads_and", "__syncthreads_or"})) {
      found.push_back(at->span());
    } else if (at->is("sync") && at[-1].is(".") && at[1].is("(") && at[2].is(")")) {
      const auto start =
          static_cast<std::size_t>(static_cast<std::ptrdiff_t>(at.index()) + startOfOperand(at));
      if (start < at.index() && namesBlock(run.slice(start, at.index() - start - 1)))
        found.push_back({run[start].span().begin, at[2].span().end});
    } else if (at->is("sync") && !at.isMemberAccess() && at[1].is("(")) {
      const llvm::ArrayRef<Token> group = expressionFrom(Cursor(run, at.index() + 2));
      if (const Cursor close(run, at.index() + 2 + group.size());
          namesBlock(group) && close->is(")"))
        found.push_back({startOfQualifiedName(at)->span().begin, close->span().end});
    } else if (at[1].isOneOf({"=", ",", ")", ";"}) && !at[type].isOneOf({"return", "else"}) &&
               (at[type].isIdentifier() || at[type].is(">"))) {
      isBlock[at->text()] =
          at[type].is("thread_block") ||
          (at[1].is("=") && givesBlock(expressionFrom(Cursor(run, at.index() + 2))));
    }
  });
  return found;
}

} // namespace musaport
