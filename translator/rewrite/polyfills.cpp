// Supplies the parts of CUDA's math that MUSA's reference lacks, from support/polyfill*.h. A
// polyfill either replaces a name, or adds an overload of that name. The second way edits no call,
// so it suits names such as `y1`, which tokens cannot tell from the program's own.

#include "rewrite/rewrites.h"
#include "rules/questions.h"
#include "support_headers/support_headers.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// Not `float y1(3)`, nor the initialiser in `Box(float y1) : y1(y1)`.
bool isCall(const Cursor &at) {
  return at[1].is("(") && !at[2].is(at->text()) &&
         (!at[-1].isIdentifier() || startsExpression(at[-1]) || at[-2].is("define"));
}

class PolyfillWriter {
public:
  PolyfillWriter(const FileView &file, Draft &draft)
      : file_(file), draft_(draft), rules_(file.rules()), use_(file.facts().math),
        index_(static_cast<unsigned>(file.index())) {}

  void run() {
    const auto hasPolyfill = [&](const Token &token) {
      return llvm::any_of(polyfillKinds, [&](PropertyKind kind) {
        return rules_.findProperty(kind, token.text()) != nullptr;
      });
    };
    file_.tokens().forEachName(hasPolyfill, [&](const Cursor &at, const Directive *directive) {
      if (at.isMemberAccess() || !draft_.edits.isUnclaimed(at->span()) ||
          file_.isKept(at->span().begin))
        return;
      supplyOverload(at);
      if (at.isQualified())
        return;
      supplyToHost(at);
      supplyName(at, directive != nullptr && directive->testsDefinedness(at));
    });
  }

private:
  void supplyOverload(const Cursor &at) {
    const Property *polyfill = rules_.findProperty(PropertyKind::OverloadPolyfill, at->text());
    if (polyfill == nullptr)
      return;
    if (polyfill->value == polyfill->name) {
      if (isCall(at) && !at.isQualified() && use_.readByNvcc[index_])
        need(at, headerDefining(polyfill->value));
    } else if (findUnlistedOverload(file_, *at) != nullptr) {
      // The replacement is in no namespace, so `std::pow` loses its `std::`.
      if (at.isQualified() && at[-2].is("std"))
        claim(draft_, {at[-2].span().begin, at->span().begin}, "");
      replace(at, *polyfill, /*needsHeader=*/true);
    }
  }

  void supplyToHost(const Cursor &at) {
    const Property *polyfill = rules_.findProperty(PropertyKind::HostPolyfill, at->text());
    if (polyfill == nullptr || !isCall(at) || !use_.readByNvcc[index_] || isOwn(at))
      return;
    const Span *body = findSpan(file_.syntax().deviceBodies(), at->span().begin);
    if (body != nullptr && !isAlsoForHost(*body))
      return;
    if (polyfill->value == polyfill->name)
      need(at, hostPolyfillHeader);
    else
      replace(at, *polyfill, /*needsHeader=*/true);
    // Where a macro makes this device code, it may never run on the host.
    if (body != nullptr || !file_.isDeviceCode(at->span().begin))
      reportPrecision(at, *polyfill, "in host code, ");
  }

  void supplyName(const Cursor &at, bool testsDefinedness) {
    const Rule *rule = rules_.findName(at->text());
    const Property *polyfill = rule != nullptr ? findPolyfill(rules_, *rule) : nullptr;
    if (polyfill == nullptr)
      return;
    const llvm::StringRef header = headerDefining(polyfill->value);
    if (header == constantsPolyfillHeader) {
      // A tree may test for a constant, and define it itself. That must find it defined only where
      // the original does. Those of 16 bits come with their types, which the test takes for
      // granted.
      replace(at, *polyfill,
              !(testsDefinedness || isOwn(at)) || use_.seesConstants[index_] ||
                  at->text().ends_with("16"));
    } else if (polyfill->value != polyfill->name) {
      // A tree that defines the name, or tests for it, has its own answer to its absence.
      if (!isOwn(at) && !testsDefinedness)
        replace(at, *polyfill, /*needsHeader=*/true);
    } else {
      if (isCall(at) && use_.readByNvcc[index_]) {
        need(at, header);
        if (file_.isDeviceCode(at->span().begin))
          reportPrecision(at, *polyfill, "");
      }
      // Any other use is of a variable, or of the C library's function.
      draft_.findings.mute(at->span());
    }
  }

  void replace(const Cursor &at, const Property &polyfill, bool needsHeader) {
    if (!respell(file_, draft_, *at, polyfill.value))
      return;
    draft_.changes.rewrites.emplace(rewrites::polyfill);
    if (needsHeader)
      need(at, headerDefining(polyfill.value));
    reportPrecision(at, polyfill, "");
    draft_.findings.mute(at->span());
  }

  /// A user's rule file may name a function of their own, which has no header.
  void need(const Cursor &at, llvm::StringRef header) {
    if (!header.empty())
      draft_.needs.push_back({header, at->span().begin});
  }

  /// Only a polyfill that is not exact has advice.
  void reportPrecision(const Cursor &at, const Property &polyfill, const std::string &where) {
    if (!polyfill.advice.empty())
      draft_.findings.report(at->span().begin, FindingId::Precision, Severity::Warning, at->text(),
                             where + cite(at->text()) + " comes from a polyfill", {},
                             polyfill.advice);
  }

  [[nodiscard]] bool isOwn(const Cursor &at) const {
    return file_.facts().isOwnIn(file_.index(), at->text());
  }

  [[nodiscard]] bool isAlsoForHost(Span deviceBody) const {
    const Cursor open(file_.tokens().code, file_.syntax().codeIn(deviceBody).front());
    return llvm::any_of(statementBefore(open),
                        [](const Token &token) { return token.is("__host__"); });
  }

  const FileView &file_;
  Draft &draft_;
  const RuleSet &rules_;
  const MathUse &use_;
  unsigned index_;
};

} // namespace

const SemanticFact *findUnlistedOverload(const FileView &file, const Token &name) {
  const auto calls = file.semantics().at(SemanticFact::Kind::Call, name.span().begin);
  const auto *unlisted = llvm::find_if(calls, [&](const SemanticFact &call) {
    return lacksOverload(file.rules(), call.name, call.detail);
  });
  return unlisted != calls.end() ? unlisted : nullptr;
}

void supplyPolyfills(const FileView &file, Draft &draft) {
  if (file.facts().mayNeedPolyfill(file.index()))
    PolyfillWriter(file, draft).run();
}

} // namespace musaport
