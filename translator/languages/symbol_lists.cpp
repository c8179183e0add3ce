#include "languages/build_files.h"
#include "languages/toolkit_names.h"

#include "llvm/Support/GlobPattern.h"

namespace musaport::build {

void portSymbolList(Editor &editor) {
  // Files with these extensions may also be what a linker or a web tool wrote.
  if (editor.entry().name().ends_with(".map") && !editor.view().contains("};"))
    return;
  const auto checkWildcard = [&](Span word) {
    if (!editor.text(word).contains('*') || editor.text(word).trim('*').empty())
      return;
    const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(editor.text(word)));
    const auto &rows = editor.context().rules.rows();
    const auto lost = llvm::find_if(rows, [&](const Rule &rule) {
      return pattern && rule.kind == RuleKind::Function && rule.renames() &&
             pattern->match(rule.cuda) && !pattern->match(rule.musa);
    });
    if (lost != rows.end())
      editor.leave(word, Severity::Warning,
                   "matches " + cite(lost->cuda) + " and not " + cite(lost->musa) +
                       ", which that becomes in the sources; add a pattern for the new names");
  };
  for (const Span code : editor.code()) {
    forEachName(editor.view(), code, checkWildcard, "*?");
    renameToolkitNames(editor, code);
  }
}

} // namespace musaport::build
