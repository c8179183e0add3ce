// Programs that do not link the driver ask the runtime for cuTensorMapEncodeTiled by name. That
// function is emulated (support/tensor_map_api.h), so MUSA's lookup would not find it.

#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

namespace musaport {

void findTensorMapEncoders(const FileView &file, Draft &draft) {
  static constexpr std::array<llvm::StringRef, 3> lookups{
      "cudaGetDriverEntryPoint", "cudaGetDriverEntryPointByVersion", "cuGetProcAddress"};
  const auto namesMaps = [](const FileSummary &each) {
    return each.names().mayHave("CUtensorMap") || each.names().mayHave("cuTensorMapEncodeTiled");
  };
  if (!file.mayMention(lookups) || llvm::none_of(file.facts().files, namesMaps))
    return;
  file.tokens().forEachName(
      [](const Token &token) { return llvm::is_contained(lookups, token.text()); },
      [&](const Cursor &at, const Directive *) {
        if (!at[1].is("(") || at[-1].is("::") || file.isKept(at->span().begin) ||
            file.facts().isOwnIn(file.index(), at->text()))
          return;
        draft.edits.insert(at->span().begin, "MUSAPORT_ENTRY_POINT(");
        draft.edits.replace(at[1].span(), at[2].span().begin == at[1].span().end ? ", " : ",");
        draft.needs.push_back({tensorMapHeader, at->span().begin});
      });
}

} // namespace musaport
