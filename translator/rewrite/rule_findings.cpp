#include "rewrite/rewrites.h"
#include "rules/families.h"
#include "rules/questions.h"
#include "support_headers/support_headers.h"
#include "toolchain/own_toolkits.h"

namespace musaport {
namespace {

std::string describeUnlisted(const Rule &rule) {
  const std::string subject = rule.renames()
                                  ? cite(rule.cuda) + " becomes " + cite(rule.musa) + ", which"
                                  : cite(rule.cuda);
  if (!rule.evidence.starts_with("not-in-math-reference"))
    return subject + " is not known to exist in MUSA";
  return subject + " is not in the MUSA Math API Reference";
}

} // namespace

void reportRule(const FileView &file, Draft &draft, std::size_t offset, const Rule &rule,
                llvm::StringRef name) {
  const bool advises = !rule.advice.empty() &&
                       (rule.conditions.empty() || rule.hasCondition(file.options().target.name));
  const auto add = [&](FindingId id, Severity severity, const std::string &message) {
    draft.findings.report(offset, id, severity, name, message, rule.library,
                          advises ? rule.advice : "");
  };
  if (rule.status == Status::Unsupported && file.options().lowersPtx && !file.isKept(offset) &&
      isTensorMapName(name)) {
    draft.needs.push_back({tensorMapHeader, offset});
    if (name == "cuTensorMapEncodeTiled")
      draft.findings.report(offset, FindingId::Emulated, Severity::Warning, name,
                            cite(name) +
                                " is emulated, and its maps serve only lowered PTX. MUSA's "
                                "own feature is TME, with MUtensorDescriptor");
    // The header has this one only so that code which never calls it compiles.
    if (name != "cuTensorMapEncodeIm2col")
      return;
  }
  draft.changes.usesMutlass |= rule.family == "cutlass" && rule.renames();
  if (file.options().aliases && rule.renames() && rule.scopes.empty())
    (rule.isAboutHeaders() ? draft.aliases.headers : draft.aliases.names).insert(rule.cuda.str());
  else if (file.options().aliases && rule.renames())
    add(FindingId::UnsupportedApi, Severity::Error,
        cite(name) + " becomes " + cite(rule.musa) +
            " in some namespaces only, which an alias header cannot express");
  if (file.options().assesses && (!rule.isPattern() || rule.status == Status::Unsupported) &&
      !file.isKept(offset)) {
    draft.uses.add(familyOf(rule), numberFormatOf(rule), rule.status);
    if (rule.renames() && !isOfOtherPackage(rule) &&
        cpuToolkitLacks(rule.musa, rule.isAboutHeaders()))
      ++draft.uses.lackedOnCpu[rule.musa.str()];
  }
  if (rule.kind == RuleKind::Framework ||
      (rule.family == "torch" && rule.status == Status::Unsupported))
    add(FindingId::FrameworkApi, draft.findings.severityOfFramework(offset),
        cite(name) + " is not translated");
  else if (rule.status == Status::Unsupported)
    add(FindingId::UnsupportedApi, Severity::Error,
        cite(name) + " does not port" +
            (rule.library == cutlassLibrary
                 ? " to MUTLASS. Pass --cutlass DIR, so that a copy of CUTLASS itself is ported"
                 : ""));
  else if (rule.isPattern())
    add(FindingId::UnknownName, Severity::Warning,
        cite(name) + " looks like " + file.direction().from().name.str() +
            "'s, but has no rule and is not declared in this tree; it stays");
  else if (rule.status == Status::Unlisted)
    add(FindingId::UnlistedApi, Severity::Warning,
        describeUnlisted(rule) +
            (!file.options().polyfills && findPolyfill(file.rules(), rule) != nullptr
                 ? "; --polyfill supplies it"
                 : ""));
  else if (advises)
    add(FindingId::ApiDifference, Severity::Warning,
        cite(name) + (rule.renames() ? " becomes " + cite(rule.musa) : " keeps its name"));
  else if (rule.status == Status::Mapped)
    add(FindingId::MappedApi, Severity::Note,
        cite(name) + " becomes " + cite(rule.musa) + ", which is known only from a rename table");
}

} // namespace musaport
