// This check finds code that computes with a version or an architecture number which the toolkit
// gives at run time, since that is on MUSA's scale in the port. Only printing it does no harm.

#include "checks/checks.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// The start of the operand that ends at the cursor, which may be a call without arguments.
std::ptrdiff_t startOfValue(Cursor at) {
  const std::ptrdiff_t name = at->is(")") ? -2 : 0;
  at.advance(name);
  return name + startOfOperand(at);
}

/// Whether the operand that ends at the cursor meets an operator and a number other than zero.
bool isComputedWith(const Cursor &at) {
  const auto computes = [](const Token &operation, const Token &other) {
    return operation.isOneOf({"<", ">", "<=", ">=", "==", "!=", "/", "%", "*", "-", ">>"}) &&
           !other.is("0") && other.kind() != TokenKind::String;
  };
  const std::ptrdiff_t start = startOfValue(at);
  return computes(at[1], at[2]) || at[start - 2].is("switch") ||
         (!at[start - 1].is("*") && computes(at[start - 1], at[start - 2]));
}

class ScaleChecker {
public:
  ScaleChecker(const FileView &file, FindingSink &findings)
      : file_(file), findings_(findings), code_(file.tokens().code) {}

  void run() {
    const RuleSet &rules = file_.rules();
    const std::vector<const Rule *> members = rules.members();
    for (const std::uint32_t index : file_.tokens().names) {
      const Cursor at(code_, index);
      if (at.isMemberAccess()) {
        for (const Rule *member : members)
          if (at->is(member->cuda))
            followValue(at, *member);
      } else if (const Rule *rule = rules.mayKnow(*at) ? rules.findName(at->text()) : nullptr;
                 rule != nullptr && rule->hasCondition("number")) {
        followCall(at, *rule);
      }
    }
  }

private:
  void report(const Cursor &at, const Rule &rule) {
    findings_.reportHazard(
        at->span().begin,
        rule.kind == RuleKind::Function ? FindingId::VersionGuard : FindingId::CapabilityTest,
        rule.cuda,
        "this depends on the number that " + cite(rule.cuda) + " gives. " + rule.advice.str());
  }

  /// The cursor is on the end of an expression that has the value.
  void followValue(const Cursor &at, const Rule &rule) {
    const std::ptrdiff_t start = startOfValue(at);
    if (isComputedWith(at) || at[start - 1].is("return")) {
      report(at, rule);
    } else if (at[start - 1].is("=") && at[1].isOneOf({";", ","})) {
      Cursor variable = at;
      variable.advance(start - 2);
      followVariable(variable, at, rule);
    }
  }

  /// The function writes through its `&variable`, or else returns the value. An attribute's
  /// constant follows that variable.
  void followCall(const Cursor &at, const Rule &rule) {
    if (rule.kind != RuleKind::Function) {
      if (at[-1].is(",") && at[-3].is("&"))
        followVariable(Cursor(code_, at.index() - 2), at, rule);
      return;
    }
    const Cursor close(code_, file_.syntax().brackets().closing(at.index() + 1));
    if (!at[1].is("(") || file_.syntax().functionAt(at->span().begin) == nullptr)
      return;
    if (at[2].is(")"))
      followValue(close, rule);
    else if (close[-2].is("&"))
      followVariable(Cursor(code_, close.index() - 1), close, rule);
    else
      report(at, rule); // It goes to a member, or to the caller.
  }

  /// Reports the first use after `from` that computes with the variable, or hands it to the caller.
  void followVariable(const Cursor &variable, const Cursor &from, const Rule &rule) {
    const Function *function = file_.syntax().functionAt(from->span().begin);
    if (function == nullptr || !variable->isIdentifier())
      return;
    bool isUsed = false;
    for (Cursor at(code_, from.index() + 1);
         !at.atEnd() && function->body.contains(at->span().begin); at.advance()) {
      if (!at->is(variable->text()) || at.isMemberAccess() != variable.isMemberAccess())
        continue;
      isUsed = true;
      if (isComputedWith(at) || at[startOfOperand(at) - 1].isOneOf({"return", "="}))
        return report(at, rule);
    }
    if (!isUsed &&
        !file_.syntax().declaresIn({function->body.begin, variable->span().end}, variable->text()))
      report(variable, rule);
  }

  const FileView &file_;
  FindingSink &findings_;
  llvm::ArrayRef<Token> code_;
};

} // namespace

void checkScales(const FileView &file, FindingSink &findings) {
  ScaleChecker(file, findings).run();
  const auto isNvidiasVendorId = [](const Token &token) {
    return token.startsWithOneOf({"0x1", "0X1"}) &&
           token.text().rtrim("uU").equals_insensitive("0x10de");
  };
  file.tokens().forEachToken(isNvidiasVendorId, [&](const Cursor &at, const Directive *) {
    // A table of numbers may hold this one by chance.
    if (!at[-1].isOneOf({",", "{"}) || !at[1].isOneOf({",", "}"}))
      findings.reportHazard(at->span().begin, FindingId::CapabilityTest, "0x10de",
                            cite(at->text()) +
                                " is NVIDIA's PCI vendor id, which no MUSA card has");
  });
}

} // namespace musaport
