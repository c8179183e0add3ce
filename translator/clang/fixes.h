#pragma once

// A fix changes code that only nvcc takes into code that Clang takes too, with the same meaning.
// It is made where the text is written, so it must be right for every expansion of a macro,
// every instance of a template, and every unit and build that reads the text. Where that is not
// certain, these functions give an empty fix.

#include "clang/collector.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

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
  /// What gives a pair of braces, or the outermost of nested ones, their type.
  struct Owner {
    clang::TypeLoc type;
    /// A token of the declaration or expression in which that is written.
    clang::SourceLocation anchor;
    /// Null unless it is declared elsewhere, as a parameter or a member is.
    const clang::Decl *decl = nullptr;
  };

private:
  [[nodiscard]] const Braces *bracesAround(clang::SourceLocation value) const;
  [[nodiscard]] std::string spell(clang::QualType type) const;
  [[nodiscard]] bool holdsEverywhere(const Braces &braces, clang::QualType target,
                                     bool isTypedef) const;

  Collector &collector_;
  std::vector<Braces> braces_;
  /// By their opening braces.
  llvm::DenseMap<clang::SourceLocation, Owner> owners_;
};

} // namespace musaport::semantic
