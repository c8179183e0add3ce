// Some emulations take shared memory, so a program that asks for a block's limit must get less.

#include "rewrite/rewrites.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// `properties.sharedMemPerBlock`, where it is read.
bool readsLimit(const Cursor &at) {
  return at.isMemberAccess() && at->isOneOf({"sharedMemPerBlock", "sharedMemPerBlockOptin"}) &&
         !at[1].isOneOf({"=", "+=", "-=", "*=", "/=", "++", "--", "("}) &&
         !at[startOfOperand(at) - 1].isOneOf({"&", "++", "--"});
}

/// `cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlock, device)`, or the driver's.
bool asksForLimit(const Cursor &at) {
  if (!at->isOneOf({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}) || !at[1].is("("))
    return false;
  const std::size_t first = expressionFrom(Cursor(at.run(), at.index() + 2)).size();
  return llvm::any_of(
      expressionFrom(Cursor(at.run(), at.index() + first + 3)), [](const Token &token) {
        return token.text().starts_with("cudaDevAttrMaxSharedMemoryPerBlock") ||
               token.text().starts_with("CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK");
      });
}

} // namespace

void lowerSharedLimits(const FileView &file, Draft &draft) {
  const std::size_t taken = file.facts().sharedBytesTaken();
  if (taken == 0 || !file.mayMention({"sharedMemPerBlock", "sharedMemPerBlockOptin",
                                      "cudaDeviceGetAttribute", "cuDeviceGetAttribute"}))
    return;
  const std::string bytes = std::to_string(taken);
  file.tokens().forEachToken([&](const Cursor &at, const Directive *) {
    const std::size_t offset = at->span().begin;
    const bool isRead = readsLimit(at) && calleeAround(at) != "MUSAPORT_SHARED_LEFT" &&
                        calleeAround(at) != "decltype";
    if (file.isKept(offset) ||
        (!isRead && (!asksForLimit(at) || file.entry().name().ends_with(".c"))))
      return;
    std::size_t start = at[isRead ? startOfOperand(at) : 0].span().begin;
    if (isRead) {
      draft.edits.insert(start, "MUSAPORT_SHARED_LEFT(" + bytes + ", ");
      draft.edits.insert(at->span().end, ")");
    } else {
      start = at[-1].is("::") ? at[-1].span().begin : start;
      draft.edits.insert(start, "musaport_ask_shared_left(" + bytes + ", ");
      draft.edits.replace(at[1].span(), ", ");
    }
    draft.needs.push_back({"shared_limits.h", start});
    draft.changes.rewrites.emplace(rewrites::loweredPtx);
    draft.findings.report(offset, FindingId::SharedMemory, Severity::Note, at->text(),
                          "this limit is now " + bytes + " bytes lower, which emulated PTX takes");
  });
}

} // namespace musaport
