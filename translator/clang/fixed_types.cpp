#include "clang/fixed_types.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PPConditionalDirectiveRecord.h"
#include "clang/Lex/Preprocessor.h"

namespace musaport::semantic {

bool FixedTypes::isNameable(const clang::TypedefNameDecl &decl, const Request &request) {
  return !decl.getName().starts_with("_") && !request.musaByCuda.contains(decl.getName()) &&
         !request.cudaByMusa.contains(decl.getName()) &&
         decl.getDeclContext()->getRedeclContext()->isFileContext();
}

bool FixedTypes::hasTypedefFor(clang::QualType type) const {
  return llvm::is_contained(named_, type.getCanonicalType().getUnqualifiedType());
}

std::vector<clang::SourceLocation> FixedTypes::branchesAround(clang::SourceLocation place) const {
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  const auto branchOf = [&](clang::SourceLocation location) {
    return collector_.conditionals().findConditionalDirectiveRegionLoc(location);
  };
  std::vector<clang::SourceLocation> branches;
  for (clang::SourceLocation branch = branchOf(sources.getExpansionLoc(place)); branch.isValid();
       branch = branchOf(branch)) {
    const clang::FileID file = sources.getFileID(branch);
    const auto entry = sources.getFileEntryRefForID(file);
    const clang::HeaderFileInfo *info =
        entry ? collector_.preprocessor().getHeaderSearchInfo().getExistingFileInfo(*entry)
              : nullptr;
    const bool isIncludeGuard = info != nullptr && info->LazyControllingMacro.isValid() &&
                                sources.getFileID(branchOf(branch)) != file;
    if (!isIncludeGuard)
      branches.push_back(branch);
  }
  return branches;
}

/// A token from a macro's body has a file of its own in Clang, and so has one from an argument.
bool FixedTypes::isWrittenBeside(clang::SourceLocation token, clang::SourceLocation anchor) const {
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  return sources.getFileID(token) == sources.getFileID(anchor) &&
         branchesAround(token) == branchesAround(anchor);
}

bool FixedTypes::isSureToBeSeen(const clang::Decl &decl) {
  if (!collector_.isUsers(decl))
    return true;
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  const clang::FileID home = sources.getFileID(sources.getExpansionLoc(decl.getLocation()));
  const clang::FileID reader = sources.getFileID(sources.getSpellingLoc(text_));
  // What a header takes from elsewhere may be declared otherwise by its next includer.
  bool isOwnToReader = reader == sources.getMainFileID();
  for (clang::FileID file = home; file.isValid() && !isOwnToReader;
       file = sources.getFileID(sources.getIncludeLoc(file)))
    isOwnToReader = file == reader;
  const std::vector<clang::SourceLocation> around = branchesAround(text_);
  return isOwnToReader && decl.getLocation().isFileID() &&
         llvm::all_of(branchesAround(decl.getLocation()), [&](clang::SourceLocation branch) {
           return llvm::is_contained(around, branch);
         });
}

bool FixedTypes::isFixedTypedef(const clang::TypedefNameDecl &decl, clang::TypeLoc use) {
  const clang::QualType type = decl.getUnderlyingType().getCanonicalType().getUnqualifiedType();
  if (type->isArithmeticType() && isNameable(decl, collector_.request()) &&
      collector_.isUsers(decl)) {
    named_.push_back(type);
    // The cast names its namespace, which must then be the one that the text always means.
    const clang::SourceManager &sources = collector_.context().getSourceManager();
    for (const clang::DeclContext *scope = decl.getLexicalDeclContext(); scope != nullptr;
         scope = scope->getLexicalParent())
      if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
          space != nullptr && (!isSureToBeSeen(decl) || sources.getFileID(space->getLocation()) !=
                                                            sources.getFileID(decl.getLocation())))
        return false;
    return true;
  }
  // A class's member depends on how the class is named.
  if (decl.getDeclContext()->isRecord() && use.getBeginLoc() != use.getEndLoc())
    return false;
  return !collector_.isUsers(decl) ||
         (isSureToBeSeen(decl) && decl.getTypeSourceInfo() != nullptr &&
          isFixed(decl.getTypeSourceInfo()->getTypeLoc(), decl.getLocation()));
}

bool FixedTypes::isFixedRecord(const clang::CXXRecordDecl &record) {
  if (!collector_.isUsers(record) || !seenRecords_.insert(&record).second)
    return true;
  const clang::CXXRecordDecl *definition = record.getDefinition();
  if (definition == nullptr || !isSureToBeSeen(*definition))
    return false;
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  const clang::SourceRange body = definition->getSourceRange();
  const clang::SourceLocation anchor = definition->getLocation();
  const auto isFixedDeclarator = [&](const clang::DeclaratorDecl *decl) {
    return decl->getTypeSourceInfo() != nullptr &&
           isFixed(decl->getTypeSourceInfo()->getTypeLoc(), anchor);
  };
  return llvm::none_of(collector_.preprocessing().skipped,
                       [&](clang::SourceRange skipped) {
                         return sources.isPointWithin(skipped.getBegin(), body.getBegin(),
                                                      body.getEnd());
                       }) &&
         llvm::all_of(definition->fields(), isFixedDeclarator) &&
         llvm::all_of(definition->bases(),
                      [&](const clang::CXXBaseSpecifier &base) {
                        return isFixed(base.getTypeSourceInfo()->getTypeLoc(), anchor);
                      }) &&
         llvm::all_of(definition->ctors(), [&](const clang::CXXConstructorDecl *constructor) {
           return constructor->isImplicit() || constructor->isCopyOrMoveConstructor() ||
                  llvm::all_of(constructor->parameters(), isFixedDeclarator);
         });
}

bool FixedTypes::isFixedInstance(clang::TemplateSpecializationTypeLoc type,
                                 clang::SourceLocation anchor) {
  const clang::TemplateDecl *pattern = type.getTypePtr()->getTemplateName().getAsTemplateDecl();
  const clang::CXXRecordDecl *record = type.getType()->getAsCXXRecordDecl();
  if (pattern == nullptr || record == nullptr || type.getTypePtr()->isTypeAlias())
    return false;
  // The library's templates take a value only for a size. The tree's may choose a type by one, or
  // by a default argument.
  const bool isUsers = collector_.isUsers(*pattern);
  if (isUsers && type.getNumArgs() != pattern->getTemplateParameters()->size())
    return false;
  for (unsigned i = 0; i < type.getNumArgs(); ++i) {
    const clang::TemplateArgumentLoc argument = type.getArgLoc(i);
    const clang::TemplateArgument::ArgKind kind = argument.getArgument().getKind();
    const bool isLiteral =
        kind == clang::TemplateArgument::Expression &&
        llvm::isa<clang::IntegerLiteral>(argument.getSourceExpression()->IgnoreImplicit()) &&
        isWrittenBeside(argument.getLocation(), anchor);
    if (kind == clang::TemplateArgument::Type
            ? !isFixed(argument.getTypeSourceInfo()->getTypeLoc(), anchor)
            : isUsers && !isLiteral)
      return false;
  }
  return isFixedRecord(*record);
}

bool FixedTypes::isFixed(clang::TypeLoc type, clang::SourceLocation anchor) {
  type = type.getUnqualifiedLoc();
  // No number narrows to a pointer, and a template's arguments are judged where they are written.
  if (type.getAs<clang::PointerTypeLoc>() || type.getAs<clang::SubstTemplateTypeParmTypeLoc>())
    return true;
  if (type.getAs<clang::ArrayTypeLoc>() || type.getAs<clang::ReferenceTypeLoc>() ||
      type.getAs<clang::ParenTypeLoc>())
    return isFixed(type.getNextTypeLoc(), anchor);
  if (!isWrittenBeside(type.getBeginLoc(), anchor) || !isWrittenBeside(type.getEndLoc(), anchor))
    return false;
  if (const auto alias = type.getAs<clang::TypedefTypeLoc>())
    return isFixedTypedef(*alias.getDecl(), type);
  if (const auto instance = type.getAs<clang::TemplateSpecializationTypeLoc>())
    return isFixedInstance(instance, anchor);
  // A using-declaration, as the library's of `size_t`.
  if (const auto brought = type.getAs<clang::UsingTypeLoc>())
    return !collector_.isUsers(*brought.getDecl()) ||
           (isSureToBeSeen(*brought.getDecl()) &&
            !collector_.isUsers(*brought.getDecl()->getTargetDecl()));
  if (type.getAs<clang::RecordTypeLoc>())
    return isFixedRecord(*type.getType()->getAsCXXRecordDecl());
  return type.getAs<clang::BuiltinTypeLoc>() || type.getAs<clang::EnumTypeLoc>();
}

} // namespace musaport::semantic
