// This check finds barriers that may never complete on a MUSA card. One kind spans the grid. The
// other is reached by only part of a block, since it follows a return or stands in a branch that
// depends on the thread. NVIDIA's cards count the threads that are left, and another card may wait
// for the others for ever.

#include "checks/checks.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// What the functions that a file has defined so far do for their callers.
struct Callees {
  /// Those that wait for the block, also in ways that the index does not know, such as a group's.
  llvm::StringSet<> withBarrier;
  /// Those whose result comes from a thread's index.
  llvm::StringSet<> varying;
};

/// Reads one device function.
class BarrierChecker {
public:
  BarrierChecker(const FileView &file, FindingSink &findings, Callees &callees,
                 const Function &function)
      : file_(file), findings_(findings), callees_(callees), name_(function.name->text()),
        code_(file.tokens().code), body_(function.body) {}

  void run() {
    for (Cursor at(code_, file_.syntax().codeIn(body_).front());
         !at.atEnd() && body_.contains(at->span().begin); at.advance()) {
      llvm::erase_if(conditions_, [&](Span condition) { return condition.end <= at.index(); });
      llvm::erase_if(loops_, [&](Span loop) { return loop.end <= at.index(); });
      if (at->is("]") && (at[1].is("{") || (at[1].is("(") && at[-1].isOneOf({"[", "&", "="}))))
        skipLambda(at);
      else if (at->isOneOf({"for", "while", "do"}))
        loops_.push_back({at.index(), file_.syntax().endOfStatement(at.index())});
      else if (at->is("if") && at[1].is("("))
        readIf(at.index());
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
    return !file_.isOffDevice(token.span().begin);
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
    return at->isIdentifier() && at[1].isOneOf({"(", "<", ";"}) &&
                   (at->text().starts_with("__syncthreads") || file_.waitsForBlock(at->text()) ||
                    callees_.withBarrier.contains(at->text()))
               ? Group::Block
               : Group::Other;
  }

  void skipLambda(Cursor &at) const {
    while (!at.atEnd() && !at->isOneOf({"{", ";"}))
      at.advance();
    if (at->is("{"))
      at = Cursor(code_, file_.syntax().brackets().closing(at.index()));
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

  void readAssignment(const Cursor &variable) {
    const llvm::ArrayRef<Token> value = expressionFrom(Cursor(code_, variable.index() + 2));
    if (variesByThread(value))
      varying_.insert(variable->text());
    // The value of a group ends in `this_grid()` or its kin.
    groups_[variable->text()] =
        value.size() >= 3 ? groupNamed(value[value.size() - 3]) : Group::Other;
  }

  void readIf(std::size_t keyword) {
    const std::size_t close = file_.syntax().brackets().closing(keyword + 1);
    if (variesByThread(code_.slice(keyword, close - keyword)))
      conditions_.push_back({close, file_.syntax().endOfStatement(keyword)});
  }

  void readReturn(const Cursor &at) {
    if (variesByThread(expressionFrom(Cursor(code_, at.index() + 1))))
      callees_.varying.insert(name_);
    if (conditions_.empty() || earlyReturn_ != nullptr || !isCompiled(*at))
      return;
    earlyReturn_ = &*at;
    // The threads that go round a loop again meet the barriers above the return.
    if (lastBarrier_ && !loops_.empty() && loops_.front().contains(*lastBarrier_))
      reportEarlyReturn(code_[*lastBarrier_], *earlyReturn_);
  }

  void readBarrier(const Cursor &at, Group group) {
    if (!isCompiled(*at))
      return;
    if (group == Group::Grid) {
      if (!std::exchange(hasReportedGrid_, true))
        findings_.reportHazard(
            at->span().begin, FindingId::ApiDifference, "grid_group::sync",
            "this waits for the whole grid. SDK 4.3.3 could not, and whether 5.2 "
            "can is unknown. Test it on the card, or end the kernel here");
      return;
    }
    callees_.withBarrier.insert(name_);
    lastBarrier_ = at.index();
    if (earlyReturn_ != nullptr)
      reportEarlyReturn(*at, *earlyReturn_);
    // PTX's barriers count warps, wherever each waits, so code that has them knows its branches.
    else if (!conditions_.empty() && conditions_.front().contains(at.index()) &&
             at->kind() != TokenKind::String)
      reportPartOfBlock(*at, "the branch on line " + lineOf(code_[conditions_.front().begin]) +
                                 " depends on the thread, so only some may reach this barrier");
  }

  [[nodiscard]] std::string lineOf(const Token &token) const {
    return std::to_string(file_.source().positionOf(token.span().begin).line);
  }

  void reportEarlyReturn(const Token &barrier, const Token &earlyReturn) {
    reportPartOfBlock(barrier, "some threads return on line " + lineOf(earlyReturn) +
                                   ", and the others wait at a barrier here");
  }

  void reportPartOfBlock(const Token &barrier, const std::string &why) {
    if (!std::exchange(hasReportedBlock_, true))
      findings_.reportHazard(
          barrier.span().begin, FindingId::EarlyReturn, barrier.text().trim('"'),
          why + ". NVIDIA's cards tolerate that, and it is suspected of hanging "
                "MUSA's. Let all threads reach the barrier, and skip their work instead");
  }

  const FileView &file_;
  FindingSink &findings_;
  Callees &callees_;
  llvm::StringRef name_;
  llvm::ArrayRef<Token> code_;
  Span body_;
  /// The variables whose values come from a thread's index.
  llvm::StringSet<> varying_;
  llvm::StringMap<Group> groups_;
  /// The branches of each open `if` whose condition varies by thread, as ranges of token indices.
  std::vector<Span> conditions_;
  /// The open loops, outermost first, as ranges of token indices.
  std::vector<Span> loops_;
  std::optional<std::size_t> lastBarrier_;
  const Token *earlyReturn_ = nullptr;
  bool hasReportedBlock_ = false;
  bool hasReportedGrid_ = false;
};

} // namespace

void checkBarriers(const FileView &file, FindingSink &findings) {
  if (!file.mayMention({"sync", "threadIdx", "thread_rank", "thread_index", "meta_group_rank"}))
    return;
  Callees callees;
  // Unlike the device bodies, the functions end rightly where conditionals unbalance the braces.
  for (const Function &function : file.syntax().functions())
    if (file.isDeviceCode(function.body.begin))
      BarrierChecker(file, findings, callees, function).run();
}

} // namespace musaport
