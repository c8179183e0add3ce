// Finds the tree's own entities that bear one of MUSA's names. Whether the port has given them that
// name, or they clash with a name that it gives, is for musaport to tell.

#include "clang/visitor.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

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
    if (isRenamed(name) && isOwn(*decl)) {
      collector.add(OwnDeclaration, decl->getLocation(), name,
                    collector.request().cudaByMusa.lookup(name), numberOf(*decl));
      addScope(*decl);
    }
    // A declaration that meets the toolkit's may be an error, and so count as no entity at all.
    if (isRenamed(name) && isGlobal(*decl) && toolkitDeclares(name))
      collector.add(Clash, decl->getLocation(), name, collector.request().cudaByMusa.lookup(name));
    // A member function's body sees the members, wherever it stands.
    if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
        method != nullptr && method->isOutOfLine())
      for (const clang::Decl *member : method->getParent()->decls())
        if (const llvm::StringRef inner = plainName(llvm::dyn_cast<clang::NamedDecl>(member));
            isRenamed(inner) && !member->isImplicit())
          collector.addOver(OwnScope, {method->getLocation(), method->getEndLoc()}, inner,
                            numberOf(*member));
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

  /// `#define musaFree cudaFree` is an alias, which the port keeps working.
  void addMacroClashes() {
    const clang::Preprocessor &preprocessor = collector.preprocessor();
    for (const auto &[name, state] : preprocessor.macros(/*IncludeExternalMacros=*/false)) {
      const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
      const std::string twin = collector.request().cudaByMusa.lookup(name->getName());
      if (macro != nullptr && !twin.empty() && toolkitDeclares(name->getName()) &&
          llvm::none_of(macro->tokens(), [&](const clang::Token &token) {
            return llvm::is_contained<std::string>({twin, name->getName().str()},
                                                   preprocessor.getSpelling(token));
          }))
        collector.add(Clash, macro->getDefinitionLoc(), name->getName(), twin);
    }
  }

private:
  [[nodiscard]] bool isRenamed(llvm::StringRef name) const {
    return collector.request().cudaByMusa.contains(name);
  }

  /// The instances of a template are one entity.
  static std::uint64_t numberOf(const clang::Decl &decl) {
    const clang::SourceLocation place = decl.getCanonicalDecl()->getLocation();
    const clang::SourceManager &sources = decl.getASTContext().getSourceManager();
    return llvm::xxh3_64bits(sources.getSpellingLoc(place).printToString(sources));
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

  /// After an unknown macro or type, Clang takes a call such as `UNKNOWN musaFree(p);` for a
  /// declaration.
  bool mayBeMisread(const clang::NamedDecl &decl) {
    return llvm::isa<clang::VarDecl, clang::FunctionDecl>(decl) && !decl.isCXXClassMember() &&
           (decl.isInvalidDecl() ||
            collector.hasErrorsIn({decl.getBeginLoc(), decl.getLocation()}));
  }

  /// A prototype, typedef or forward declaration at file scope may restate the toolkit's, and an
  /// overload or a C function may stand in for it. They are renamed with it.
  bool isOwn(const clang::NamedDecl &decl) {
    if (!collector.isUsers(*decl.getCanonicalDecl()) || restatesToolkit(decl) ||
        mayBeMisread(decl) ||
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
      return tag->getDefinition() != nullptr && collector.isUsers(*tag->getDefinition());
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
        collector.addOver(OwnScope, file, decl.getName(), numberOf(decl));
      return;
    }
    collector.addOver(OwnScope, scopeOf(decl), decl.getName(), numberOf(decl));
    if (!decl.getDeclContext()->isFunctionOrMethod())
      collector.add(OwnMember, decl.getLocation(), decl.getName(), {}, numberOf(decl));
  }

  bool addUse(const clang::NamedDecl *decl, clang::SourceLocation where) {
    if (!isRenamed(plainName(decl)))
      return true;
    if (isOwn(*decl))
      collector.add(OwnUse, where, decl->getName(), {}, numberOf(*decl));
    else
      collector.add(ToolkitUse, where, decl->getName());
    collector.usesOutlines = collector.usesOutlines || collector.context()
                                                           .getSourceManager()
                                                           .getFilename(decl->getLocation())
                                                           .contains("/musaport_cpu/lacking_");
    return true;
  }

  std::vector<clang::FileID> files_;
  llvm::DenseMap<clang::FileID, unsigned> globalsByFile_;
};

} // namespace

void collectNames(Collector &collector) {
  NameVisitor visitor(collector);
  visitor.visitAll();
  visitor.addMacroClashes();
}

} // namespace musaport::semantic
