#include "base/read_file.h"
#include "passes/passes.h"
#include "passes/support_headers.h"

#include "llvm/ADT/SetVector.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// The support header that a directive includes, as an earlier port left it. Empty if none.
std::string supportHeaderIn(const Directive &directive) {
  const Cursor header(directive.tokens, 0);
  if (!directive.isInclude() || header->kind() != TokenKind::HeaderName ||
      !header->text().contains(supportFolderName))
    return {};
  const fs::path path = header->text().drop_front().drop_back().str();
  const bool isOurs = path.parent_path().filename() == supportFolderName.data() &&
                      !supportText(path.filename().native()).empty();
  return isOurs ? path.filename().native() : "";
}

/// These sources and all that they include.
llvm::SetVector<const Entry *> closureOf(llvm::ArrayRef<const Entry *> sources,
                                         const TreeContext &context) {
  llvm::SetVector<const Entry *> entries(sources.begin(), sources.end());
  for (std::size_t i = 0; i < entries.size(); ++i)
    for (const std::uint32_t index : context.summaryOf(*entries[i]).includes())
      if (context.tree.entries()[index].isCode())
        entries.insert(&context.tree.entries()[index]);
  return entries;
}

/// The support headers that included sources will need once they are ported.
class IncludedNeeds {
public:
  explicit IncludedNeeds(const Planner &planner) : planner_(planner), context_(planner.context()) {}

  std::set<std::string> of(const Directive &include) {
    std::set<std::string> headers;
    for (const Entry *entry : closureOf(includedSources(planner_, include), context_)) {
      const auto [known, isNew] = byEntry_.try_emplace(entry);
      if (isNew)
        known->second = read(*entry);
      headers.insert(known->second.begin(), known->second.end());
    }
    return headers;
  }

private:
  [[nodiscard]] std::set<std::string> read(const Entry &entry) const {
    if (!context_.options.polyfills && !mayHaveAsm(context_.facts, context_.summaryOf(entry)))
      return {};
    const SourceText source = readSource(entry);
    if (source.isBinary())
      return {};
    Planner planner(context_, entry, source);
    if (context_.options.polyfills)
      translateNames(planner);
    translateInlinePtx(planner);
    std::set<std::string> headers;
    for (const auto &[header, offset] : planner.needs())
      if (header != "guards.h")
        headers.insert(header);
    return headers;
  }

  const Planner &planner_;
  const TreeContext &context_;
  std::map<const Entry *, std::set<std::string>> byEntry_;
};

/// Up to here the file is surely outside all braces. After any code it may not be, since a macro
/// can open a namespace, and so can an included file.
std::size_t endOfPreamble(const Planner &planner) {
  const ScannedFile &file = planner.file();
  const std::size_t code =
      file.code.empty() ? planner.source().size() : file.code.front().span().begin;
  for (const Directive &directive : file.directives) {
    if (directive.span.begin > code)
      break;
    for (const Entry *included : includedSources(planner, directive))
      if (planner.context().summaryOf(*included).leavesScopeOpen())
        return directive.span.begin;
  }
  return code;
}

/// A header that declares things cannot be read first inside braces, so a file that may have opened
/// some reads it beforehand for the files that it includes there.
void needForNestedIncludes(Planner &planner, IncludedNeeds &needs) {
  const auto &directives = planner.file().directives;
  const auto &summaries = planner.context().facts.files;
  const auto included = planner.context().summaryOf(planner.entry()).includes();
  if (included.empty())
    return;
  const bool mayOpenEarly =
      llvm::any_of(included, [&](std::uint32_t i) { return summaries[i].leavesScopeOpen(); });
  if (!mayOpenEarly && planner.file().code.empty())
    return;
  const std::size_t preamble =
      mayOpenEarly ? endOfPreamble(planner) : planner.file().code.front().span().begin;
  for (const Directive &directive : directives)
    if (directive.isInclude() && directive.span.begin > preamble &&
        !planner.isKept(directive.span.begin))
      for (const std::string &header : needs.of(directive))
        planner.need(header, directive.span.begin);
}

/// Where a unit has a `half` of its own and none of the toolkit's, the toolkit's fp16 header must
/// be read without its typedefs before any support header reads it.
void needForOwnHalf(Planner &planner, IncludedNeeds &needs) {
  const TreeContext &context = planner.context();
  if (!context.facts.hasOwnHalf || context.facts.isIncluded[context.tree.indexOf(planner.entry())])
    return;
  const llvm::SetVector<const Entry *> unit = closureOf({&planner.entry()}, context);
  if (llvm::none_of(unit,
                    [&](const Entry *entry) { return context.summaryOf(*entry).declaresHalf(); }))
    return;
  std::size_t first = SIZE_MAX;
  for (const auto &[header, offset] : planner.needs())
    if (bringsToolkitHalf(header))
      first = std::min(first, offset);
  for (const Directive &directive : planner.file().directives)
    if (directive.span.begin < first && llvm::any_of(needs.of(directive), bringsToolkitHalf))
      first = directive.span.begin;
  const auto includesToolkitHalf = [&](const Entry *entry) {
    const SourceText source = readSource(*entry);
    return llvm::any_of(std::array{"_fp16.h", "_bf16.h", "_fp8.h", "<mma.h>", "<cublas"},
                        [&](llvm::StringRef name) { return source.view().contains(name); });
  };
  if (first != SIZE_MAX && !planner.isKept(first) && llvm::none_of(unit, includesToolkitHalf))
    planner.need("own_half.h", first);
}

/// Where the line after a directive starts, past any comment that runs on from it.
std::size_t lineAfter(const Planner &planner, std::size_t offset) {
  for (;;) {
    const Span line = planner.source().lineAt(offset);
    const bool isSpliced =
        planner.source().view().slice(line.begin, line.end).rtrim().ends_with("\\");
    const Span *comment = findSpan(planner.file().comments, line.end - 1);
    if (line.end == planner.source().size() || (comment == nullptr && !isSpliced))
      return line.end;
    offset = line.end;
  }
}

/// Before the first token, and before a comment that stands on its line.
std::size_t lineOfFirstToken(const Planner &planner) {
  const ScannedFile &file = planner.file();
  std::size_t offset = std::min(
      file.code.empty() ? planner.source().size() : file.code.front().span().begin,
      file.directives.empty() ? planner.source().size() : file.directives.front().span.begin);
  for (offset = planner.source().lineAt(offset).begin; offset > 0;) {
    const Span *comment = findSpan(file.comments, offset - 1);
    if (comment == nullptr)
      break;
    offset = planner.source().lineAt(comment->begin).begin;
  }
  return offset;
}

/// The end of the branch around each directive. That of a conditional's own directives is the outer
/// one's.
std::vector<std::size_t> findBranchEnds(const ScannedFile &file, std::size_t fileEnd) {
  std::vector<std::size_t> ends(file.directives.size());
  std::vector<std::size_t> open{fileEnd};
  for (std::size_t i = ends.size(); i-- > 0;) {
    const Directive &directive = file.directives[i];
    ends[i] = open.back();
    if (directive.name == "endif")
      open.push_back(directive.span.begin);
    else if (directive.startsNextBranch() && open.size() > 1)
      open.back() = directive.span.begin;
    else if (directive.opensConditional() && open.size() > 1)
      open.pop_back();
  }
  return ends;
}

/// After the file's leading includes, so that precompiled headers and the macros that configure the
/// toolkit's headers come first; but before each use, and in a branch that holds them all.
std::size_t placeFor(const Planner &planner, Span uses) {
  const ScannedFile &file = planner.file();
  const std::size_t limit = std::min(uses.begin, endOfPreamble(planner));
  const std::vector<std::size_t> branchEnds = findBranchEnds(file, planner.source().size());
  std::size_t place = lineOfFirstToken(planner);
  bool isWanted = false;
  for (std::size_t i = 0; i < file.directives.size() && file.directives[i].span.end < limit; ++i) {
    const Directive &directive = file.directives[i];
    const bool isIncludeGuard =
        (i == 1 && directive.name == "define" && file.directives[0].name == "ifndef") ||
        (directive.name == "pragma" && Cursor(directive.tokens, 0)->is("once"));
    const bool configures =
        !directive.tokens.empty() && directive.tokens[0].text().ltrim('_').starts_with("CUDA_NO_");
    isWanted |= directive.isInclude() || isIncludeGuard || configures;
    if (const std::size_t next = lineAfter(planner, directive.span.end - 1);
        isWanted && branchEnds[i] >= uses.end && next <= limit) {
      place = next;
      isWanted = false;
    }
  }
  return place;
}

} // namespace

void includeSupport(Planner &planner) {
  if (planner.options().aliases)
    return;
  IncludedNeeds includedNeeds(planner);
  needForNestedIncludes(planner, includedNeeds);
  needForOwnHalf(planner, includedNeeds);
  if (planner.needs().empty() &&
      llvm::all_of(planner.file().directives,
                   [](const Directive &directive) { return supportHeaderIn(directive).empty(); }))
    return;
  const fs::path folder = planner.context()
                              .supportFolder(planner.entry())
                              .lexically_relative(planner.entry().source().parent_path());
  std::set<std::string> &headers = planner.plan().supportHeaders;
  std::map<std::string, std::size_t> includedAt;
  for (const Directive &directive : planner.file().directives) {
    const std::string header = supportHeaderIn(directive);
    if (header.empty())
      continue;
    includedAt.emplace(header, directive.span.begin);
    if (directive.tokens[0].text().drop_front().starts_with(folder.native()))
      headers.insert(header);
  }

  std::set<std::string> missing;
  Span uses{planner.source().size(), 0};
  for (const auto &[header, offset] : planner.needs()) {
    if (llvm::any_of(includedAt, [&, &wanted = header, &use = offset](const auto &present) {
          return present.second < use && withTheirIncludes({present.first}).contains(wanted);
        }))
      continue;
    missing.insert(header);
    uses = {std::min(uses.begin, offset), std::max(uses.end, offset)};
  }
  if (missing.empty())
    return;
  const std::size_t place = placeFor(planner, uses);
  if (planner.options().inlinesSupport) {
    planner.edit({{place, place}, inlinedSupport(missing, planner.source().lineEndAt(place))});
    return;
  }
  auto ordered = llvm::to_vector(missing);
  std::ranges::stable_partition(ordered,
                                [](const std::string &header) { return header == "own_half.h"; });
  for (const std::string &header : ordered) {
    if (llvm::any_of(missing, [&](const std::string &other) {
          return other != header && withTheirIncludes({other}).contains(header);
        }))
      continue;
    headers.insert(header);
    planner.edit({{place, place},
                  "#include \"" + (folder / header).native() + "\"" +
                      planner.source().lineEndAt(place).str()});
  }
  if (!planner.context().deliversSupport)
    planner.reportAlways(place, FindingId::SupportHeader, Severity::Note, supportFolderName,
                         "the port includes headers from musaport_support/, which -t does not "
                         "print; any other output writes them");
  if (const Entry *installer =
          planner.context().installerOf ? planner.context().installerOf(planner.entry()) : nullptr)
    planner.reportAlways(
        place, FindingId::SupportHeader, Severity::Warning, "install",
        "the port includes " + cite(folder.native()) + " here, and " + cite(installer->shown()) +
            " seems to install this header; install that folder too, at the same path from it");
  if (withoutTemplateSuffix(planner.entry().name()) != planner.entry().name())
    planner.reportAlways(place, FindingId::SupportHeader, Severity::Warning, supportFolderName,
                         "the port includes a support header by a path from this template; add its "
                         "folder to the include path of the file made from it");
}

} // namespace musaport
