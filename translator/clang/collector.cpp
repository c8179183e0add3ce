#include "clang/collector.h"

#include "base/tree.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PPConditionalDirectiveRecord.h"

#include <filesystem>

namespace musaport::semantic {

bool isForDevice(const clang::FunctionDecl &function) {
  const auto *device = function.getAttr<clang::CUDADeviceAttr>();
  return function.hasAttr<clang::CUDAGlobalAttr>() || (device != nullptr && !device->isImplicit());
}

Collector::Collector(const Request &request, clang::ASTContext &context,
                     clang::Preprocessor &preprocessor, const Listener &listener, FactList &facts)
    : request_(request), context_(context), preprocessor_(preprocessor), listener_(listener),
      facts_(facts) {
  auto conditionals =
      std::make_unique<clang::PPConditionalDirectiveRecord>(context.getSourceManager());
  auto preprocessing = std::make_unique<Preprocessing>(
      preprocessor, [this](clang::SourceLocation place) { return isInTree(place); });
  conditionals_ = conditionals.get();
  preprocessing_ = preprocessing.get();
  preprocessor.addPPCallbacks(std::move(conditionals));
  preprocessor.addPPCallbacks(std::move(preprocessing));
}

std::string Collector::fromRoot(llvm::StringRef path) const {
  std::error_code missing;
  const std::string real = std::filesystem::canonical(path.str(), missing);
  return real.starts_with(request_.root) ? real.substr(request_.root.size()) : "";
}

const std::string &Collector::pathOf(clang::FileID file) {
  const auto [found, isNew] = paths_.try_emplace(file);
  if (const auto entry =
          isNew ? context_.getSourceManager().getFileEntryRefForID(file) : std::nullopt)
    found->second = fromRoot(entry->getName());
  return found->second;
}

const Collector::Places &Collector::errors() {
  if (errors_)
    return *errors_;
  Places places;
  for (const Complaint &complaint : complaints())
    if (complaint.damagesCode())
      for (const clang::SourceLocation place : complaint.places)
        places.insert(context_.getSourceManager().getExpansionLoc(place));
  return errors_.emplace(std::move(places));
}

llvm::iterator_range<Collector::Places::const_iterator>
Collector::errorsIn(clang::SourceRange range) {
  range = context_.getSourceManager().getExpansionRange(range).getAsRange();
  if (range.isInvalid() || range.getEnd() < range.getBegin())
    return {errors().end(), errors().end()};
  return {errors().lower_bound(range.getBegin()), errors().upper_bound(range.getEnd())};
}

bool Collector::isInTree(clang::SourceLocation location) {
  // What a precompiled header holds is no part of the tree, and is slow to look at.
  return location.isValid() && context_.getSourceManager().isLocalSourceLocation(location) &&
         !pathOf(context_.getSourceManager().getDecomposedExpansionLoc(location).first).empty();
}

bool Collector::isOwnCode(clang::SourceLocation location) {
  return isInTree(location) &&
         !llvm::StringRef(
              pathOf(context_.getSourceManager().getDecomposedExpansionLoc(location).first))
              .contains((supportFolderName + "/").str());
}

bool Collector::isInMacroBody(clang::SourceLocation token) const {
  const clang::SourceManager &sources = context_.getSourceManager();
  while (sources.isMacroArgExpansion(token))
    token = sources.getImmediateSpellingLoc(token);
  return token.isMacroID();
}

std::vector<clang::Decl *> Collector::usersDeclarations() {
  if (declarations_)
    return *declarations_;
  std::vector<clang::Decl *> found;
  for (clang::Decl *decl : context_.getTranslationUnitDecl()->noload_decls())
    if (isUsers(*decl))
      found.push_back(decl);
  return declarations_.emplace(std::move(found));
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
    facts_.add(std::move(fact));
}

void Collector::add(SemanticFact::Kind kind, clang::SourceLocation token, llvm::StringRef name,
                    std::string detail, std::uint64_t number) {
  if (token.isInvalid())
    return;
  const auto [file, offset] = context_.getSourceManager().getDecomposedSpellingLoc(token);
  add(file, {kind, {}, {offset, offset + name.size()}, name.str(), std::move(detail), number});
}

void Collector::addOver(SemanticFact::Kind kind, clang::SourceRange range, llvm::StringRef name,
                        std::uint64_t number) {
  if (range.isInvalid())
    return;
  const auto [file, begin] =
      context_.getSourceManager().getDecomposedExpansionLoc(range.getBegin());
  const auto [lastFile, last] =
      context_.getSourceManager().getDecomposedExpansionLoc(range.getEnd());
  if (file == lastFile)
    add(file, {kind,
               {},
               {begin, std::max(begin, last + 1)},
               name.str(),
               name.empty() ? std::to_string(file.getHashValue()) : "",
               number});
}

void Collector::addOver(SemanticFact::Kind kind, clang::FileID file, llvm::StringRef name,
                        std::uint64_t number) {
  add(file,
      {kind, {}, {0, context_.getSourceManager().getFileIDSize(file)}, name.str(), {}, number});
}

void Collector::addNode(SemanticFact::Kind kind, std::uint32_t node, clang::SourceLocation place,
                        llvm::StringRef name, std::vector<std::uint32_t> links) {
  SemanticFact fact{.kind = kind, .name = name.str(), .number = node, .links = std::move(links)};
  if (place.isValid()) {
    const auto [file, offset] = context_.getSourceManager().getDecomposedExpansionLoc(place);
    fact.file = pathOf(file);
    fact.span = {offset, offset};
  }
  facts_.add(std::move(fact));
}

void Collector::addText(std::uint32_t node, clang::SourceRange range,
                        std::vector<clang::SourceRange> holes) {
  if (range.isInvalid())
    return;
  // A range ends where its last token starts.
  const clang::SourceLocation end = clang::Lexer::getLocForEndOfToken(
      range.getEnd(), 1, context_.getSourceManager(), context_.getLangOpts());
  std::ranges::sort(holes, std::less<>(), &clang::SourceRange::getBegin);
  clang::SourceLocation begin = range.getBegin();
  for (const clang::SourceRange hole : holes) {
    if (hole.getBegin() < begin || end < hole.getEnd())
      continue;
    if (begin < hole.getBegin())
      addOver(SemanticFact::Kind::Text, {begin, hole.getBegin().getLocWithOffset(-1)}, "", node);
    begin = hole.getEnd().getLocWithOffset(1);
  }
  if (begin <= end)
    addOver(SemanticFact::Kind::Text, {begin, end}, "", node);
}

clang::tooling::Replacement Collector::insertion(clang::SourceLocation token,
                                                 llvm::StringRef text) const {
  const clang::SourceManager &sources = context_.getSourceManager();
  return {sources, sources.getSpellingLoc(token), 0, text};
}

void Collector::addMccError(const MccErrorKind &kind, clang::SourceLocation place,
                            std::string message, const Fix &fix, bool hidesOthers) {
  if (place.isInvalid())
    return;
  SemanticFact fact{SemanticFact::Kind::MccError, {}, {}, kind.name.str(), std::move(message)};
  // Replacements refuses a second file, and changes that overlap.
  clang::tooling::Replacements replacements;
  const bool isWhole = llvm::none_of(fix, [&](const clang::tooling::Replacement &each) {
    return !each.isApplicable() || llvm::errorToBool(replacements.add(each));
  });
  if (isWhole && !fix.empty())
    fact.file = fromRoot(fix.front().getFilePath());
  if (!fact.file.empty()) {
    for (const clang::tooling::Replacement &each : replacements)
      fact.fix.push_back({{each.getOffset(), each.getOffset() + each.getLength()},
                          each.getReplacementText().str()});
    fact.span = {fact.fix.front().span.begin, fact.fix.front().span.begin};
    facts_.add(std::move(fact), hidesOthers);
    return;
  }
  const clang::SourceManager &sources = context_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
  fact.span = {offset, offset};
  add(file, std::move(fact));
}

} // namespace musaport::semantic
