#include "edit/finding_sink.h"

#include "index/vendor_branches.h"

namespace musaport {
namespace {

/// The text from `offset` to the end of its statement or directive, without what a formatter
/// changes: white space, comments, and the places where a string is split.
std::string restOfStatement(const ScannedFile &file, std::size_t offset) {
  constexpr std::size_t longest = 200;
  const Directive *directive = file.directiveAt(offset);
  const llvm::ArrayRef<Token> run = directive != nullptr ? directive->tokens : file.code;
  std::string text;
  for (const auto *at = std::ranges::upper_bound(
           run, offset, {}, [](const Token &token) { return token.span().end; });
       at != run.end() && !at->isOneOf({";", "{", "}"}) && text.size() < longest; ++at)
    llvm::copy_if(at->text().take_front(4 * longest), std::back_inserter(text),
                  [](char c) { return c > ' ' && c != '"'; });
  return text.substr(0, longest);
}

} // namespace

FindingSink::FindingSink(const FileView &file) : file_(file) {
  if (const auto unclosed = file.excludedLines().unclosed)
    findings_.push_back(unclosedMarkerAt(file.source().positionOf(*unclosed)));
}

void FindingSink::reportHazard(std::size_t offset, FindingId id, llvm::StringRef name,
                               std::string message, Severity severity, llvm::StringRef advice) {
  if (!vendorBranches_)
    vendorBranches_ = findVendorBranches(file_.syntax().conditionals(), file_.rules());
  if (!file_.isInAliasDefinition(offset) && findSpan(*vendorBranches_, offset) == nullptr &&
      !file_.isUnreached(offset) &&
      !(file_.isOffDevice(offset) && file_.syntax().isInDeviceBody(offset)))
    report(offset, id, severity, name, std::move(message), {}, advice);
}

void FindingSink::reportMccError(std::size_t offset, const MccErrorKind &kind,
                                 const std::string &message) {
  reportHazard(offset, FindingId::MccError, kind.name,
               (kind.isSilent ? "this works only under nvcc: " : "mcc refuses this: ") + message,
               Severity::Error, kind.advice);
}

void FindingSink::report(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
                         std::string message, llvm::StringRef library, llvm::StringRef advice) {
  if (findSpan(file_.excludedLines().spans, offset) != nullptr || isMuted({offset, offset + 1}))
    return;
  if (!advice.empty())
    message += ". " + advice.str();
  // The host pass reads a device function's names, but does not assemble its PTX.
  const bool isAboutPtx =
      id == FindingId::InlinePtx || id == FindingId::Precision || id == FindingId::Emulated;
  if (severity != Severity::Note &&
      (isAboutPtx || id == FindingId::UnsupportedApi || id == FindingId::UnlistedApi ||
       id == FindingId::UnlistedOverload || id == FindingId::FrameworkApi) &&
      (isAboutPtx ? file_.isOffDevice(offset) : file_.isUnreached(offset))) {
    severity = Severity::Note;
    message = "in a branch that " + file_.options().target.name.str() + " does not get: " + message;
  }
  if (file_.isInAliasDefinition(offset))
    reportAlways(offset, FindingId::KeptName, Severity::Note, name,
                 cite(name) + " stays, as part of the project's own alias definition");
  else
    reportAlways(offset, id, severity, name, std::move(message));
  findings_.back().library = library;
  findings_.back().advice = advice;
}

void FindingSink::reportAlways(std::size_t offset, FindingId id, Severity severity,
                               llvm::StringRef name, std::string message) {
  findings_.push_back({id, severity, file_.source().positionOf(offset), name.str(),
                       std::move(message),
                       file_.options().assesses ? restOfStatement(file_.tokens(), offset) : ""});
}

Severity FindingSink::severityOfFramework(std::size_t offset) {
  if (!backEndChoices_)
    backEndChoices_ = findBackEndChoices(file_.syntax().conditionals(), file_.rules());
  return findSpan(*backEndChoices_, offset) != nullptr ? Severity::Warning : Severity::Error;
}

std::vector<Finding> FindingSink::finish() && {
  const auto key = [](const Finding &finding) {
    return std::tie(finding.position, finding.id, finding.name);
  };
  if (!std::ranges::is_sorted(findings_, {}, key))
    std::ranges::stable_sort(findings_, {}, key);
  findings_.erase(std::ranges::unique(findings_, {}, key).begin(), findings_.end());
  return std::move(findings_);
}

} // namespace musaport
