#include "report/baseline.h"

#include "base/json_file.h"
#include "base/user_error.h"

namespace musaport {
namespace {

std::optional<PastFinding> readFinding(const llvm::json::Value &value) {
  const llvm::json::Object *fields = value.getAsObject();
  if (fields == nullptr)
    return std::nullopt;
  const auto text = [&](llvm::StringRef key) { return fields->getString(key).value_or("").str(); };
  const auto number = [&](llvm::StringRef key) {
    constexpr std::int64_t largest = std::numeric_limits<int>::max();
    return static_cast<unsigned>(
        std::clamp<std::int64_t>(fields->getInteger(key).value_or(1), 1, largest));
  };
  const auto severity = parseSeverity(text("severity"));
  if (!severity || text("fingerprint").empty())
    return std::nullopt;
  return PastFinding{
      text("id"),   *severity,       text("file"),       {number("line"), number("column")},
      text("name"), text("message"), text("fingerprint")};
}

} // namespace

Baseline::Baseline(llvm::StringRef text, const std::string &file) {
  const llvm::json::Object report = parseJsonObject(text, file);
  const llvm::json::Array *findings = report.getArray("findings");
  if (report.getInteger("schema") != 1 || findings == nullptr)
    throw UserError(file, "is not a report of schema 1; make one with 'check --format json'");
  for (const llvm::json::Value &value : *findings) {
    auto finding = readFinding(value);
    if (!finding)
      throw UserError(file, "finding " + std::to_string(findings_.size() + 1) +
                                " needs a 'fingerprint' and a 'severity'");
    findings_.push_back(std::move(*finding));
  }
}

Comparison Baseline::compare(llvm::MutableArrayRef<AssessedFinding> findings,
                             llvm::function_ref<bool(const std::string &)> isCovered) const {
  llvm::StringMap<Severity> unseen;
  for (const PastFinding &past : findings_)
    unseen[past.fingerprint] = past.severity;
  Comparison result;
  // What Clang can parse depends on the headers that a machine has, so such notes do not count.
  for (AssessedFinding &finding : findings) {
    if (finding.id == FindingId::ParseError && finding.severity == Severity::Note) {
      finding.isNew = false;
      continue;
    }
    const auto past = unseen.find(finding.fingerprint);
    finding.isNew = past == unseen.end() || past->second < finding.severity;
    ++(finding.isNew ? result.added.at(static_cast<std::size_t>(finding.severity))
                     : result.unchanged);
    unseen.erase(finding.fingerprint);
  }
  for (const PastFinding &past : findings_)
    if (unseen.contains(past.fingerprint) && isCovered(past.file) &&
        past.id != spelling(FindingId::ParseError))
      result.fixed.push_back(past);
  return result;
}

} // namespace musaport
