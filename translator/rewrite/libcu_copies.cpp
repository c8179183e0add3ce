// libcu++ has its own calls for bulk copies and tensor maps, which complete on a cuda::barrier.
// They are PTX inside, so the port takes them, and that barrier, from support/libcu_copies.h.

#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

bool isEmulatedInDevice(const Token &member) {
  return member.isOneOf({"experimental", "barrier_native_handle", "barrier_arrive_tx",
                         "barrier_expect_tx", "memcpy_async_tx"});
}

/// With the cursor on an unqualified `cuda`: whether the support header has what follows it.
bool comesFromSupport(const Cursor &at, bool emulatesBarrier) {
  if (!at[1].is("::"))
    return false;
  // These members count even without the barrier, since a tree may give `experimental` an alias
  // that it never uses, and MUSA is not known to have that namespace.
  if (at[2].is("device") && at[3].is("::"))
    return isEmulatedInDevice(at[4]);
  return emulatesBarrier && at[2].isOneOf({"device", "barrier", "memcpy_async"});
}

void reportCopies(const FileView &file, Draft &draft) {
  const NameList &calls = file.rules().list(ListId::LibcuBulkCall);
  file.tokens().forEachName(
      [&](const Token &token) {
        return token.text().contains("async") && calls.contains(token.text());
      },
      [&](const Cursor &at, const Directive *) {
        draft.findings.report(at->span().begin, FindingId::Emulated, Severity::Warning, at->text(),
                              cite(at->text()) +
                                  " is emulated with plain accesses by this one thread, so it no "
                                  "longer overlaps other work. MUSA's own feature is TME, the "
                                  "tensor memory engine of mp_31");
      });
}

/// The toolkit's `__mbarrier_` functions would misread the emulated barrier, whose bits differ.
void refuseToolkitsPrimitives(const FileView &file, Draft &draft) {
  if (!file.source().view().contains("barrier_native_handle"))
    return;
  file.tokens().forEachName(
      [](const Token &token) {
        return token.text().starts_with("__mbarrier_") || token.is("__pipeline_arrive_on");
      },
      [&](const Cursor &at, const Directive *) {
        if (!at[1].is("("))
          return;
        draft.findings.report(
            at->span().begin, FindingId::UnsupportedApi, Severity::Error, at->text(),
            cite(at->text()) + " cannot take the emulated barrier that 'barrier_native_handle' "
                               "gives. Use the barrier's own members, or inline PTX");
        draft.findings.mute(at->span());
      });
}

/// After `using namespace cuda;`, a bare `barrier` may be libcu++'s or the tree's own. Tokens
/// cannot tell which, so such code is not moved to the support header.
void refuseUnqualifiedCopies(const FileView &file, Draft &draft) {
  bool usesNamespace = false;
  file.tokens().forEachName(
      [](const Token &token) { return token.isOneOf({"cuda", "device"}); },
      [&](const Cursor &at, const Directive *) {
        if (at.isQualified())
          return;
        if (at->is("cuda"))
          usesNamespace |= at[at[-1].is("::") ? -3 : -2].is("using") && at[1].is(";");
        else if (usesNamespace && at[1].is("::") && isEmulatedInDevice(at[2]))
          draft.findings.report(
              at->span().begin, FindingId::UnsupportedApi, Severity::Error, at[2].text(),
              cite("device::" + at[2].text().str()) +
                  " ports only with its namespace written out. In the original, write "
                  "'cuda::device' and 'cuda::barrier'");
      });
}

} // namespace

void emulateLibcuCopies(const FileView &file, Draft &draft) {
  const bool isEmulated = file.facts().ptx.emulatesLibcuBarrier;
  if (isEmulated) {
    reportCopies(file, draft);
    refuseToolkitsPrimitives(file, draft);
  }
  if (file.options().aliases || !file.mayMention({"cuda"}) ||
      file.facts().own.declaresCudaBarrier())
    return;
  if (file.facts().own.includesLibcudacxx)
    refuseUnqualifiedCopies(file, draft);
  file.tokens().forEachName(
      [](const Token &token) { return token.is("cuda"); },
      [&](const Cursor &at, const Directive *) {
        const std::size_t offset = at->span().begin;
        if (at.isQualified() || !comesFromSupport(at, isEmulated) || file.isKept(offset) ||
            !respell(file, draft, *at, emulatedLibcudacxx))
          return;
        draft.needs.push_back({libcuCopiesHeader, offset});
        if (at[2].is("barrier"))
          draft.findings.report(offset, FindingId::Emulated, Severity::Warning, "cuda::barrier",
                                "'cuda::barrier' is emulated for a block, with atomic operations. "
                                "Waiting threads spin, which relies on other warps making "
                                "progress meanwhile");
        draft.findings.mute(at->span());
      });
}

} // namespace musaport
