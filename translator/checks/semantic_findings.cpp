// This check reports where Clang could not parse, and what it has found that no rewrite mends:
// names that clash, and enums that are used as numbers.

#include "checks/checks.h"

namespace musaport {

void checkSemantics(const FileView &file, FindingSink &findings) {
  if (!file.facts().semantics)
    return;
  using Kind = SemanticFact::Kind;
  const FileSemantics &seen = file.semantics();
  if (!seen.trouble.empty())
    findings.reportAlways(
        0, FindingId::ParseError, seen.depth == Depth::Tokens ? Severity::Warning : Severity::Note,
        "",
        std::string(seen.depth == Depth::Tokens
                        ? "Clang could not parse this, so it is translated from its tokens alone: "
                        : "Clang met errors, so its checks may have missed parts of this: ") +
            seen.trouble);
  else if (seen.depth == Depth::Tokens && file.mayMention({"__global__", "__device__"}))
    findings.reportAlways(
        0, FindingId::ParseError, Severity::Note, "",
        "no parsed unit includes this, so it is translated from its tokens alone");

  for (const SemanticFact &fact : seen.all(Kind::Clash))
    if (!file.isKept(fact.span.begin))
      findings.report(fact.span.begin, FindingId::NameCollision, Severity::Error, fact.name,
                      cite(fact.name) + " is the tree's own, and is also what " +
                          cite(fact.detail) + " becomes. Rename yours");
  for (const SemanticFact &fact : seen.all(Kind::EnumValue))
    findings.reportHazard(
        fact.span.begin, FindingId::EnumValue, fact.name,
        "this treats a " + cite(fact.name) +
            " as a number, and MUSA's libraries have other values (MUBLAS_OP_N is "
            "111). Use the enumerators' names");
}

} // namespace musaport
