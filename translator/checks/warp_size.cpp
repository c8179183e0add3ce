// This check finds lane arithmetic on warpSize, for targets where that is not 32 while shuffles and
// votes still span 32 lanes.

#include "checks/checks.h"
#include "syntax/expressions.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport {
namespace {

/// Whether the statement around the cursor has a name with one of these parts.
bool statementMentions(const Cursor &at, std::initializer_list<llvm::StringRef> parts) {
  const auto hasPart = [&](const Token &token) {
    return token.kind() != TokenKind::String && llvm::any_of(parts, [&](llvm::StringRef part) {
             return token.text().contains_insensitive(part);
           });
  };
  return llvm::any_of(statementBefore(at), hasPart) || llvm::any_of(statementAfter(at), hasPart);
}

/// `const int warpSize = 32;` or `#define warpSize 32`: then the name is not the built-in.
bool isFixedByFile(const FileView &file) {
  bool isFixed = false;
  file.tokens().forEachToken([&](const Cursor &at, const Directive *directive) {
    const bool isDefined = directive != nullptr && directive->name == "define" && at.index() == 0;
    isFixed |= at->is("warpSize") && !at.isMemberAccess() &&
               ((at[1].is("=") && at[2].is("32")) || (isDefined && at[1].is("32")));
  });
  return isFixed;
}

/// Whether a variable that was just given the warp size soon stands in the shape of a launch.
bool shapesLaunch(const Token &variable, Cursor at) {
  constexpr int farthest = 1024;
  for (int i = 0; i < farthest && !at.atEnd(); ++i, at.advance())
    if (at->is(variable.text()) && statementMentions(at, {"<<<", "dim3"}))
      return true;
  return false;
}

bool countsLanes(const Cursor &at, const Directive *directive) {
  const Token &before = at[startOfOperand(at) - 1];
  if (statementMentions(at, {"print", "cout", "occupancy", "MultiProcessor"}))
    return false;
  // On the host, dividing by it counts the card's own warps, which is right.
  if (at.isMemberAccess() && before.is("/"))
    return false;
  const auto isArithmetic = [](const Token &token) {
    return token.isOneOf(
        {"%", "/", "*", "-", "+", ">>", "<<", "+=", "%=", "/=", "<", ">", "<=", ">=", "==", "!="});
  };
  const bool isRenamed =
      directive != nullptr
          ? directive->name == "define" && at.index() > 0 && directive->tokens.size() <= 4
          : before.is("=") && (!at.isMemberAccess() || statementMentions(at, {"warp_", "lane"}));
  const bool sizesLaunch =
      at.isMemberAccess() && (statementMentions(at, {"<<<", "dim3", "block", "thread"}) ||
                              (before.is("=") && shapesLaunch(at[startOfOperand(at) - 2], at)));
  return sizesLaunch || isArithmetic(before) || isArithmetic(at[1]) || isRenamed ||
         statementMentions(at, {"__shfl"});
}

} // namespace

void checkWarpSize(const FileView &file, FindingSink &findings) {
  const Target &target = file.options().target;
  if (target.warpSize == 32 || (!file.mayMention({"warpSize"}) && file.semantics().facts.empty()))
    return;
  const bool isFixed = isFixedByFile(file);
  llvm::DenseSet<const Function *> reported;
  const auto report = [&](std::size_t offset, const std::string &subject) {
    const Function *function = file.syntax().functionAt(offset);
    if (function == nullptr || reported.insert(function).second)
      findings.reportHazard(
          offset, FindingId::WarpSize, "warpSize",
          subject + " is " + (target.warpSize != 0 ? std::to_string(target.warpSize) : "unknown") +
              " on " + target.name.str() +
              ", while shuffles and votes span 32 lanes. Write 32 wherever lanes are meant",
          target.warpSize != 0 ? Severity::Warning : Severity::Note);
  };
  file.tokens().forEachToken([&](const Cursor &at, const Directive *directive) {
    if (at->is("warpSize") && (!isFixed || at.isMemberAccess()) && countsLanes(at, directive) &&
        file.semantics().at(SemanticFact::Kind::OwnWarpSize, at->span().begin).empty())
      report(at->span().begin, "'warpSize'");
  });
  for (const SemanticFact &use : file.semantics().all(SemanticFact::Kind::WarpSizeUse))
    report(use.span.begin, use.name == "warpSize"
                               ? "'warpSize'"
                               : cite(use.name) + " comes from 'warpSize', which");
}

} // namespace musaport
