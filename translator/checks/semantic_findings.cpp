#include "checks/checks.h"

namespace musaport {

void checkSemantics(const FileView &file, FindingSink &findings) {
  if (file.parse() == nullptr)
    return;
  using Kind = SemanticFact::Kind;
  const FileSemantics &seen = *file.parse();
  if (!seen.trouble.empty())
    findings.reportAlways(
        0, FindingId::ParseError, Severity::Warning, "",
        std::string(
            seen.depth == Depth::Tokens
                ? "Clang could not parse this, so it is translated from its tokens alone: "
                : "Clang met errors, so the semantic checks may have missed parts of this: ") +
            seen.trouble);
  else if (seen.depth == Depth::Tokens)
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
