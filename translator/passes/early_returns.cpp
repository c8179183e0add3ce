// Some threads of a block may return while the others go on to a barrier. NVIDIA's cards count only
// the threads that are left; another card may wait for the others for ever.

#include "passes/passes.h"

namespace musaport {
namespace {

bool isBlockBarrier(const Cursor &at) {
  const auto namesBlock = [](const Token &token) {
    return token.text().contains_insensitive("block") || token.is("cta");
  };
  return at[1].is("(") && (at->text().starts_with("__syncthreads") ||
                           (at->is("sync") && namesBlock(at.isMemberAccess() ? at[-2] : at[2])));
}

/// Reads one device function.
class ReturnChecker {
public:
  ReturnChecker(Planner &planner, llvm::ArrayRef<Token> body) : planner_(planner), body_(body) {}

  void run() {
    for (Cursor at(body_, 0); !at.atEnd(); at.advance()) {
      llvm::erase_if(conditions_, [&](std::size_t end) { return end <= at.index(); });
      if (at->is("]") && (at[1].is("{") || (at[1].is("(") && at[-1].isOneOf({"[", "&", "="})))) {
        skipLambda(at);
      } else if (at->isIdentifier() && at[1].isOneOf({"=", "+="}) && !at.isMemberAccess()) {
        if (variesByThread(initialiserAfter(at.index() + 2)))
          varying_.insert(at->text());
      } else if (at->is("if") && at[1].is("(")) {
        readIf(at.index() + 1);
      } else if (at->is("return") && !conditions_.empty() && !earlyReturn_ && isCompiled(*at)) {
        earlyReturn_ = at->span().begin;
      } else if (earlyReturn_ && isBlockBarrier(at) && isCompiled(*at)) {
        return report(*at, *earlyReturn_);
      }
    }
  }

private:
  [[nodiscard]] bool isCompiled(const Token &token) const {
    return findSpan(planner_.guards().offDevice, token.span().begin) == nullptr;
  }

  void skipLambda(Cursor &at) const {
    while (!at.atEnd() && !at->isOneOf({"{", ";"}))
      at.advance();
    if (at->is("{"))
      at = Cursor(body_, findClosing(body_, at.index()));
  }

  [[nodiscard]] llvm::ArrayRef<Token> initialiserAfter(std::size_t first) const {
    int depth = 0;
    return body_.drop_front(std::min(first, body_.size())).take_until([&](const Token &token) {
      depth += bracketStep(token);
      return depth < 0 || (depth == 0 && token.isOneOf({";", ","}));
    });
  }

  [[nodiscard]] bool variesByThread(llvm::ArrayRef<Token> expression) const {
    for (Cursor at(expression, 0); !at.atEnd(); at.advance()) {
      // These give every thread of the block the same answer.
      if (at->text().starts_with("__syncthreads_"))
        return false;
      if (at->isOneOf({"threadIdx", "thread_rank", "meta_group_rank"}) ||
          (!at.isMemberAccess() && varying_.contains(at->text())))
        return true;
    }
    return false;
  }

  /// The index after the statement that starts at `first`, with any `else` that follows it.
  [[nodiscard]] std::size_t endOfStatement(std::size_t first) const {
    Cursor at(body_, first);
    while (!at.atEnd()) {
      const bool ends = at->isOneOf({"{", ";"});
      at = Cursor(body_, (bracketStep(*at) > 0 ? findClosing(body_, at.index()) : at.index()) + 1);
      if (ends && !at->is("else"))
        break;
    }
    return at.index();
  }

  void readIf(std::size_t open) {
    const std::size_t close = findClosing(body_, open);
    if (variesByThread(body_.slice(open, close - open)))
      conditions_.push_back(endOfStatement(close + 1));
  }

  void report(const Token &barrier, std::size_t earlyReturn) {
    planner_.reportHazard(
        barrier.span().begin, FindingId::EarlyReturn, barrier.text(),
        "some threads return on line " +
            std::to_string(planner_.source().positionOf(earlyReturn).line) +
            " and never reach this barrier. NVIDIA's cards tolerate that, and it is suspected of "
            "hanging MUSA's. Let all threads reach the barrier, and skip their work instead");
  }

  Planner &planner_;
  llvm::ArrayRef<Token> body_;
  /// The variables whose values come from a thread's index.
  llvm::StringSet<> varying_;
  /// Where each open `if` ends whose condition varies by thread.
  std::vector<std::size_t> conditions_;
  std::optional<std::size_t> earlyReturn_;
};

} // namespace

void checkEarlyReturns(Planner &planner) {
  if (!planner.mayMention({"return"}) ||
      !planner.mayMention({"__syncthreads", "__syncthreads_count", "__syncthreads_and",
                           "__syncthreads_or", "sync"}))
    return;
  const llvm::ArrayRef<Token> code = planner.file().code;
  const auto offsetOf = [](const Token &token) { return token.span().begin; };
  for (const Span body : planner.deviceBodies())
    ReturnChecker(planner, {std::ranges::lower_bound(code, body.begin, {}, offsetOf),
                            std::ranges::lower_bound(code, body.end, {}, offsetOf)})
        .run();
}

} // namespace musaport
