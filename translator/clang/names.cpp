#include "clang/visitor.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

namespace musaport::semantic {
namespace {

using enum SemanticFact::Kind;

class NameVisitor : public Visitor {
public:
  explicit NameVisitor(Collector &into) : Visitor(into), files_(into.usersFiles()) {
    for (const clang::Decl *decl : collector.usersDeclarations())
      countGlobals(*decl);
  }

  bool VisitNamedDecl(clang::NamedDecl *decl) override {
    const llvm::StringRef name = plainName(decl);
    if (decl->isImplicit() || llvm::isa<clang::TemplateDecl>(decl))
      return true;
    if (const auto twin = collector.request().cudaByMusa.find(name);
        twin != collector.request().cudaByMusa.end())
      musaNames_.emplace_back(decl, twin->second);
    if (isRenamed(name) && isOwn(*decl)) {
      collector.add(OwnUse, decl->getLocation(), name);
      addScope(*decl);
    }
    // A member function's body sees the members, wherever it stands.
    if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
        method != nullptr && method->isOutOfLine())
      for (const clang::Decl *member : method->getParent()->decls())
        if (const llvm::StringRef inner = plainName(llvm::dyn_cast<clang::NamedDecl>(member));
            isRenamed(inner) && !member->isImplicit())
          collector.addOver(OwnScope, {method->getLocation(), method->getEndLoc()}, inner);
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    return addUse(use->getDecl(), use->getLocation());
  }
  bool VisitMemberExpr(clang::MemberExpr *use) override {
    return addUse(use->getMemberDecl(), use->getMemberLoc());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc use) override {
    return addUse(use.getDecl(), use.getNameLoc());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) override {
    return addUse(use.getDecl(), use.getNameLoc());
  }

  /// At file scope, MUSA's header will declare the name too. Elsewhere it only hides a renamed use.
  void addClashes() {
    const clang::SourceManager &sources = collector.context().getSourceManager();
    for (const auto &[decl, twin] : musaNames_) {
      const clang::SourceRange scope = scopeOf(*decl);
      const auto isInScope = [&](clang::SourceLocation use) {
        return sources.isPointWithin(sources.getExpansionLoc(use),
                                     sources.getExpansionLoc(scope.getBegin()),
                                     sources.getExpansionLoc(scope.getEnd()));
      };
      if (isGlobal(*decl) ? toolkitDeclares(twin)
                          : scope.isValid() && llvm::any_of(toolkitUses_[twin], isInScope))
        collector.add(Clash, decl->getLocation(), decl->getName(), twin);
    }
  }

private:
  [[nodiscard]] bool isRenamed(llvm::StringRef name) const {
    return !collector.request().musaByCuda.lookup(name).empty();
  }

  [[nodiscard]] clang::FileID fileOf(const clang::Decl &decl) const {
    return collector.context()
        .getSourceManager()
        .getDecomposedExpansionLoc(decl.getLocation())
        .first;
  }

  void countGlobals(const clang::Decl &decl) {
    globalsByFile_[fileOf(decl)] +=
        isRenamed(plainName(llvm::dyn_cast<clang::NamedDecl>(&decl))) ? 1 : 0;
    if (const auto *inner = llvm::dyn_cast<clang::DeclContext>(&decl);
        inner != nullptr && inner->isTransparentContext())
      for (const clang::Decl *member : inner->decls())
        countGlobals(*member);
  }

  /// A loader's function pointers, and a file with this many of the toolkit's names, restate it.
  [[nodiscard]] bool restatesToolkit(const clang::NamedDecl &decl) const {
    constexpr unsigned many = 16;
    const auto *value = llvm::dyn_cast<clang::DeclaratorDecl>(&decl);
    return (value != nullptr && value->getType()->isFunctionPointerType() && isGlobal(decl)) ||
           globalsByFile_.lookup(fileOf(decl)) >= many;
  }

  static bool isGlobal(const clang::NamedDecl &decl) {
    return decl.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           !llvm::isa<clang::ParmVarDecl>(decl) && !decl.isTemplateParameter();
  }

  bool toolkitDeclares(llvm::StringRef name) {
    clang::ASTContext &context = collector.context();
    return llvm::any_of(context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)),
                        [&](const clang::NamedDecl *decl) {
                          return !collector.isUsers(*decl->getCanonicalDecl());
                        });
  }

  /// A prototype, typedef or forward declaration at file scope may restate the toolkit's, and an
  /// overload or a C function may stand in for it. They are renamed with it.
  bool isOwn(const clang::NamedDecl &decl) {
    if (!collector.isUsers(*decl.getCanonicalDecl()) || restatesToolkit(decl) ||
        llvm::isa<clang::UsingDecl, clang::NamespaceDecl, clang::NamespaceAliasDecl>(decl))
      return false;
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
        function != nullptr && function->isExternC())
      return false;
    if (const auto *alias = llvm::dyn_cast<clang::TypedefNameDecl>(&decl))
      return alias->getAnonDeclWithTypedefName() != nullptr ||
             (!isGlobal(decl) && decl.getDeclContext()->isRecord());
    if (!isGlobal(decl))
      return true;
    if (const auto *tag = llvm::dyn_cast<clang::TagDecl>(&decl))
      return tag->getDefinition() != nullptr;
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    return function == nullptr || (function->isDefined() && !toolkitDeclares(decl.getName()));
  }

  static clang::SourceRange scopeOf(const clang::NamedDecl &decl) {
    const auto *holder = llvm::cast<clang::Decl>(decl.getDeclContext()->getRedeclContext());
    if (decl.getDeclContext()->isFunctionOrMethod())
      return {decl.getLocation(), holder->getEndLoc()};
    return llvm::cast<clang::Decl>(decl.getLexicalDeclContext()->isTransparentContext()
                                       ? holder
                                       : llvm::cast<clang::Decl>(decl.getLexicalDeclContext()))
        ->getSourceRange();
  }

  void addScope(const clang::NamedDecl &decl) {
    if (isGlobal(decl)) {
      for (const clang::FileID file : files_)
        collector.addOver(OwnScope, file, decl.getName());
      return;
    }
    collector.addOver(OwnScope, scopeOf(decl), decl.getName());
    if (!decl.getDeclContext()->isFunctionOrMethod())
      collector.add(OwnMember, decl.getLocation(), decl.getName());
  }

  bool addUse(const clang::NamedDecl *decl, clang::SourceLocation where) {
    if (!isRenamed(plainName(decl)))
      return true;
    const bool isUsers = isOwn(*decl);
    collector.add(isUsers ? OwnUse : ToolkitUse, where, decl->getName());
    if (!isUsers)
      toolkitUses_[decl->getName()].push_back(where);
    return true;
  }

  std::vector<clang::FileID> files_;
  std::vector<std::pair<const clang::NamedDecl *, std::string>> musaNames_;
  llvm::DenseMap<clang::FileID, unsigned> globalsByFile_;
  llvm::StringMap<std::vector<clang::SourceLocation>> toolkitUses_;
};

} // namespace

void collectNames(Collector &collector) {
  NameVisitor visitor(collector);
  visitor.visitAll();
  visitor.addClashes();
}

} // namespace musaport::semantic
