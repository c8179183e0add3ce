#include "clang/fixes.h"
#include "clang/visitor.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PreprocessingRecord.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

namespace musaport::semantic {
namespace {

/// With several constructors, another instance or expansion might choose another one.
bool takesValuesInOneWay(clang::QualType type) {
  if (type.isNull() || type->isDependentType() || type->isUndeducedType())
    return false;
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isAggregate())
    return true;
  const auto takesNumbers = [](const clang::CXXConstructorDecl *constructor) {
    return constructor->getNumParams() > 0 &&
           constructor->getParamDecl(0)->getType().getNonReferenceType()->isScalarType();
  };
  return llvm::count_if(record->ctors(), takesNumbers) == 1 &&
         llvm::none_of(record->decls(), llvm::IsaPred<clang::FunctionTemplateDecl>);
}

class BraceFinder : public Visitor {
public:
  explicit BraceFinder(Collector &into) : Visitor(into) {
    ShouldVisitTemplateInstantiations = false;
  }

  bool TraverseDecl(clang::Decl *decl) override {
    const llvm::SaveAndRestore outer(isInTemplate_,
                                     isInTemplate_ || (decl != nullptr && decl->isTemplated()));
    return Visitor::TraverseDecl(decl);
  }
  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override {
    const llvm::SaveAndRestore outer(isInTemplate_, isInTemplate_ || lambda->isGenericLambda());
    return Visitor::TraverseLambdaExpr(lambda);
  }

  bool VisitTypedefNameDecl(clang::TypedefNameDecl *alias) override {
    if (alias->getDeclContext()->getRedeclContext()->isFileContext())
      aliased.push_back(alias->getUnderlyingType().getCanonicalType());
    return true;
  }
  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (variable->hasInit() && !variable->getType()->getContainedDeducedType())
      noteType(*variable->getInit(), variable->getType(), variable->getTypeSpecStartLoc());
    return true;
  }
  bool VisitCXXFunctionalCastExpr(clang::CXXFunctionalCastExpr *cast) override {
    return noteType(*cast->getSubExpr(), cast->getTypeAsWritten(), cast->getBeginLoc());
  }
  bool VisitCXXTemporaryObjectExpr(clang::CXXTemporaryObjectExpr *object) override {
    noteType(*object, object->getType(), object->getBeginLoc());
    return VisitCXXConstructExpr(object);
  }
  bool VisitCXXUnresolvedConstructExpr(clang::CXXUnresolvedConstructExpr *object) override {
    return !object->isListInitialization() ||
           noteType(*object->getArg(0), object->getTypeAsWritten(), object->getBeginLoc());
  }

  bool VisitInitListExpr(clang::InitListExpr *list) override { return add(*list); }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *object) override { return add(*object); }

  std::vector<NarrowingFixer::Braces> braces;
  std::vector<clang::QualType> aliased;

private:
  static clang::SourceRange bracesOf(const clang::Expr &value) {
    if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(value.IgnoreImplicit()))
      return {list->getLBraceLoc(), list->getRBraceLoc()};
    const auto *object = llvm::dyn_cast<clang::CXXConstructExpr>(value.IgnoreImplicit());
    return object != nullptr && object->isListInitialization() ? object->getParenOrBraceRange()
                                                               : clang::SourceRange();
  }

  bool noteType(const clang::Expr &value, clang::QualType type, clang::SourceLocation named) {
    if (takesValuesInOneWay(type))
      types_[bracesOf(value).getBegin()] = named;
    return true;
  }
  bool add(const clang::Expr &value) {
    if (const clang::SourceRange range = bracesOf(value); range.isValid())
      braces.push_back({range, value.getType(), isInTemplate_, types_.lookup(range.getBegin())});
    return true;
  }

  bool isInTemplate_ = false;
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> types_;
};

/// The token that stands for `token` in the text which holds `brace`: itself, a macro's name or
/// last parenthesis, or a parameter. Invalid if the token is not at the edge of that expansion.
clang::SourceLocation besideBrace(clang::SourceLocation token, clang::SourceLocation brace,
                                  bool isEnd, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  while (sources.getFileID(token) != sources.getFileID(brace)) {
    const auto length = static_cast<int>(clang::Lexer::MeasureTokenLength(
        sources.getSpellingLoc(token), sources, context.getLangOpts()));
    clang::SourceLocation outer;
    if (!token.isMacroID() ||
        !(isEnd ? sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length), &outer)
                : sources.isAtStartOfImmediateMacroExpansion(token, &outer)))
      return {};
    token = outer;
  }
  return token;
}

/// The text before the value, up to the parenthesis. Empty if there is none that is safe. A macro
/// or its parameter may stand for `a, b` elsewhere, which static_cast would take for `b`, while
/// `float(a, b)` does not compile. That form needs a type of one word.
std::string openCast(const std::string &type, bool mayHoldComma) {
  if (!mayHoldComma)
    return "static_cast<" + type + ">(";
  if (type == "unsigned int")
    return "unsigned(";
  return llvm::StringRef(type).contains(' ') ? "" : type + "(";
}

} // namespace

NarrowingFixer::NarrowingFixer(Collector &collector) : collector_(collector) {
  BraceFinder finder(collector);
  finder.visitAll();
  braces_ = std::move(finder.braces);
  aliased_ = std::move(finder.aliased);
}

/// The innermost, since the finder meets outer ones first.
const NarrowingFixer::Braces *NarrowingFixer::bracesAround(clang::SourceLocation value) const {
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  for (const Braces &braces : llvm::reverse(braces_))
    if (sources.isPointWithin(value, braces.range.getBegin(), braces.range.getEnd()))
      return &braces;
  return nullptr;
}

/// Whether a skipped branch lies in the class or in that of a member, or defines one of them anew.
bool NarrowingFixer::hasOtherMembersInAnotherBuild(clang::QualType type) const {
  const clang::CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !collector_.isUsers(*record))
    return false;
  const clang::ASTContext &context = collector_.context();
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::SourceRange body = sources.getExpansionRange(record->getSourceRange()).getAsRange();
  const llvm::Regex definition("(struct|class|union)[^;{]*[[:space:]]" + record->getName().str() +
                               "[[:space:]]*[:{]");
  const auto changesIt = [&](clang::SourceRange skipped) {
    return collector_.isInTree(skipped.getBegin()) &&
           (sources.isPointWithin(skipped.getBegin(), body.getBegin(), body.getEnd()) ||
            definition.match(clang::Lexer::getSourceText(
                clang::CharSourceRange::getCharRange(skipped), sources, context.getLangOpts())));
  };
  return llvm::any_of(collector_.preprocessor().getPreprocessingRecord()->getSkippedRanges(),
                      changesIt) ||
         llvm::any_of(record->fields(), [&](const clang::FieldDecl *field) {
           return hasOtherMembersInAnotherBuild(field->getType());
         });
}

bool NarrowingFixer::hasMacroFor(llvm::StringRef type) const {
  const clang::Preprocessor &preprocessor = collector_.preprocessor();
  const clang::SourceManager &sources = preprocessor.getSourceManager();
  return llvm::any_of(preprocessor.macros(), [&](const auto &entry) {
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(entry.first);
    if (macro == nullptr || !macro->isObjectLike() || macro->tokens_empty() ||
        !(collector_.isInTree(macro->getDefinitionLoc()) ||
          sources.isWrittenInCommandLineFile(macro->getDefinitionLoc())))
      return false;
    const llvm::SmallVector<llvm::StringRef> words(llvm::split(type, ' '));
    return llvm::all_of(macro->tokens(), [&](const clang::Token &token) {
      return token.getIdentifierInfo() != nullptr &&
             llvm::is_contained(words, token.getIdentifierInfo()->getName());
    });
  });
}

/// Another build of the tree may have `typedef double real` for this one's float, so the cast names
/// the typedef. Empty where one may have been used that the type no longer shows.
std::string NarrowingFixer::spell(clang::QualType type) const {
  clang::PrintingPolicy policy = collector_.context().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  bool isTemplateArgument = false;
  for (type = type.getUnqualifiedType(); !type.isCanonical();) {
    isTemplateArgument |= llvm::isa<clang::SubstTemplateTypeParmType>(type.getTypePtr());
    if (const auto *alias = llvm::dyn_cast<clang::TypedefType>(type.getTypePtr())) {
      const clang::TypedefNameDecl &decl = *alias->getDecl();
      const Request &request = collector_.request();
      const bool isPortable = !decl.getName().starts_with("_") &&
                              !request.musaByCuda.contains(decl.getName()) &&
                              !request.cudaByMusa.contains(decl.getName());
      if (isPortable && decl.getDeclContext()->getRedeclContext()->isFileContext()) {
        std::string name;
        llvm::raw_string_ostream out(name);
        decl.printQualifiedName(out, policy);
        return name;
      }
    }
    const clang::QualType inner =
        type.getSingleStepDesugaredType(collector_.context()).getUnqualifiedType();
    type = inner == type ? type.getCanonicalType() : inner;
  }
  const std::string name = type.getAsString(policy);
  return !type->isBuiltinType() || hasMacroFor(name) ||
                 (isTemplateArgument && llvm::is_contained(aliased_, type))
             ? ""
             : name;
}

Fix NarrowingFixer::fix(const Complaint &complaint) const {
  const clang::ASTContext &context = collector_.context();
  const clang::SourceManager &sources = context.getSourceManager();
  if (complaint.diagnostic.getRanges().empty() || complaint.target.isNull())
    return {};
  const clang::CharSourceRange value = complaint.diagnostic.getRanges().front();
  const Braces *braces = bracesAround(value.getBegin());
  const std::string type = spell(complaint.target);
  if (braces == nullptr || type.empty())
    return {};
  if (hasOtherMembersInAnotherBuild(braces->type))
    return {};
  const clang::SourceLocation brace = braces->range.getBegin();
  if (braces->isInTemplate && braces->fixedType.isInvalid())
    return {};
  if (collector_.isInMacroBody(brace) &&
      (braces->fixedType.isInvalid() ||
       sources.getFileID(braces->fixedType) != sources.getFileID(brace)))
    return {};
  const clang::SourceLocation first = besideBrace(value.getBegin(), brace, false, context);
  const clang::SourceLocation last = besideBrace(value.getEnd(), brace, true, context);
  if (first.isInvalid() || last.isInvalid())
    return {};
  // __VA_ARGS__ and `values...` stand for several values, which may initialise different types.
  const llvm::StringRef written =
      clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(
                                      sources.getSpellingLoc(first), sources.getSpellingLoc(last)),
                                  sources, context.getLangOpts());
  const auto next =
      clang::Lexer::findNextToken(sources.getSpellingLoc(last), sources, context.getLangOpts());
  const std::string cast = openCast(type, first != value.getBegin() || last != value.getEnd());
  if (cast.empty() || written.empty() || written.contains("__VA_") ||
      (next && next->is(clang::tok::ellipsis)))
    return {};
  return {collector_.insertion(first, cast),
          collector_.insertion(clang::Lexer::getLocForEndOfToken(sources.getSpellingLoc(last), 0,
                                                                 sources, context.getLangOpts()),
                               ")")};
}

} // namespace musaport::semantic
