#pragma once

#include "clang_facts/mcc_errors.h"

#include "clang/AST/Type.h"
#include "clang/Basic/Diagnostic.h"

namespace musaport::semantic {

/// An error of Clang's, or a warning about what Clang 14 takes for one.
struct Complaint {
  clang::StoredDiagnostic diagnostic;
  std::vector<clang::SourceLocation> notes;
  /// Where it stands, and each place that asks for the instance in which it stands.
  std::vector<clang::SourceLocation> places;
  /// Null unless it is an error for mcc whatever the headers declare.
  const MccErrorKind *kind = nullptr;
  /// What a value is narrowed to.
  clang::QualType target;

  /// Whether Clang may have dropped or misread code for it.
  [[nodiscard]] bool damagesCode() const;
  /// Inline PTX has findings of its own.
  [[nodiscard]] bool isAboutAsm() const;
  /// Whether something is not declared, which may well be the cause of other errors.
  [[nodiscard]] bool isAboutMissingName() const;
  /// As in `x + a.f<1>(y)`, which without `template` adds the function to x.
  [[nodiscard]] bool isAboutUncalledFunction() const;
};

/// Keeps Clang's complaints until the syntax tree is whole.
class Listener : public clang::DiagnosticConsumer {
public:
  /// Sets the severities to those of Clang 14, and forgets the complaints of an earlier pass.
  void startPass(clang::DiagnosticsEngine &engine);
  void startOver() { firstError_.clear(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  [[nodiscard]] llvm::ArrayRef<Complaint> complaints() const { return complaints_; }
  /// The first error of any pass after which Clang may have missed parts of the code.
  [[nodiscard]] const std::string &firstError() const { return firstError_; }

private:
  std::vector<Complaint> complaints_;
  bool takesNotes_ = false;
  std::string firstError_;
};

} // namespace musaport::semantic
