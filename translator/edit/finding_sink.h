#pragma once

#include "analysis/tree_facts.h"
#include "clang_facts/mcc_errors.h"
#include "edit/span_set.h"

namespace musaport {

/// Gathers the findings about one source. It knows which parts of the file matter on the target, so
/// that no rewrite or check needs to. Of several findings with one place, id and name, the first
/// counts.
class FindingSink {
public:
  explicit FindingSink(const FileView &file);

  /// A risk on the target. Dropped where the target does not compile the text, or it was written
  /// for MUSA.
  void reportHazard(std::size_t offset, FindingId id, llvm::StringRef name, std::string message,
                    Severity severity = Severity::Warning, llvm::StringRef advice = {});
  /// A hazard, and an error.
  void reportMccError(std::size_t offset, const MccErrorKind &kind, const std::string &message);
  /// Dropped on excluded lines and in muted text, and only a note where guards keep the text from
  /// the target. `advice` is added to the message, and must outlive the run.
  void report(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
              std::string message, llvm::StringRef library = {}, llvm::StringRef advice = {});
  void reportAlways(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
                    std::string message);

  /// Drops the findings in text that is dealt with as a whole, such as a phrase of the user's
  /// mapping file.
  void mute(Span span) { muted_.add(span); }
  [[nodiscard]] bool isMuted(Span span) const { return muted_.overlaps(span); }
  /// A framework's CUDA back end cannot build for MUSA, unless the build may choose another branch.
  Severity severityOfFramework(std::size_t offset);

  /// In the order of the text.
  std::vector<Finding> finish() &&;

private:
  const FileView &file_;
  SpanSet muted_;
  std::optional<std::vector<Span>> vendorBranches_;
  std::optional<std::vector<Span>> backEndChoices_;
  std::vector<Finding> findings_;
};

} // namespace musaport
