// Barriers that may never complete on a MUSA card. One kind spans the grid. The other follows a
// return that only some threads of a block take: NVIDIA's cards count the threads that are left,
// and another card may wait for the others for ever.

#include "passes/passes.h"

namespace musaport {
namespace {

/// What the functions that a file has defined so far do for their callers.
struct Callees {
  llvm::StringSet<> withBarrier;
  /// Those whose result comes from a thread's index.
  llvm::StringSet<> varying;
};

/// Reads one device function.
class BarrierChecker {
public:
  BarrierChecker(Planner &planner, Callees &callees, const Token &name, llvm::ArrayRef<Token> body)
      : planner_(planner), callees_(callees), name_(name.text()), body_(body) {}

  void run() {
    for (Cursor at(body_, 0); !at.atEnd(); at.advance()) {
      llvm::erase_if(conditions_, [&](std::size_t end) { return end <= at.index(); });
      llvm::erase_if(loops_, [&](Span loop) { return loop.end <= at.index(); });
      if (at->is("]") && (at[1].is("{") || (at[1].is("(") && at[-1].isOneOf({"[", "&", "="}))))
        skipLambda(at);
      else if (at->isOneOf({"for", "while", "do"}))
        loops_.push_back({at.index(), endOfStatement(at.index())});
      else if (at->is("if") && at[1].is("("))
        readIf(at.index() + 1);
      else if (at->is("return"))
        readReturn(at);
      else if (const Group group = groupAwaitedAt(at); group != Group::Other)
        readBarrier(at, group);
      else if (at->isIdentifier() && !at.isMemberAccess() &&
               (at[1].isOneOf({"=", "+="}) || (at[1].isOneOf({"{", "("}) && at[-1].isIdentifier())))
        readAssignment(at);
    }
  }

private:
  enum class Group : std::uint8_t { Other, Block, Grid };

  [[nodiscard]] bool isCompiled(const Token &token) const {
    return findSpan(planner_.guards().offDevice, token.span().begin) == nullptr;
  }

  /// The cooperative group that a name stands for. Parameters are known only by their usual names.
  [[nodiscard]] Group groupNamed(const Token &name) const {
    if (const auto known = groups_.find(name.text()); known != groups_.end())
      return known->second;
    if (name.isOneOf({"this_thread_block", "block", "thread_block", "cta"}))
      return Group::Block;
    return name.isOneOf({"this_grid", "grid"}) ? Group::Grid : Group::Other;
  }

  /// The group whose threads wait for each other at the cursor.
  [[nodiscard]] Group groupAwaitedAt(const Cursor &at) const {
    if (at->kind() == TokenKind::String)
      return at->text().contains("bar.sync 0") || at->text().contains("barrier.sync 0")
                 ? Group::Block
                 : Group::Other;
    if (at->is("sync") && at[1].is("(")) {
      if (at.isMemberAccess())
        return groupNamed(at[at[-2].is(")") ? -4 : -2]);
      return groupNamed(at[at[3].is("::") ? 4 : 2]);
    }
    return at[1].isOneOf({"(", "<"}) && (at->text().starts_with("__syncthreads") ||
                                         callees_.withBarrier.contains(at->text()))
               ? Group::Block
               : Group::Other;
  }

  void skipLambda(Cursor &at) const {
    while (!at.atEnd() && !at->isOneOf({"{", ";"}))
      at.advance();
    if (at->is("{"))
      at = Cursor(body_, findClosing(body_, at.index()));
  }

  [[nodiscard]] llvm::ArrayRef<Token> expressionFrom(std::size_t first) const {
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
      if (at->isOneOf({"threadIdx", "thread_rank", "thread_index", "meta_group_rank"}) ||
          (at[1].is("(") && callees_.varying.contains(at->text())) ||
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

  void readAssignment(const Cursor &variable) {
    const llvm::ArrayRef<Token> value = expressionFrom(variable.index() + 2);
    if (variesByThread(value))
      varying_.insert(variable->text());
    // The value of a group ends in `this_grid()` or its kin.
    groups_[variable->text()] =
        value.size() >= 3 ? groupNamed(value[value.size() - 3]) : Group::Other;
  }

  void readIf(std::size_t open) {
    const std::size_t close = findClosing(body_, open);
    if (variesByThread(body_.slice(open, close - open)))
      conditions_.push_back(endOfStatement(close + 1));
  }

  void readReturn(const Cursor &at) {
    if (variesByThread(expressionFrom(at.index() + 1)))
      callees_.varying.insert(name_);
    if (conditions_.empty() || earlyReturn_ != nullptr || !isCompiled(*at))
      return;
    earlyReturn_ = &*at;
    // The threads that go round a loop again meet the barriers above the return.
    if (lastBarrier_ && !loops_.empty() && loops_.front().contains(*lastBarrier_))
      reportEarlyReturn(body_[*lastBarrier_], *earlyReturn_);
  }

  void readBarrier(const Cursor &at, Group group) {
    if (!isCompiled(*at))
      return;
    if (group == Group::Grid) {
      if (!std::exchange(hasReportedGrid_, true))
        planner_.reportHazard(at->span().begin, FindingId::ApiDifference, "grid_group::sync",
                              "this waits for the whole grid. SDK 4.3.3 could not, and whether 5.2 "
                              "can is unknown. Test it on the card, or end the kernel here");
      return;
    }
    callees_.withBarrier.insert(name_);
    lastBarrier_ = at.index();
    if (earlyReturn_ != nullptr)
      reportEarlyReturn(*at, *earlyReturn_);
  }

  void reportEarlyReturn(const Token &barrier, const Token &earlyReturn) {
    if (std::exchange(hasReportedReturn_, true))
      return;
    planner_.reportHazard(
        barrier.span().begin, FindingId::EarlyReturn, barrier.text().trim('"'),
        "some threads return on line " +
            std::to_string(planner_.source().positionOf(earlyReturn.span().begin).line) +
            ", and the others wait at a barrier here. NVIDIA's cards tolerate that, and it is "
            "suspected of hanging MUSA's. Let all threads reach the barrier, and skip their work "
            "instead");
  }

  Planner &planner_;
  Callees &callees_;
  llvm::StringRef name_;
  llvm::ArrayRef<Token> body_;
  /// The variables whose values come from a thread's index.
  llvm::StringSet<> varying_;
  llvm::StringMap<Group> groups_;
  /// For each open `if` whose condition varies by thread, the index of the token after it.
  std::vector<std::size_t> conditions_;
  /// The open loops, outermost first, as ranges of token indices.
  std::vector<Span> loops_;
  std::optional<std::size_t> lastBarrier_;
  const Token *earlyReturn_ = nullptr;
  bool hasReportedReturn_ = false;
  bool hasReportedGrid_ = false;
};

} // namespace

void checkBarriers(Planner &planner) {
  if (planner.deviceBodies().empty() ||
      !(planner.mayMention({"sync", "asm", "__asm__"}) ||
        (planner.mayMention({"return"}) &&
         planner.mayMention(
             {"__syncthreads", "__syncthreads_count", "__syncthreads_and", "__syncthreads_or"}))))
    return;
  const llvm::ArrayRef<Token> code = planner.file().code;
  const auto offsetOf = [](const Token &token) { return token.span().begin; };
  Callees callees;
  // Unlike the device bodies, the functions end rightly where conditionals unbalance the braces.
  for (const auto &[name, body] : planner.functions())
    if (planner.isInDeviceBody(body.begin))
      BarrierChecker(planner, callees, *name,
                     {std::ranges::lower_bound(code, body.begin, {}, offsetOf),
                      std::ranges::lower_bound(code, body.end, {}, offsetOf)})
          .run();
}

} // namespace musaport
