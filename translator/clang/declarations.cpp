// Lists what a toolkit's headers declare at file scope, for `musaport sdk`.

#include "clang/collector.h"

#include "base/characters.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace musaport::semantic {
namespace {

using Kind = SemanticFact::Kind;

/// What two toolkits can be compared by. Their structs and enums have different names.
std::string shapeOf(clang::QualType type, const clang::PrintingPolicy &policy) {
  type = type.getNonReferenceType().getCanonicalType();
  if (type->isFunctionPointerType())
    return "callback";
  if (type->isPointerType())
    return shapeOf(type->getPointeeType(), policy) +
           (type->getPointeeType().isConstQualified() ? " const*" : "*");
  if (type->isEnumeralType())
    return "enum";
  return type->isBuiltinType() ? type.getUnqualifiedType().getAsString(policy) : "struct";
}

class DeclarationLister {
public:
  explicit DeclarationLister(Collector &collector)
      : collector_(collector), context_(collector.context()),
        preprocessor_(collector.preprocessor()) {}

  void run() {
    listMembers(*context_.getTranslationUnitDecl());
    for (const auto &[identifier, state] : preprocessor_.macros())
      if (const clang::MacroInfo *macro = preprocessor_.getMacroInfo(identifier))
        listMacro(identifier->getName(), *macro);
    listWordsNearErrors();
  }

private:
  void add(Kind kind, clang::SourceLocation place, llvm::StringRef name, std::string detail = {},
           std::uint64_t number = 0) {
    collector_.add(kind, context_.getSourceManager().getExpansionLoc(place), name,
                   std::move(detail), number);
  }

  void listMembers(const clang::DeclContext &scope) {
    for (const clang::Decl *decl : scope.decls()) {
      const auto *enumeration = llvm::dyn_cast<clang::EnumDecl>(decl);
      if (llvm::isa<clang::LinkageSpecDecl>(decl) ||
          (enumeration != nullptr && !enumeration->isScoped()))
        listMembers(*llvm::cast<clang::DeclContext>(decl));
      const auto *named = llvm::dyn_cast<clang::NamedDecl>(decl);
      if (!plainName(named).empty() && !decl->isImplicit() && !decl->isOutOfLine())
        list(*named, named->getName(), named->getLocation());
    }
  }

  void list(const clang::NamedDecl &decl, llvm::StringRef name, clang::SourceLocation place) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&decl);
    if (decl.isUnavailable())
      return;
    if (decl.isInvalidDecl())
      add(Kind::MaybeDeclared, place, name);
    else if (function != nullptr)
      add(Kind::DeclaredFunction, place, name, describe(*function), function->isExternC() ? 1 : 0);
    else if (enumerator != nullptr)
      add(Kind::DeclaredValue, place, name, llvm::toString(enumerator->getInitVal(), 10));
    else
      add(Kind::Declared, place, name);
  }

  [[nodiscard]] std::string describe(const clang::FunctionDecl &function) const {
    const clang::PrintingPolicy policy = context_.getPrintingPolicy();
    std::vector<std::string> written;
    std::vector<std::string> shapes{shapeOf(function.getReturnType(), policy)};
    for (const clang::ParmVarDecl *parameter : function.parameters()) {
      written.push_back(parameter->getType().getAsString(policy));
      shapes.push_back(shapeOf(parameter->getType(), policy));
    }
    return function.getReturnType().getAsString(policy) + " (" + llvm::join(written, ", ") + ")\t" +
           llvm::join(shapes, ",");
  }

  /// Follows `#define muMemAlloc muMemAlloc_v2`, also through a wrapper such as `PTDS(name)`.
  void listMacro(llvm::StringRef name, const clang::MacroInfo &first) {
    const clang::SourceLocation place = first.getDefinitionLoc();
    llvm::SmallPtrSet<const clang::MacroInfo *, 4> seen;
    const clang::IdentifierInfo *target = nullptr;
    for (const clang::MacroInfo *macro = &first; macro != nullptr && seen.insert(macro).second;
         macro = preprocessor_.getMacroInfo(target)) {
      const llvm::ArrayRef<clang::Token> body = macro->tokens();
      const bool isWrapped = body.size() == 4 && body[1].is(clang::tok::l_paren) &&
                             body[0].is(clang::tok::identifier) &&
                             preprocessor_.getMacroInfo(body[0].getIdentifierInfo()) != nullptr;
      if (macro->isFunctionLike() || (body.size() != 1 && !isWrapped) ||
          body[isWrapped ? 2 : 0].isNot(clang::tok::identifier)) {
        listPlainMacro(name, *macro, place);
        return;
      }
      target = body[isWrapped ? 2 : 0].getIdentifierInfo();
    }
    for (const clang::NamedDecl *decl : context_.getTranslationUnitDecl()->lookup(target))
      list(*decl, name, place);
  }

  void listPlainMacro(llvm::StringRef name, const clang::MacroInfo &macro,
                      clang::SourceLocation place) {
    std::string text;
    for (const clang::Token &token : macro.tokens())
      if (!token.isOneOf(clang::tok::l_paren, clang::tok::r_paren))
        text += preprocessor_.getSpelling(token);
    // A macro that only raises an error stands for a name that is not there.
    if (llvm::StringRef(text).contains("GCCerror"))
      return;
    if (std::int64_t value = 0; !llvm::StringRef(text).rtrim("uUlL").getAsInteger(0, value))
      add(Kind::DeclaredValue, place, name, std::to_string(value));
    else
      add(Kind::Declared, place, name);
  }

  /// Clang skips the rest of a declaration that it cannot read, as with one of mcc's own keywords.
  void listWordsNearErrors() {
    const clang::SourceManager &sources = context_.getSourceManager();
    llvm::StringSet<> undeclared;
    for (const Complaint &complaint : collector_.complaints())
      if (complaint.isAboutMissingName())
        undeclared.insert(complaint.diagnostic.getMessage().split('\'').second.split('\'').first);
    for (const Complaint &complaint : collector_.complaints()) {
      const clang::SourceLocation place = complaint.diagnostic.getLocation();
      if (!collector_.isInTree(place))
        continue;
      const auto [file, offset] = sources.getDecomposedExpansionLoc(place);
      llvm::StringRef rest = sources.getBufferData(file).substr(offset).take_until(
          [](char c) { return c == '\n' || c == '/' || c == '(' || c == '"'; });
      while (!(rest = rest.drop_until(isNamePart)).empty()) {
        const llvm::StringRef word = rest.take_while(isNamePart);
        rest = rest.drop_front(word.size());
        if (!undeclared.contains(word))
          add(Kind::MaybeDeclared, place, word);
      }
    }
  }

  Collector &collector_;
  clang::ASTContext &context_;
  const clang::Preprocessor &preprocessor_;
};

} // namespace

void collectDeclarations(Collector &collector) {
  DeclarationLister(collector).run();
}

} // namespace musaport::semantic
