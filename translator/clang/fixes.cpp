#include "clang/fixes.h"
#include "clang/visitor.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace musaport::semantic {
namespace {

std::optional<clang::Token> tokenAfter(clang::SourceLocation token, Collector &collector) {
  const clang::SourceManager &sources = collector.context().getSourceManager();
  return clang::Lexer::findNextToken(sources.getSpellingLoc(token), sources,
                                     collector.context().getLangOpts());
}

/// In `#define TYPE(T) T::type`, the keyword belongs before the parameter, and not before each
/// argument. That is where the name is written together with the `::` or `<` after it.
clang::SourceLocation whereNameIsWhole(clang::SourceLocation name, Collector &collector) {
  const clang::SourceManager &sources = collector.context().getSourceManager();
  for (;;) {
    const auto next = tokenAfter(name, collector);
    if (next && next->isOneOf(clang::tok::coloncolon, clang::tok::less))
      return name;
    if (!name.isMacroID())
      return {};
    name = sources.getImmediateExpansionRange(name).getBegin();
  }
}

/// Where an instance has shown that a member is a template, Clang points to its qualifier.
clang::SourceLocation findMemberName(const clang::StoredDiagnostic &diagnostic,
                                     Collector &collector) {
  constexpr int longestQualifier = 64;
  const llvm::StringRef name = diagnostic.getMessage().drop_back().rsplit('\'').second;
  const clang::SourceManager &sources = collector.context().getSourceManager();
  const auto isName = [&](clang::SourceLocation token) {
    llvm::SmallString<32> buffer;
    return clang::Lexer::getSpelling(sources.getSpellingLoc(token), buffer, sources,
                                     collector.context().getLangOpts()) == name;
  };
  clang::SourceLocation place = diagnostic.getLocation();
  if (isName(place))
    return place;
  if (place.isMacroID())
    place = whereNameIsWhole(place, collector);
  for (int i = 0; i < longestQualifier && place.isValid(); ++i) {
    const auto next = tokenAfter(place, collector);
    if (!next || next->is(clang::tok::semi))
      break;
    if (next->is(clang::tok::less) && isName(place))
      return place;
    place = next->getLocation();
  }
  return {};
}

Fix insertKeyword(clang::SourceLocation name, const char *keyword, Collector &collector) {
  const clang::SourceLocation place = name.isMacroID() ? whereNameIsWhole(name, collector) : name;
  return place.isValid() ? Fix{collector.insertion(place, keyword)} : Fix{};
}

/// Finds `decltype(binding)`, which gives the binding's own type, but a capture's reference.
class DecltypeFinder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit DecltypeFinder(const clang::ValueDecl &binding) : binding_(binding) {}

  bool VisitDecltypeTypeLoc(clang::DecltypeTypeLoc type) override {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(type.getUnderlyingExpr());
    return name == nullptr || name->getDecl() != &binding_;
  }

private:
  const clang::ValueDecl &binding_;
};

} // namespace

Fix fixByHint(const Complaint &complaint, Collector &collector) {
  const clang::StoredDiagnostic &diagnostic = complaint.diagnostic;
  if (complaint.isAboutUncalledFunction()) {
    // A member has an object or a qualifier before its name, and a template a '<' after it.
    const bool isMember = !diagnostic.getRanges().empty() && diagnostic.getRanges()[0].getBegin() !=
                                                                 diagnostic.getRanges()[0].getEnd();
    return isMember ? insertKeyword(whereNameIsWhole(diagnostic.getRanges()[0].getEnd(), collector),
                                    "template ", collector)
                    : Fix{};
  }
  if (diagnostic.getID() == clang::diag::err_template_kw_missing)
    return insertKeyword(findMemberName(diagnostic, collector), "template ", collector);
  if (complaint.kind == &mcc::typenameKeyword && diagnostic.getFixIts().empty())
    return insertKeyword(diagnostic.getLocation(), "typename ", collector);
  if (diagnostic.getFixIts().size() != 1)
    return {};
  const clang::FixItHint &hint = diagnostic.getFixIts().front();
  const clang::SourceLocation begin = hint.RemoveRange.getBegin();
  if (complaint.kind == &mcc::templateKeyword)
    return insertKeyword(begin, "template ", collector);
  if (complaint.kind == &mcc::typenameKeyword)
    return insertKeyword(begin, "typename ", collector);
  // Another expansion of the macro may stand outside a class.
  if (complaint.kind == &mcc::dependentBase && !collector.isInMacroBody(begin))
    return {collector.insertion(begin, hint.CodeToInsert)};
  if (complaint.kind == &mcc::literalSuffix || complaint.kind == &mcc::registerKeyword)
    return {{collector.context().getSourceManager(), hint.RemoveRange, hint.CodeToInsert,
             collector.context().getLangOpts()}};
  return {};
}

Fix fixCapture(const clang::LambdaExpr &lambda, const clang::LambdaCapture &capture,
               Collector &collector) {
  const clang::ValueDecl &binding = *capture.getCapturedVar();
  const bool isByReference = capture.getCaptureKind() == clang::LCK_ByRef;
  const auto *host = lambda.getCallOperator()->getAttr<clang::CUDAHostAttr>();
  // An initialiser would make a pointer of an array, and nvcc allows a __host__ __device__ lambda
  // none. A macro's lambda has other names to capture in its other expansions.
  if ((!isByReference && binding.getType()->isArrayType()) ||
      (host != nullptr && !host->isImplicit()) ||
      collector.isInMacroBody(lambda.getIntroducerRange().getEnd()) ||
      (capture.isExplicit() && collector.isInMacroBody(capture.getLocation())))
    return {};
  // The traversal stops at a match.
  if (!DecltypeFinder(binding).TraverseStmt(lambda.getBody()))
    return {};
  const std::string name = binding.getName().str();
  // A copy that has an initialiser is not const, which shows in a mutable lambda. There the copy
  // gets another name, and a reference to it this one. A template's instances may differ in that.
  if (!isByReference && lambda.isMutable()) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(binding.getDeclContext());
    const clang::SourceLocation body = lambda.getCompoundStmtBody()->getLBracLoc();
    if (function == nullptr || function->isTemplated() || function->isTemplateInstantiation() ||
        (binding.getType().isConstQualified() && body.isMacroID()))
      return {};
    const std::string copy = "musaport_" + name;
    if (binding.getType().isConstQualified())
      return {capture.isExplicit() ? collector.insertion(capture.getLocation(), copy + " = ")
                                   : collector.insertion(lambda.getIntroducerRange().getEnd(),
                                                         ", " + copy + " = " + name),
              collector.insertion(body.getLocWithOffset(1),
                                  " const auto &" + name + " = " + copy + ";")};
  }
  if (capture.isExplicit())
    return {collector.insertion(capture.getLocation(), name + " = ")};
  return {collector.insertion(lambda.getIntroducerRange().getEnd(),
                              (isByReference ? ", &" : ", ") + name + " = " + name)};
}

} // namespace musaport::semantic
