#include "clang/preprocessing.h"

#include "clang/Lex/Lexer.h"

namespace musaport::semantic {

bool Preprocessing::dependsOnBuild(clang::SourceRange range) const {
  return std::any_of(openers_.lower_bound(range.getBegin()), openers_.upper_bound(range.getEnd()),
                     [&](const auto &branch) { return dependingOnBuild_.contains(branch.second); });
}

void Preprocessing::MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                                 clang::SourceRange, const clang::MacroArgs *) {
  noteTest(name);
  const clang::MacroInfo *macro = definition.getMacroInfo();
  if (macro != nullptr && isInTree_(macro->getDefinitionLoc()))
    expansions.emplace(preprocessor_.getSourceManager().getExpansionLoc(name.getLocation()),
                       Expansion{macro, name.getIdentifierInfo()->getName(), name.getLocation()});
}

void Preprocessing::SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) {
  if (isInTree_(range.getBegin()))
    skipped.push_back(range);
}

void Preprocessing::Ifndef(clang::SourceLocation place, const clang::Token &name,
                           const clang::MacroDefinition &definition) {
  Ifdef(place, name, definition);
  if (!definition)
    defaults_.insert(name.getIdentifierInfo());
}

void Preprocessing::noteTest(const clang::Token &name) {
  testsForDevice = testsForDevice || (name.getIdentifierInfo()->isStr("__MUSA_ARCH__") &&
                                      isInTree_(name.getLocation()));
}

void Preprocessing::noteBranch(clang::SourceLocation place, clang::SourceLocation opener,
                               clang::SourceRange condition) {
  if (!isInTree_(place))
    return;
  openers_[place] = opener;
  if (condition.isInvalid())
    return;
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(place);
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                     text.begin() + offset, text.end());
  clang::Token token;
  // The first token is the directive's own name.
  lexer.LexFromRawLexer(token);
  const bool testsValue = !token.getRawIdentifier().ends_with("def");
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
       lexer.LexFromRawLexer(token)) {
    if (token.isNot(clang::tok::raw_identifier))
      continue;
    // Reserved names are the compiler's to define.
    const clang::IdentifierInfo *name = preprocessor_.getIdentifierInfo(token.getRawIdentifier());
    if ((!name->hasMacroDefinition() || (testsValue && defaults_.contains(name))) &&
        !name->getName().starts_with("__") && !name->isStr("defined") &&
        !name->isKeyword(preprocessor_.getLangOpts()))
      dependingOnBuild_.insert(opener);
  }
}

} // namespace musaport::semantic
