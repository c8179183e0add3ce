#include "languages/toolkit_names.h"

#include "rules/nvcc_options.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

/// The row for a name that is neither a part of a path nor one of the build's variables.
const Rule *findRuleAt(const Editor &editor, Span name) {
  const llvm::StringRef before = editor.view().take_front(name.begin);
  const llvm::StringRef after = editor.view().substr(name.end, 2);
  if (before.ends_with("$(") || before.ends_with("${") || before.ends_with("/") ||
      after.starts_with("/") || (after.size() == 2 && after[0] == '.' && llvm::isAlpha(after[1])))
    return nullptr;
  const Rule *rule = editor.context().rules.findName(editor.text(name));
  return rule != nullptr && rule->kind != RuleKind::Namespace ? rule : nullptr;
}

/// Without the -D, -U or \n before it, or the prefix by which a linker wraps a symbol.
Span withoutPrefix(const Editor &editor, Span name) {
  llvm::StringRef text = editor.text(name);
  const llvm::StringRef before = editor.view().take_front(name.begin);
  if ((before.ends_with("-") && text.find_first_of("DU") == 0) ||
      (before.ends_with("\\") && text.find_first_of("nt") == 0))
    text = text.drop_front();
  else if (!text.consume_front("__wrap_"))
    text.consume_front("__real_");
  return {name.end - text.size(), name.end};
}

} // namespace

void renameToolkitNames(Editor &editor, Span span) {
  forEachName(editor.view(), span, [&](Span whole) {
    const Span name = withoutPrefix(editor, whole);
    const Rule *rule = findRuleAt(editor, name);
    if (rule != nullptr && rule->isGuard())
      editor.leave(name, Severity::Warning,
                   "stays, and the ported sources no longer test it; their guards follow MUSA's "
                   "architecture and version instead");
    else if (rule != nullptr && rule->renames())
      editor.replace(name, rule->musa.str());
  });
}

void renameToolkitHeaders(Editor &editor, Span span) {
  const auto rename = [&](Span name) {
    const Rule *rule = editor.text(name).contains('.')
                           ? editor.context().rules.findHeader(editor.text(name))
                           : nullptr;
    if (rule != nullptr && rule->renames() &&
        editor.context().tree.withFileName(rule->cuda).empty())
      editor.replace(name, rule->musa.str());
  };
  forEachName(editor.view(), span, rename, ".");
}

void reportToolkitName(Editor &editor, Span span) {
  bool isReported = false;
  forEachName(editor.view(), span, [&](Span whole) {
    const Span name = withoutPrefix(editor, whole);
    const Rule *rule = isReported || !editor.isOpen(name) ? nullptr : findRuleAt(editor, name);
    if (rule == nullptr || rule->isGuard() || !rule->renames())
      return;
    // A program may be named after the function that it shows.
    for (const char *extension : {"", ".cu", ".cpp"})
      if (!editor.context().tree.withFileName(rule->cuda.str() + extension).empty())
        return;
    editor.leave(name, Severity::Warning,
                 "stays here, and becomes " + cite(rule->musa) +
                     " in the sources; change it if it means the same thing");
    isReported = true;
  });
}

bool portLibraryName(Editor &editor, Span name) {
  const auto twin = findLibrary(editor.rules(), editor.text(name));
  const bool followsFlag = editor.view().take_front(name.begin).ends_with("-l");
  if (twin && twin->empty())
    editor.leave({name.begin - (followsFlag ? 2 : 0), name.end}, Severity::Error, noLibrary);
  else if (twin)
    editor.replace(name, twin->str());
  return twin.has_value();
}

void portLibraryFile(Editor &editor, Span name) {
  llvm::StringRef stem = editor.text(name);
  llvm::StringRef rest = editor.view().drop_front(name.end);
  if (!stem.consume_front("lib") || !(rest.consume_front(".so") || rest.consume_front(".a")))
    return;
  rest = rest.drop_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  const Span file{name.begin, editor.view().size() - rest.size()};
  if (const auto twin = findLibrary(editor.rules(), stem); twin && twin->empty())
    editor.leave(file, Severity::Error, noLibrary);
  else if (twin)
    editor.replace(file, "lib" + twin->str() + ".so");
}

bool isNvccFlag(llvm::StringRef word) {
  const auto flag = readNvccFlag(word);
  return flag && !flag->isShared;
}

std::optional<Span> toolkitRootAt(llvm::StringRef view, Span name) {
  constexpr llvm::StringLiteral parent = "/usr/local/";
  llvm::StringRef rest = view.drop_front(name.begin);
  if (!view.take_front(name.begin).ends_with(parent) || !rest.consume_front("cuda"))
    return std::nullopt;
  if (rest.size() > 1 && rest[0] == '-' && llvm::isDigit(rest[1]))
    rest = rest.drop_front().drop_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  if (!rest.empty() && (isNamePart(rest[0]) || rest[0] == '-'))
    return std::nullopt;
  return Span{name.begin - parent.size(), view.size() - rest.size()};
}

void portLibraryFolder(Editor &editor, std::size_t end) {
  for (const llvm::StringRef folder : {"/lib64/stubs", "/lib64", "/targets/x86_64-linux/lib"}) {
    llvm::StringRef rest = editor.view().drop_front(end);
    if (rest.consume_front(folder) &&
        (rest.empty() || (!isNamePart(rest[0]) && rest[0] != '-' && rest[0] != '.')))
      editor.replace({end, end + folder.size()}, "/lib");
  }
}

} // namespace musaport::build
