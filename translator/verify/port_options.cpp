#include "verify/port_options.h"

#include "base/read_file.h"
#include "workspace/manifest.h"

namespace musaport::verify {
namespace {

bool anySourceHas(const Tree &ported, llvm::function_ref<bool(const SourceText &)> has) {
  return llvm::any_of(ported.entries(),
                      [&](const Entry &entry) { return entry.isCode() && has(readSource(entry)); });
}

/// A port in place, from a patch or from the first release has no record, so its files must tell.
RecordedOptions guessOptions(const Tree &ported) {
  const auto hasCudaName = [](const Entry &entry) {
    return entry.kind == EntryKind::Source && hasCudaExtension(entry.source());
  };
  const auto hasMusaName = [](const Entry &entry) { return entry.kind == EntryKind::Native; };
  return {.keepExtensions = llvm::none_of(ported.entries(), hasMusaName) ||
                            llvm::any_of(ported.entries(), hasCudaName),
          .lowersPtx =
              anySourceHas(ported,
                           [](const SourceText &source) {
                             return source.contains("/* asm") || source.contains("/* __asm") ||
                                    // The statement may start with a macro for asm.
                                    (source.contains("musaport_") && source.contains("); */"));
                           }),
          .polyfills = anySourceHas(ported, [](const SourceText &source) {
            return source.contains("musaport_support/polyfill");
          })};
}

} // namespace

TranslationOptions findOptionsOf(const Tree &ported) {
  const std::optional<RecordedOptions> recorded = Manifest::load(ported.root()).options();
  const RecordedOptions options = recorded ? *recorded : guessOptions(ported);
  return {.keepExtensions = options.keepExtensions,
          .lowersPtx = options.lowersPtx,
          .polyfills = options.polyfills,
          // Only the semantic pass asks for this header, though no record may say that it ran.
          .polyfillsOverloads =
              !options.isSemantic &&
              isFile(ported.root() / supportFolderName.data() / "polyfill_fp16.h"),
          .isSemantic = options.isSemantic};
}

} // namespace musaport::verify
