#include "rewrite/support_includes.h"

#include "index/stringized_source.h"
#include "support_headers/support_headers.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Up to here the file is surely outside all braces. After any code it may not be, since a macro
/// can open a namespace, and so can an included file.
std::size_t endOfPreamble(const FileView &file) {
  const ScannedFile &tokens = file.tokens();
  const std::size_t code =
      tokens.code.empty() ? file.source().size() : tokens.code.front().span().begin;
  for (const Directive &directive : tokens.directives) {
    if (directive.span.begin > code)
      break;
    for (const Entry *included : file.sourcesIncludedBy(directive))
      if (file.survey().files[file.tree().indexOf(*included)].leavesScopeOpen())
        return directive.span.begin;
  }
  return code;
}

/// A file that may have opened braces reads what its includes there need beforehand.
void needForNestedIncludes(const FileView &file, Draft &draft, const IncludedNeeds &included) {
  std::optional<std::size_t> preamble;
  for (const Directive &directive : file.tokens().directives) {
    for (const llvm::StringRef header : included.of(file, directive)) {
      if (!preamble)
        preamble = endOfPreamble(file);
      if (directive.span.begin > *preamble && !file.isKept(directive.span.begin))
        draft.needs.push_back({header, directive.span.begin});
    }
  }
}

/// Where a unit has a `half` of its own and none of the toolkit's, the toolkit's fp16 header must
/// be read without its typedefs before any support header reads it.
void needForOwnHalf(const FileView &file, Draft &draft, const IncludedNeeds &included) {
  if (!included.hasOnlyOwnHalf(file))
    return;
  std::size_t first = SIZE_MAX;
  for (const auto &[header, offset] : draft.needs)
    if (bringsToolkitHalf(header))
      first = std::min(first, offset);
  for (const Directive &directive : file.tokens().directives)
    if (directive.span.begin < first &&
        llvm::any_of(included.of(file, directive), bringsToolkitHalf))
      first = directive.span.begin;
  if (first != SIZE_MAX && !file.isKept(first))
    draft.needs.push_back({"own_half.h", first});
}

/// No include can serve text that a macro turns into a string.
void reportNeedsInStrings(const FileView &file, Draft &draft) {
  if (draft.needs.empty())
    return;
  for (const StringizedSource &source : findStringizedSource(file))
    if (llvm::any_of(draft.needs,
                     [&](SupportNeed need) { return source.text.contains(need.offset); }))
      draft.findings.reportHazard(source.macro->span().begin, FindingId::ApiInString,
                                  source.macro->text(), source.describe());
}

/// Where the line after a directive starts, past any comment that runs on from it.
std::size_t lineAfter(const FileView &file, std::size_t offset) {
  for (;;) {
    const Span line = file.source().lineAt(offset);
    const bool isSpliced = file.source().view().slice(line.begin, line.end).rtrim().ends_with("\\");
    const Span *comment = findSpan(file.tokens().comments, line.end - 1);
    if (line.end == file.source().size() || (comment == nullptr && !isSpliced))
      return line.end;
    offset = line.end;
  }
}

/// Before the first token, and before a comment that stands on its line.
std::size_t lineOfFirstToken(const FileView &file) {
  const ScannedFile &tokens = file.tokens();
  std::size_t offset = std::min(
      tokens.code.empty() ? file.source().size() : tokens.code.front().span().begin,
      tokens.directives.empty() ? file.source().size() : tokens.directives.front().span.begin);
  for (offset = file.source().lineAt(offset).begin; offset > 0;) {
    const Span *comment = findSpan(tokens.comments, offset - 1);
    if (comment == nullptr)
      break;
    offset = file.source().lineAt(comment->begin).begin;
  }
  return offset;
}

/// After the file's leading includes, so that precompiled headers and the macros that configure the
/// toolkit's headers come first; but before each use, and in a branch that holds them all.
std::size_t placeFor(const FileView &file, Span uses) {
  const ScannedFile &tokens = file.tokens();
  const std::size_t limit = std::min(uses.begin, endOfPreamble(file));
  std::size_t place = lineOfFirstToken(file);
  bool isWanted = false;
  for (std::size_t i = 0; i < tokens.directives.size() && tokens.directives[i].span.end < limit;
       ++i) {
    const Directive &directive = tokens.directives[i];
    const bool isIncludeGuard =
        (i == 1 && tokens.hasIncludeGuard()) ||
        (directive.name == "pragma" && Cursor(directive.tokens, 0)->is("once"));
    const bool configures =
        !directive.tokens.empty() && directive.tokens[0].text().ltrim('_').starts_with("CUDA_NO_");
    isWanted |= directive.isInclude() || isIncludeGuard || configures;
    if (const std::size_t next = lineAfter(file, directive.span.end - 1);
        isWanted && file.syntax().conditionals().branchAt(directive.span.end).end >= uses.end &&
        next <= limit) {
      place = next;
      isWanted = false;
    }
  }
  return place;
}

} // namespace

std::string supportHeaderIn(const Directive &directive) {
  const Token *header = directive.includedHeader();
  if (header == nullptr || !header->text().contains(supportFolderName))
    return {};
  const fs::path path = header->text().drop_front().drop_back().str();
  const bool isOurs = path.parent_path().filename() == supportFolderName.data() &&
                      isSupportHeader(path.filename().native());
  return isOurs ? path.filename().native() : "";
}

std::set<std::string> includeSupport(const FileView &file, Draft &draft,
                                     const IncludedNeeds &included,
                                     const SupportDelivery &delivery) {
  reportNeedsInStrings(file, draft);
  if (file.options().aliases)
    return {};
  needForNestedIncludes(file, draft, included);
  needForOwnHalf(file, draft, included);
  if (draft.needs.empty() && llvm::all_of(file.tokens().directives, [](const Directive &directive) {
        return supportHeaderIn(directive).empty();
      }))
    return {};
  const fs::path folder = delivery.folder().lexically_relative(file.entry().source().parent_path());
  std::set<std::string> headers;
  std::map<std::string, std::size_t> includedAt;
  for (const Directive &directive : file.tokens().directives) {
    const std::string header = supportHeaderIn(directive);
    if (header.empty())
      continue;
    includedAt.emplace(header, directive.span.begin);
    if (directive.tokens[0].text().drop_front().starts_with(folder.native()))
      headers.insert(header);
  }

  std::set<std::string> missing;
  Span uses{file.source().size(), 0};
  for (const auto &[header, offset] : draft.needs) {
    if (llvm::any_of(includedAt, [&, &wanted = header, &use = offset](const auto &present) {
          return present.second < use && withTheirIncludes({present.first}).contains(wanted.str());
        }))
      continue;
    missing.insert(header.str());
    uses = {std::min(uses.begin, offset), std::max(uses.end, offset)};
  }
  if (missing.empty())
    return headers;
  const std::size_t place = placeFor(file, uses);
  if (file.options().inlinesSupport) {
    draft.edits.insert(place, inlinedSupport(missing, draft.instructionFunctions,
                                             file.facts().portedAs.choice,
                                             file.source().lineEndAt(place)));
    if (const PortedAs &card = file.facts().portedAs;
        !file.options().isEmbedded && !file.options().like &&
        card.card.arch != file.options().target.level &&
        withTheirIncludes(missing).contains("guards.h"))
      draft.findings.reportAlways(place, FindingId::SupportHeader, Severity::Warning, "guards.h",
                                  "this file is ported as " + card.card.name() +
                                      ", and no header keeps that choice; give " + "--like " +
                                      card.card.name() + " to any other run over the same program");
    return headers;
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
    draft.edits.insert(place, "#include \"" + (folder / header).native() + "\"" +
                                  file.source().lineEndAt(place).str());
  }
  if (!delivery.isWritten)
    draft.findings.reportAlways(
        place, FindingId::SupportHeader, Severity::Note, supportFolderName,
        "the port includes headers from musaport_support/, which -t does not "
        "print; any other output writes them");
  if (const Entry *installer = delivery.installer())
    draft.findings.reportAlways(
        place, FindingId::SupportHeader, Severity::Warning, "install",
        "the port includes " + cite(folder.native()) + " here, and " + cite(installer->shown()) +
            " seems to install this header; install that folder too, at the same path from it");
  if (withoutTemplateSuffix(file.entry().name()) != file.entry().name())
    draft.findings.reportAlways(
        place, FindingId::SupportHeader, Severity::Warning, supportFolderName,
        "the port includes a support header by a path from this template; add its "
        "folder to the include path of the file made from it");
  return headers;
}

} // namespace musaport
