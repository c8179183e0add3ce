#include "report/finding_docs.h"
#include "report/formats.h"
#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// GitHub refuses a run with more.
constexpr std::size_t mostResults = 25000;

std::string uriOf(const std::filesystem::path &path) {
  std::string uri;
  for (const char c : path.native()) {
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return uri;
}

/// In SARIF's plain messages, braces make placeholders and brackets make links.
Object messageOf(llvm::StringRef text) {
  const bool couldLink = text.contains("](");
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '{' || c == '}')
      escaped += c;
    else if (couldLink && (c == '[' || c == ']' || c == '\\'))
      escaped += '\\';
    escaped += c;
  }
  return Object{{"text", escaped}};
}

Object describeTool() {
  Array rules;
  for (const auto [index, id] : llvm::enumerate(findingIds())) {
    const FindingDocs docs = docsOf(static_cast<FindingId>(index));
    rules.push_back(Object{{"id", id},
                           {"shortDescription", Object{{"text", docs.summary()}}},
                           {"fullDescription", Object{{"text", docs.summary()}}},
                           {"help", Object{{"text", docs.plain()}}}});
  }
  return Object{
      {"driver",
       Object{{"name", "musaport"}, {"version", MUSAPORT_VERSION}, {"rules", std::move(rules)}}}};
}

Object describeResult(const AssessedFinding &finding, const Assessment &all) {
  Object place{
      {"artifactLocation",
       Object{{"uri",
               uriOf((all.placeInRepository / all.files[finding.file].path).lexically_normal())},
              {"uriBaseId", "%SRCROOT%"}}},
      {"region",
       Object{{"startLine", finding.position.line}, {"startColumn", finding.excerpt.character}}}};
  Object result{{"ruleId", spelling(finding.id)},
                {"ruleIndex", static_cast<int>(finding.id)},
                {"level", spelling(finding.severity)},
                {"message", messageOf(finding.message)},
                {"locations", Array{Object{{"physicalLocation", std::move(place)}}}},
                // GitHub reads only the first key.
                {"partialFingerprints", Object{{"primaryLocationLineHash", finding.fingerprint},
                                               {"musaport/v1", finding.fingerprint}}}};
  if (all.comparison)
    result["baselineState"] = finding.isNew ? "new" : "unchanged";
  return result;
}

/// The worst first, and new ones before those of the baseline.
std::vector<const AssessedFinding *> chooseResults(const Assessment &assessment) {
  std::vector<const AssessedFinding *> results;
  llvm::append_range(results, llvm::make_pointer_range(assessment.findings));
  std::ranges::stable_sort(results, std::greater(), [](const AssessedFinding *finding) {
    return std::pair(finding->severity, finding->isNew);
  });
  results.resize(std::min(results.size(), mostResults));
  return results;
}

Object describeInvocation(const Assessment &assessment) {
  const Totals &totals = assessment.totals;
  Array notifications;
  if (const std::size_t count = assessment.findings.size(); count > mostResults)
    notifications.push_back(
        Object{{"level", "warning"},
               {"message", messageOf("The last " + std::to_string(count - mostResults) + " of " +
                                     std::to_string(count) +
                                     " findings are left out; --format json has them all.")}});
  for (const std::string &failure : totals.failures)
    notifications.push_back(Object{{"level", "error"}, {"message", messageOf(failure)}});
  return Object{{"executionSuccessful", totals.failures.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

void printSarif(llvm::raw_ostream &out, const Assessment &assessment) {
  llvm::json::OStream json(out, /*IndentSize=*/1);
  const auto writeRun = [&] {
    json.attributeObject("properties", [&] {
      writeKernelCounts(json, assessment);
      writeChoices(json, assessment);
    });
    json.attribute("tool", describeTool());
    json.attribute("invocations", Array{describeInvocation(assessment)});
    json.attribute("columnKind", "unicodeCodePoints");
    json.attributeArray("results", [&] {
      for (const AssessedFinding *finding : chooseResults(assessment))
        json.value(describeResult(*finding, assessment));
    });
  };
  json.object([&] {
    json.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                              "sarif-schema-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object(writeRun); });
  });
  out << '\n';
}

} // namespace musaport
