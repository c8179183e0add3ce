#include "rewrite/rewrites.h"

namespace musaport {
namespace {

/// A fix cannot go into text that must stay, or that another rewrite replaces, as lowered PTX does.
bool canMake(const FileView &file, const Draft &draft, const Edit &edit) {
  return !file.options().aliases && edit.span.end <= file.source().size() &&
         !file.isKept(edit.span.begin) && !draft.findings.isMuted(edit.span) &&
         draft.edits.isUnclaimed(edit.span);
}

/// Two units, or the two passes, can narrow one value to different types.
bool isContradicted(const SemanticFact &error, llvm::ArrayRef<SemanticFact> all) {
  return error.name == mcc::narrowing.name &&
         llvm::any_of(std::ranges::equal_range(all, error.span, {}, &SemanticFact::span),
                      [&](const SemanticFact &other) {
                        return other.name == error.name && other.fix != error.fix;
                      });
}

} // namespace

void mendMccErrors(const FileView &file, Draft &draft) {
  const llvm::ArrayRef<SemanticFact> errors = file.semantics().all(SemanticFact::Kind::MccError);
  std::set<std::vector<Edit>> made;
  for (const SemanticFact &error : errors) {
    const MccErrorKind &kind = *llvm::find_if(
        mcc::kinds, [&](const MccErrorKind &each) { return each.name == error.name; });
    if (made.contains(error.fix))
      continue;
    if (error.fix.empty() || isContradicted(error, errors) ||
        !llvm::all_of(error.fix, [&](const Edit &edit) { return canMake(file, draft, edit); })) {
      draft.findings.reportMccError(error.span.begin, kind, error.detail);
      continue;
    }
    for (const Edit &edit : error.fix) {
      if (edit.span.size() == 0)
        draft.edits.insert(edit.span.begin, edit.text);
      else
        draft.edits.replace(edit.span, edit.text);
    }
    made.insert(error.fix);
    if (!kind.rewrite.empty())
      draft.changes.rewrites.emplace(kind.rewrite);
    draft.findings.report(error.span.begin, FindingId::MccError, Severity::Note, kind.name,
                          "mended for mcc: " + error.detail);
  }
}

} // namespace musaport
