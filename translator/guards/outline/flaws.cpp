#include "guards/outline/flaws.h"

#include "base/finding.h"
#include "ptx/program.h"
#include "support_headers/support_headers.h"

namespace musaport::guards {
namespace {

bool hasOnlyInstructionsOf(llvm::StringRef text, const NameList &list) {
  const std::vector<ptx::Statement> program = ptx::parseProgram(text);
  return !program.empty() && llvm::all_of(program, [&](const ptx::Statement &statement) {
    return !statement.isInstruction() || list.contains(statement.name);
  });
}

/// `assert(false)`, `CHECK(0 && "...")`, `assert(!"...")`, `RUNTIME_ASSERT("...")`.
bool assertsFalse(const Cursor &at) {
  if (!at[1].is("("))
    return false;
  const std::ptrdiff_t first = at[2].is("(") ? 3 : 2;
  const bool fails =
      (at[first].isOneOf({"false", "0"}) && at[first + 1].isOneOf({")", "&&", ",", "&"})) ||
      (at[first].is("!") && at[first + 1].kind() == TokenKind::String) ||
      (at[first].kind() == TokenKind::String && at[first + 1].is(")")) ||
      (at[first].kind() == TokenKind::String && at[first + 1].is("&&") &&
       at[first + 2].isOneOf({"false", "0"}));
  return fails && (at->text().contains_insensitive("assert") || at->text().ends_with("CHECK"));
}

/// Macros such as NOT_IMPLEMENTED(), which may come from outside the tree.
bool namesRefusal(const Cursor &at, const RuleSet &rules) {
  return at[-1].isOneOf({"", ";", "{", "}"}) && at[1].isOneOf({"(", ";"}) &&
         rules.list(ListId::GivesUp).contains(at->text());
}

/// `printf("not supported")`, which some kernels have in place of a body.
bool printsRefusal(const Cursor &at) {
  return at->is("printf") && at[2].kind() == TokenKind::String &&
         llvm::any_of(
             std::array{"fatal", "unsupported", "not supported", "not implemented", "requires"},
             [&](const char *word) { return at[2].text().contains_insensitive(word); });
}

Flaw flawOf(const ptx::Lowering &lowering, const RuleSet &rules) {
  const std::string what = "inline PTX " + cite(lowering.instruction);
  const bool isWait =
      hasOnlyInstructionsOf(lowering.statement.text, rules.list(ListId::AsyncWait)) ||
      hasOnlyInstructionsOf(lowering.statement.text, rules.list(ListId::SpeedHint));
  if (!lowering.isLowered())
    return {
        .harm = lowering.isTrapped ? Harm::Trap : Harm::Blocked, .what = what, .isWait = isWait};
  if (lowering.instruction == "trap" || lowering.instruction == "brkpt")
    return {Harm::Trap, what};
  if (isWait)
    return {.isWait = true};
  if (lowering.isEmulated())
    return {Harm::Emulated, what};
  return lowering.usesSharedAddress() ? Flaw{Harm::Doubtful, what} : Flaw{};
}

} // namespace

const Rule *findRowAt(const Cursor &at, const RuleSet &rules) {
  const Rule *qualified = at[1].is("::") && rules.startsQualifiedName(at->text())
                              ? rules.findName(at->text().str() + "::" + at[2].text().str())
                              : nullptr;
  return qualified != nullptr ? qualified : rules.findName(at->text());
}

FlawFinder::FlawFinder(const RuleSet &rules, const llvm::StringSet<> &ownNames,
                       llvm::ArrayRef<ptx::Lowering> lowerings)
    : rules_(rules), ownNames_(ownNames) {
  for (const ptx::Lowering &lowering : lowerings)
    ptx_.emplace(lowering.statement.span().begin, flawOf(lowering, rules));
}

Flaw FlawFinder::at(const Cursor &name) const {
  if (const auto found = ptx_.find(name->span().begin); found != ptx_.end())
    return found->second;
  if (name.isMemberAccess())
    return {};
  if (assertsFalse(name))
    return {Harm::Trap, "a failing " + name->text().str()};
  if (name[1].is("(") && rules_.list(ListId::StopsProgram).contains(name->text()))
    return {Harm::Trap, name->text().str() + "()"};
  if (namesRefusal(name, rules_))
    return {Harm::Trap, name->text().str()};
  if (printsRefusal(name))
    return {Harm::Trap, "an error message"};
  return rules_.mayKnow(*name) ? ofName(name) : Flaw{};
}

Flaw FlawFinder::ofName(const Cursor &at) const {
  const Rule *rule = findRowAt(at, rules_);
  if (rule == nullptr && !at.isQualified())
    rule = rules_.matchName(at->text());
  if (rule == nullptr || rule->kind == RuleKind::Framework || ownNames_.contains(at->text()) ||
      (rule->kind == RuleKind::Namespace && !at[1].is("::")))
    return {};
  const std::string what = cite(rule->isPattern() ? at->text() : rule->cuda);
  const bool isHint = rules_.list(ListId::SpeedHint).contains(at->text());
  if (rule->status == Status::Unsupported && !isTensorMapName(at->text()))
    return {Harm::Blocked, what, rule->evidence == "other-library", isHint};
  if (isHint)
    return {.isWait = true};
  if (rule->status == Status::Unlisted && rules_.list(ListId::RecentIntrinsic).contains(at->text()))
    return {Harm::Doubtful, what};
  return {};
}

Flaw FlawFinder::at(const Directive &directive) const {
  const Token *header = directive.includedHeader();
  if (directive.name == "error")
    return {.harm = Harm::Blocked, .what = "#error", .isErrorDirective = true};
  if (header == nullptr)
    return {};
  const llvm::StringRef path = header->text().drop_front().drop_back();
  const Rule *rule = rules_.findHeader(path);
  const bool isBlocked = rule != nullptr && rule->status == Status::Unsupported;
  return isBlocked ? Flaw{Harm::Blocked, cite(path)} : Flaw{};
}

bool FlawFinder::isDeviceBuiltin(llvm::StringRef name) const {
  const Rule *rule = rules_.findName(name);
  return rule != nullptr && rule->status <= Status::Attested &&
         (name.starts_with("__") || name.starts_with("atomic"));
}

} // namespace musaport::guards
