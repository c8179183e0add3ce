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

/// Adds what a source, and all that it includes, will need once it is ported.
void addNeedsOf(const Entry &first, const TreeContext &context, std::set<std::string> &headers) {
  llvm::SetVector<const Entry *> entries;
  entries.insert(&first);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const SourceText source = readSource(*entries[i]);
    if (source.isBinary())
      continue;
    Planner planner(context, *entries[i], source);
    if (context.options.polyfills)
      translateNames(planner);
    translateInlinePtx(planner);
    for (const auto &[header, offset] : planner.needs())
      headers.insert(header);
    for (const Directive &directive : planner.file().directives) {
      headers.insert(supportHeaderIn(directive));
      entries.insert_range(includedSources(planner, directive));
    }
  }
}

/// A header that declares things cannot be read first inside braces, so the file with the braces
/// reads it for the files that it includes there.
void needForNestedIncludes(Planner &planner) {
  const ScannedFile &file = planner.file();
  if (file.code.empty() || llvm::none_of(file.directives, [&](const Directive &directive) {
        return directive.isInclude() && directive.span.begin > file.code.front().span().begin;
      }))
    return;
  std::map<const Entry *, std::set<std::string>> needs;
  int depth = 0;
  const auto onDirective = [&](const Directive &directive) {
    if (depth <= 0 || planner.isKept(directive.span.begin))
      return;
    for (const Entry *included : includedSources(planner, directive)) {
      const auto [headers, isNew] = needs.try_emplace(included);
      if (isNew)
        addNeedsOf(*included, planner.context(), headers->second);
      for (const std::string &header : headers->second)
        if (!header.empty() && header != "guards.h")
          planner.need(header, directive.span.begin);
    }
  };
  forEachInOrder(planner.file(), onDirective, [&](const Cursor &at) {
    depth += static_cast<int>(at->is("{")) - static_cast<int>(at->is("}"));
  });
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
  const std::size_t limit =
      std::min(uses.begin, file.code.empty() ? uses.begin : file.code.front().span().begin);
  const std::vector<std::size_t> branchEnds = findBranchEnds(file, planner.source().size());
  std::size_t place = lineOfFirstToken(planner);
  bool isWanted = false;
  for (std::size_t i = 0; i < file.directives.size() && file.directives[i].span.end < limit; ++i) {
    const Directive &directive = file.directives[i];
    const bool isIncludeGuard =
        (i == 1 && directive.name == "define" && file.directives[0].name == "ifndef") ||
        (directive.name == "pragma" && Cursor(directive.tokens, 0)->is("once"));
    const bool configures =
        !directive.tokens.empty() && directive.tokens[0].text().starts_with("__CUDA_NO_");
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
  needForNestedIncludes(planner);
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
  for (const std::string &header : missing) {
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
  if (planner.entry().source().extension() == ".in")
    planner.reportAlways(place, FindingId::SupportHeader, Severity::Warning, supportFolderName,
                         "the port includes a support header by a path from this template; add its "
                         "folder to the include path of the file made from it");
}

} // namespace musaport
