#pragma once

#include "clang/collector.h"

#include "clang/AST/TypeLoc.h"

namespace musaport::semantic {

/// Tells whether a type is the same wherever some text is compiled: in each unit that includes it,
/// each time it is read, and under any build's macros. Clang has seen only one of those, so this
/// goes by how the type is written, and says no where in doubt.
class FixedTypes {
public:
  /// `text` is the place that the question is about.
  FixedTypes(Collector &collector, clang::SourceLocation text)
      : collector_(collector), text_(text) {}

  /// `anchor` is a token of the declaration or expression in which the type is written. A typedef
  /// of a number type counts as fixed if a cast can name it, whatever it stands for.
  bool isFixed(clang::TypeLoc type, clang::SourceLocation anchor);
  /// Whether the text meets this very declaration in every build.
  bool isSureToBeSeen(const clang::Decl &decl);
  /// Whether a typedef that has counted as fixed in that way stands for this type.
  [[nodiscard]] bool hasTypedefFor(clang::QualType type) const;

  /// Whether a cast can be written with this name.
  static bool isNameable(const clang::TypedefNameDecl &decl, const Request &request);

private:
  bool isFixedTypedef(const clang::TypedefNameDecl &decl, clang::TypeLoc use);
  bool isFixedRecord(const clang::CXXRecordDecl &record);
  bool isFixedInstance(clang::TemplateSpecializationTypeLoc type, clang::SourceLocation anchor);
  [[nodiscard]] bool isWrittenBeside(clang::SourceLocation token,
                                     clang::SourceLocation anchor) const;
  /// The directives that open the branches around a place, but for include guards.
  [[nodiscard]] std::vector<clang::SourceLocation>
  branchesAround(clang::SourceLocation place) const;

  Collector &collector_;
  clang::SourceLocation text_;
  std::vector<clang::QualType> named_;
  std::set<const clang::Decl *> seenRecords_;
};

} // namespace musaport::semantic
