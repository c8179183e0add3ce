#pragma once

// A fix changes code that only nvcc takes into code that Clang takes too, with the same meaning.
// It is made where the text is written, so it must be right for every expansion of a macro and
// every instance of a template. Where that is not certain, these functions give an empty fix.

#include "clang/collector.h"

#include "clang/AST/ExprCXX.h"

namespace musaport::semantic {

/// Clang's own fix-it, or the missing `template` where Clang has read `a.f<1>(x)` as comparisons.
Fix fixByHint(const Complaint &complaint, Collector &collector);

Fix fixCapture(const clang::LambdaExpr &lambda, const clang::LambdaCapture &capture,
               Collector &collector);

/// Casts the values that braces narrow.
class NarrowingFixer {
public:
  explicit NarrowingFixer(Collector &collector);
  [[nodiscard]] Fix fix(const Complaint &complaint) const;

  /// Braces as they are written, not as a template's instance has them.
  struct Braces {
    clang::SourceRange range;
    clang::QualType type;
    bool isInTemplate = false;
    /// Where the type is named that they initialise, if that type depends on no template parameter
    /// and takes its values in only one way.
    clang::SourceLocation fixedType;
  };

private:
  [[nodiscard]] const Braces *bracesAround(clang::SourceLocation value) const;
  [[nodiscard]] std::string spell(clang::QualType type) const;
  [[nodiscard]] bool hasOtherMembersInAnotherBuild(clang::QualType type) const;
  [[nodiscard]] bool hasMacroFor(llvm::StringRef type) const;

  Collector &collector_;
  std::vector<Braces> braces_;
  /// What the tree's typedefs outside classes and functions stand for.
  std::vector<clang::QualType> aliased_;
};

} // namespace musaport::semantic
