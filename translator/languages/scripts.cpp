#include "languages/build_files.h"
#include "languages/file_patterns.h"
#include "languages/toolkit_names.h"

namespace musaport::build {
namespace {

bool marksCuda(llvm::StringRef word, const RuleSet &rules) {
  return rules.list(ListId::NvidiaTool).contains(word) || isNvccFlag(word) ||
         word.contains_insensitive("nvcc") ||
         (word.starts_with("-l") && findLibrary(rules, word.drop_front(2))) ||
         (word != "cuda" && findLibrary(rules, word)) ||
         rules.list(ListId::CudaScriptWord).contains(word);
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
      if (!(isToolkit ||
            (direction.isBack ? editor.rules().list(ListId::MusaScriptWord).contains(word)
                              : marksCuda(word, editor.rules()))) ||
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
