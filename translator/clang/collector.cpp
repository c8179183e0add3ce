#include "clang/collector.h"

#include "base/tree.h"

#include "clang/Basic/SourceManager.h"

#include <filesystem>

namespace musaport::semantic {

const std::string &Collector::pathOf(clang::FileID file) {
  const auto [found, isNew] = paths_.try_emplace(file);
  if (const auto entry =
          isNew ? context_.getSourceManager().getFileEntryRefForID(file) : std::nullopt) {
    std::error_code missing;
    if (std::string path = std::filesystem::canonical(entry->getName().str(), missing);
        path.starts_with(request_.root))
      found->second = std::move(path);
  }
  return found->second;
}

bool Collector::isInTree(clang::SourceLocation location) {
  return location.isValid() &&
         !pathOf(context_.getSourceManager().getDecomposedExpansionLoc(location).first).empty();
}

bool Collector::isOwnCode(clang::SourceLocation location) {
  return isInTree(location) &&
         !llvm::StringRef(
              pathOf(context_.getSourceManager().getDecomposedExpansionLoc(location).first))
              .contains(("/" + supportFolderName + "/").str());
}

bool Collector::isInMacroBody(clang::SourceLocation token) const {
  const clang::SourceManager &sources = context_.getSourceManager();
  while (sources.isMacroArgExpansion(token))
    token = sources.getImmediateSpellingLoc(token);
  return token.isMacroID();
}

std::vector<clang::Decl *> Collector::usersDeclarations() {
  std::vector<clang::Decl *> found;
  for (clang::Decl *decl : context_.getTranslationUnitDecl()->decls())
    if (isUsers(*decl))
      found.push_back(decl);
  return found;
}

std::vector<clang::FileID> Collector::usersFiles() {
  const clang::SourceManager &sources = context_.getSourceManager();
  std::vector<clang::FileID> files;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile())
      continue;
    if (const clang::FileID file =
            sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset()));
        !pathOf(file).empty())
      files.push_back(file);
  }
  return files;
}

void Collector::add(clang::FileID file, SemanticFact fact) {
  fact.file = pathOf(file);
  if (!fact.file.empty())
    lines_.insert(formatFact(fact));
}

void Collector::add(SemanticFact::Kind kind, clang::SourceLocation token, llvm::StringRef name,
                    std::string detail, std::uint64_t number) {
  if (token.isInvalid())
    return;
  const auto [file, offset] = context_.getSourceManager().getDecomposedSpellingLoc(token);
  add(file, {kind, {}, {offset, offset}, name.str(), std::move(detail), number});
}

void Collector::addOver(SemanticFact::Kind kind, clang::SourceRange range, llvm::StringRef name) {
  if (range.isInvalid())
    return;
  const auto [file, begin] =
      context_.getSourceManager().getDecomposedExpansionLoc(range.getBegin());
  const auto [lastFile, last] =
      context_.getSourceManager().getDecomposedExpansionLoc(range.getEnd());
  if (file == lastFile)
    add(file, {kind, {}, {begin, last + 1}, name.str()});
}

void Collector::addOver(SemanticFact::Kind kind, clang::FileID file, llvm::StringRef name) {
  add(file, {kind, {}, {0, context_.getSourceManager().getFileIDSize(file)}, name.str()});
}

clang::tooling::Replacement Collector::insertion(clang::SourceLocation token,
                                                 llvm::StringRef text) const {
  const clang::SourceManager &sources = context_.getSourceManager();
  return {sources, sources.getSpellingLoc(token), 0, text};
}

void Collector::addMccError(const MccErrorKind &kind, clang::SourceLocation place,
                            std::string message, const Fix &fix) {
  if (place.isInvalid())
    return;
  SemanticFact fact{SemanticFact::Kind::MccError, {}, {}, kind.name.str(), std::move(message)};
  // Replacements refuses a second file, and changes that overlap.
  clang::tooling::Replacements replacements;
  const bool isWhole = llvm::none_of(fix, [&](const clang::tooling::Replacement &each) {
    return !each.isApplicable() || llvm::errorToBool(replacements.add(each));
  });
  std::error_code missing;
  if (isWhole && !fix.empty())
    fact.file = std::filesystem::canonical(fix.front().getFilePath().str(), missing);
  if (fact.file.starts_with(request_.root)) {
    for (const clang::tooling::Replacement &each : replacements)
      fact.fix.push_back({{each.getOffset(), each.getOffset() + each.getLength()},
                          each.getReplacementText().str()});
    fact.span = {fact.fix.front().span.begin, fact.fix.front().span.begin};
    lines_.insert(formatFact(fact));
    return;
  }
  const clang::SourceManager &sources = context_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
  fact.span = {offset, offset};
  add(file, std::move(fact));
}

} // namespace musaport::semantic
