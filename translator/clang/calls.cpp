#include "clang/visitor.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::semantic {
namespace {

class CallVisitor : public Visitor {
public:
  using Visitor::Visitor;

  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(use->getDecl());
    if (function == nullptr || !collector.request().musaByCuda.contains(plainName(function)) ||
        collector.isUsers(*function) ||
        !function->getDeclContext()->getRedeclContext()->isTranslationUnit())
      return true;
    // Scalars convert, and Clang's headers spell some of them otherwise than the toolkit's.
    std::vector<llvm::StringRef> classes;
    for (const clang::ParmVarDecl *parameter : function->parameters()) {
      const clang::QualType type = parameter->getType().getNonReferenceType();
      if (const clang::RecordDecl *record =
              (type->isPointerType() ? type->getPointeeType() : type)->getAsRecordDecl())
        classes.push_back(record->getTypedefNameForAnonDecl() != nullptr
                              ? record->getTypedefNameForAnonDecl()->getName()
                              : plainName(record));
    }
    if (!classes.empty())
      collector.add(SemanticFact::Kind::Call, use->getLocation(), function->getName(),
                    llvm::join(classes, ", "));
    return true;
  }
};

} // namespace

void collectCalls(Collector &collector) {
  CallVisitor(collector).visitAll();
}

} // namespace musaport::semantic
