// This finds the shapes of a unit's wmma fragments, which tokens cannot tell where an extent is a
// template's parameter.

#include "clang/collector.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::semantic {
namespace {

template <typename Member>
Member *findIn(const clang::DeclContext *scope, llvm::StringRef name) {
  return scope != nullptr
             ? scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Member>()
             : nullptr;
}

} // namespace

void collectWmmaShapes(Collector &collector) {
  const clang::DeclContext *scope = collector.context().getTranslationUnitDecl();
  for (const char *name : {"mtmusa", "wmma"})
    scope = findIn<clang::NamespaceDecl>(scope, name);
  const auto *fragment = findIn<clang::ClassTemplateDecl>(scope, "fragment");
  if (fragment == nullptr)
    return;
  for (const clang::ClassTemplateSpecializationDecl *instance : fragment->specializations()) {
    std::vector<std::string> extents;
    for (const clang::TemplateArgument &argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == clang::TemplateArgument::Integral)
        extents.push_back(llvm::toString(argument.getAsIntegral(), 10));
    if (instance->hasDefinition())
      collector.addOver(SemanticFact::Kind::WmmaShape,
                        collector.context().getSourceManager().getMainFileID(),
                        llvm::join(extents, "x"));
  }
}

} // namespace musaport::semantic
