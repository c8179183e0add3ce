#include "rewrite/rewrites.h"

namespace musaport {
namespace {

/// The edit that turns a token into `spelling`. Line splices keep their places.
Edit editFor(const Token &token, llvm::StringRef spelling, llvm::StringRef view) {
  const llvm::StringRef written = view.slice(token.span().begin, token.span().end);
  if (written.size() == token.text().size()) {
    // Only the part that differs, because a path may hold masked characters.
    const auto same = static_cast<std::size_t>(
        std::ranges::mismatch(written.drop_back(), spelling).in1 - written.begin());
    return {{token.span().begin + same, token.span().end}, spelling.drop_front(same).str()};
  }
  std::string text;
  std::size_t used = 0;
  for (const char c : written) {
    const bool isSpelling = used < token.text().size() && c == token.text()[used];
    if (!isSpelling)
      text += c;
    else if (++used == token.text().size())
      text += spelling.substr(used - 1);
    else
      text += spelling.substr(used - 1, 1);
  }
  return {token.span(), text};
}

} // namespace

void rewriteSource(const FileView &file, Draft &draft) {
  const bool isBack = file.direction().isBack;
  keepTemplatePlaceholders(file, draft);
  translatePhrases(file, draft);
  if (isBack)
    translateGuardsBack(file, draft);
  else
    showCardToHost(file, draft);
  turnOffKernelOverlap(file, draft);
  if (!isBack && file.options().lowersPtx) {
    findTensorMapEncoders(file, draft);
    emulateLibcuCopies(file, draft);
    keepClustersToOneBlock(file, draft);
  }
  useOlderPyTorchNames(file, draft);
  translatePyTorchDevices(file, draft);
  giveAutocastItsDevice(file, draft);
  giveCallsCuda12sForm(file, draft);
  supplyPolyfills(file, draft);
  translateMacroIncludes(file, draft);
  translateNames(file, draft);
  reportMissingMembers(file, draft);
  emulateWmma(file, draft);
  translateIncludes(file, draft);
  includeWhatTorchMusaOmits(file, draft);
  prepareNamedBarriers(file, draft);
  lowerSharedLimits(file, draft);
  if (isBack)
    return;
  translateInlinePtx(file, draft);
  mendSyntax(file, draft);
  returnOwningTensors(file, draft);
  mendMccErrors(file, draft);
}

bool respell(const FileView &file, Draft &draft, const Token &token, llvm::StringRef spelling) {
  if (!draft.edits.isUnclaimed(token.span()))
    return false;
  if (file.isKept(token.span().begin)) {
    const llvm::StringRef name = token.text().trim("<>\"");
    draft.findings.report(token.span().begin, FindingId::KeptName, Severity::Warning, name,
                          cite(name) + " stays, because existing " +
                              file.direction().to().name.str() + " files are not edited");
    return false;
  }
  Edit edit = editFor(token, spelling, file.source().view());
  draft.edits.replace(edit.span, std::move(edit.text));
  ++(token.kind() == TokenKind::HeaderName ? draft.changes.includes : draft.changes.names);
  return true;
}

void claim(Draft &draft, Span span, std::string text) {
  if (draft.edits.replace(span, std::move(text)))
    draft.findings.mute(span);
}

} // namespace musaport
