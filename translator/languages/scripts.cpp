#include "languages/build_files.h"
#include "languages/file_patterns.h"
#include "languages/toolkit_names.h"

namespace musaport::build {
namespace {

bool marksCuda(llvm::StringRef word) {
  return isNvidiaTool(word) || isNvccFlag(word) || word.contains_insensitive("nvcc") ||
         (word.starts_with("-l") && findLibrary(word.drop_front(2))) ||
         (word != "cuda" && findLibrary(word)) ||
         llvm::is_contained({"CUDAExtension", "CUDA_HOME", "CUDA_PATH", "TORCH_CUDA_ARCH_LIST",
                             "cuda_library", "cuda_binary", "cuda_args", "rules_cuda",
                             "local_config_cuda", "CUDAToolkit", "CUDA_VISIBLE_DEVICES"},
                            word);
}

bool marksMusa(llvm::StringRef word) {
  return word.starts_with("--offload-arch") || word.starts_with("-lmu") ||
         word.starts_with("musa_") ||
         llvm::is_contained({"mcc", "-mtgpu", "-lmccl", "musart", "MUSA", "MUSAToolkit",
                             "MUSA_HOME", "MUSA_PATH", "MUSA_MCC_FLAGS", "MUSAExtension"},
                            word);
}

} // namespace

void portScript(Editor &editor) {
  const Direction direction = editor.context().direction;
  const bool isMeson = editor.entry().source().filename() == "meson.build";
  // By where they end.
  llvm::DenseSet<std::size_t> reportedLines;
  for (const Span code : editor.code()) {
    if (!direction.isBack)
      forEachName(
          editor.view(), code, [&](Span word) { checkGlob(editor, word, Language::CMake); },
          "*?[]./-");
    followRenamedFiles(editor, code);
    const auto visit = [&](Span span) {
      const llvm::StringRef word = editor.text(span);
      const llvm::StringRef before = editor.view().take_front(span.begin);
      const bool isToolkit = word.starts_with(direction.from().stdNamespace) &&
                             (before.ends_with("/usr/local/") ||
                              (isMeson && before.ends_with("'") && word.size() == 4));
      if (!(isToolkit || (direction.isBack ? marksMusa(word) : marksCuda(word))) ||
          !reportedLines.insert(editor.source().lineAt(span.begin).end).second)
        return;
      if (word == "CUDAExtension" && editor.view().substr(span.end).starts_with("(") &&
          !editor.view().contains("MUSAExtension"))
        return editor.report(span, Severity::Error,
                             "builds with nvcc, and cannot build the port. Use torch_musa's "
                             "MUSAExtension");
      editor.report(span, Severity::Warning,
                    "is " + direction.from().name.str() + "'s; port this line by hand");
    };
    forEachName(editor.view(), code, visit, "-");
    if (direction.isBack)
      continue;
    reportBareExtensions(editor, code);
    for (std::size_t at = code.begin; at < code.end; at = editor.source().lineAt(at).end)
      if (!reportedLines.contains(editor.source().lineAt(at).end))
        reportToolkitName(editor, {at, std::min(editor.source().lineAt(at).end, code.end)});
  }
}

} // namespace musaport::build
