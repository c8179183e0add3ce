#include "languages/file_patterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

namespace musaport::build {
namespace {

/// Each `cu` and `cuh` that is a whole word.
std::vector<Span> findExtensionWords(const Editor &editor, Span span) {
  std::vector<Span> words;
  forEachName(editor.view(), span, [&](Span name) {
    if (editor.text(name) == "cu" || editor.text(name) == "cuh")
      words.push_back(name);
  });
  return words;
}

/// The text of a pattern, with `anything` for each computed part and an `m` at each of `changed`.
std::string patternText(const Editor &editor, Span span, Language language,
                        llvm::StringRef anything, llvm::ArrayRef<Span> changed) {
  const llvm::StringRef view = editor.view().take_front(span.end);
  std::string text;
  for (std::size_t at = span.begin; at < span.end;) {
    const std::size_t end = endOfComputedPart(view, at, language);
    if (end > at)
      text += anything;
    else
      text += llvm::any_of(changed, [&](Span word) { return word.begin == at; }) ? 'm' : view[at];
    at = std::max(end, at + 1);
  }
  return text;
}

using Matcher = llvm::function_ref<bool(llvm::StringRef path)>;

/// A renamed file below the build file's folder that is selected only before or only after. Null if
/// there is none.
const Entry *findChangedMatch(const Editor &editor, Matcher before, Matcher after) {
  constexpr int mostTried = 4096;
  const std::string folder = editor.entry().source().parent_path().native() + "/";
  const llvm::ArrayRef<Entry> entries = editor.context().tree.entries();
  const auto isBelow = [&](const Entry &entry) { return entry.path.starts_with(folder); };
  const Entry *first = &editor.entry();
  while (first != entries.begin() && isBelow(first[-1]))
    --first;
  int tried = 0;
  for (const Entry *entry = first; entry != entries.end() && isBelow(*entry) && tried < mostTried;
       ++entry) {
    if (!entry->renamed)
      continue;
    ++tried;
    if (before(llvm::StringRef(entry->path).drop_front(folder.size())) !=
        after(llvm::StringRef(entry->ported()).drop_front(folder.size())))
      return entry;
  }
  return nullptr;
}

void reportChangedMatch(Editor &editor, Span pattern, const Entry &file) {
  editor.report(pattern, Severity::Warning,
                "gives another answer for " + cite(file.name()) + " once that is " +
                    cite(withOtherExtension(file.name().str())) +
                    "; make it select the same files");
}

/// CMake reads \\ in an argument as one backslash.
llvm::Regex compileCMakeRegex(llvm::StringRef text) {
  return llvm::Regex(llvm::join(llvm::split(text, "\\\\"), "\\"));
}

} // namespace

void checkGlob(Editor &editor, Span word, Language language) {
  if (!editor.context().anyRenamed || !editor.isOpen(word))
    return;
  std::vector<Span> followed = findExtensionWords(editor, word);
  llvm::erase_if(followed, [&](Span name) {
    return name.begin == word.begin || editor.view()[name.begin - 1] != '.';
  });
  const auto compile = [&](llvm::ArrayRef<Span> changed, std::string &storage) {
    storage = patternText(editor, word, language, "*", changed);
    std::ranges::replace(storage, '%', '*');
    llvm::StringRef pattern = storage;
    pattern.consume_front("./");
    // A computed folder may be the build file's own.
    if (pattern.starts_with("*/") && editor.text(word).starts_with("$"))
      storage = "*" + pattern.drop_front(2).str();
    else
      storage = pattern.str();
    return llvm::expectedToOptional(llvm::GlobPattern::create(storage));
  };
  const std::string literal = patternText(editor, word, language, "", {});
  if (literal.find_first_of(language == Language::Make ? "*?[%" : "*?[") == std::string::npos)
    return;
  std::array<std::string, 2> texts;
  const auto before = compile({}, texts[0]);
  const auto after = compile(followed, texts[1]);
  if (!before || !after)
    return;
  if (const Entry *file = findChangedMatch(
          editor, [&](llvm::StringRef path) { return before->match(path); },
          [&](llvm::StringRef path) { return after->match(path); }))
    reportChangedMatch(editor, word, *file);
}

void portRegex(Editor &editor, Span regex) {
  if (!editor.context().anyRenamed || !editor.isOpen(regex))
    return;
  const std::vector<Span> words = findExtensionWords(editor, regex);
  // One that only happens to hit an extension, such as "^c" or "u", is most likely not about files.
  if (words.empty() && !editor.text(regex).contains('.'))
    return;
  const llvm::Regex before =
      compileCMakeRegex(patternText(editor, regex, Language::CMake, ".*", {}));
  const llvm::Regex after =
      compileCMakeRegex(patternText(editor, regex, Language::CMake, ".*", words));
  if (!before.isValid() || !after.isValid())
    return;
  // A list may hold paths from the folder or whole ones.
  const auto matcher = [](const llvm::Regex &pattern) {
    return [&](llvm::StringRef path) {
      return pattern.match(path) || pattern.match("/" + path.str());
    };
  };
  if (findChangedMatch(editor, matcher(before), matcher(before)) == nullptr)
    return;
  if (const Entry *file = findChangedMatch(editor, matcher(before), matcher(after))) {
    reportChangedMatch(editor, regex, *file);
    return;
  }
  for (const Span word : words)
    editor.replace({word.begin, word.begin + 1}, "m");
  if (editor.context().anyKept)
    editor.report(regex, Severity::Warning,
                  "now matches the renamed files, and not those that keep their names");
}

void reportBareExtensions(Editor &editor, Span span) {
  if (!editor.context().anyRenamed)
    return;
  for (const Span word : findExtensionWords(editor, span)) {
    const llvm::StringRef before = editor.view().take_front(word.begin);
    const llvm::StringRef after = editor.view().substr(word.end, 1);
    const bool isChoice =
        before.take_back(1).find_first_of("{(|,") == 0 && after.find_first_of("})|,?") == 0;
    const bool isWord = editor.entry().kind < EntryKind::Python &&
                        before.take_back(1).find_first_of(" \t=\";") == 0 &&
                        after.ltrim(" \t\r\n\");").empty();
    if (isChoice || isWord)
      editor.leave(word, Severity::Warning,
                   "stays; if it is the extension of files that are renamed, change it by hand");
  }
}

} // namespace musaport::build
