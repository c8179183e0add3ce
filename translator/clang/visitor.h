#pragma once

#include "clang/collector.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"

namespace musaport::semantic {

/// Visits the user's declarations, with the instances of their templates.
class Visitor : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Visitor(Collector &into) : collector(into) { ShouldVisitTemplateInstantiations = true; }

  void visitAll() {
    for (clang::Decl *decl : collector.usersDeclarations())
      TraverseDecl(decl);
  }

protected:
  Collector &collector;
};

} // namespace musaport::semantic
