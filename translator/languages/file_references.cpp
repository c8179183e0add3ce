#include "languages/build_files.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport::build {
namespace {

constexpr std::size_t longestPath = 1024;

/// Where the plain part of the path that ends at `end` starts.
std::size_t startOfPath(const Editor &editor, std::size_t end) {
  std::size_t begin = end;
  for (; begin > 0 && end - begin < longestPath; --begin) {
    const char c = editor.view()[begin - 1];
    const bool isForeignLetter =
        c == '$' && !editor.source().bytes({begin - 1, begin}).contains('$');
    if (!isNamePart(c) && !isForeignLetter && !llvm::StringRef("./-+").contains(c))
      break;
  }
  return begin;
}

/// The inputs that a path can mean: the one beside the build file, or all whose paths end so.
std::vector<const Entry *> findMeant(const Editor &editor, const fs::path &path, bool isWhole) {
  const Tree &tree = editor.context().tree;
  if (const Entry *beside =
          tree.find((editor.entry().source().parent_path() / path).lexically_normal());
      isWhole && beside != nullptr)
    return {beside};
  std::vector<const Entry *> named;
  std::vector<const Entry *> ending;
  for (const std::size_t index : tree.withFileName(path.filename().native())) {
    named.push_back(&tree.entries()[index]);
    if (named.back()->path.ends_with(path.native()))
      ending.push_back(named.back());
  }
  return ending.empty() ? named : ending;
}

void follow(Editor &editor, Span extension) {
  const Context &context = editor.context();
  const Span whole{startOfPath(editor, extension.begin), extension.end};
  const char before = whole.begin > 0 ? editor.view()[whole.begin - 1] : ' ';
  const bool followsVariable = llvm::StringRef("*%?])}$@").contains(before);
  const llvm::StringRef stem = editor.text({whole.begin, extension.begin});
  const auto rename = [&] {
    editor.replace(extension, withOtherExtension(editor.text(extension).str()));
  };
  const bool mayBeGenerated = context.python.generatesSources && !context.keepsExtensions &&
                              editor.entry().kind == EntryKind::Python;
  if (stem.empty() || stem.ends_with("/") || (followsVariable && !stem.contains('/'))) {
    if (context.anyRenamed && context.anyKept)
      editor.report(whole, Severity::Warning,
                    "now matches the renamed files, and not those that keep their names");
    if (context.anyRenamed || mayBeGenerated)
      rename();
    return;
  }
  const auto meant = findMeant(editor, editor.source().utf8(whole), !followsVariable);
  const auto renamed =
      static_cast<std::size_t>(llvm::count_if(meant, std::mem_fn(&Entry::renamed)));
  // A name may hold a blank, or be made by the build.
  const bool isGenerated = mayBeGenerated && !stem.starts_with("//") && extension.size() == 3;
  if (meant.empty() ? isGenerated : renamed == meant.size())
    rename();
  else if (meant.empty() && context.anyRenamed)
    editor.leave(whole, Severity::Warning,
                 "is not among the inputs, so its name stays; change it if the file is renamed");
  else if (renamed > 0)
    editor.leave(whole, Severity::Warning,
                 "can mean a renamed file or one that keeps its name, so it stays");
  else if (!meant.empty() && extension.size() == 3 && editor.entry().kind < EntryKind::Python)
    editor.leave(whole, Severity::Warning,
                 "keeps its name, so the compiler must be told its language");
}

/// A quoted name with blanks in it, which startOfPath() would cut short.
bool followQuoted(Editor &editor, Span extension) {
  const llvm::StringRef view = editor.view();
  const char quote = view.data()[extension.end];
  const llvm::StringRef front = view.take_front(extension.begin).take_back(longestPath);
  const llvm::StringRef name = front.rsplit(quote).second;
  if ((quote != '"' && quote != '\'') || !name.contains(' '))
    return false;
  const auto meant =
      findMeant(editor, editor.source().utf8({extension.begin - name.size(), extension.end}), true);
  if (meant.empty() || !llvm::all_of(meant, std::mem_fn(&Entry::renamed)))
    return false;
  editor.replace(extension, std::filesystem::path(meant.front()->ported()).extension());
  return true;
}

} // namespace

void followRenamedFiles(Editor &editor, Span span) {
  const llvm::StringRef view = editor.view().take_front(span.end);
  const llvm::StringRef suffix = editor.context().direction.from().extension;
  for (auto at = view.find(suffix, span.begin); at != llvm::StringRef::npos;
       at = view.find(suffix, at + 1)) {
    const Span extension{at, at + suffix.size() +
                                 (view.substr(at + suffix.size()).starts_with("h") ? 1 : 0)};
    const llvm::StringRef rest = view.drop_front(extension.end);
    // x.cu.o is named after its source; x.cu.in and x.cu.cc keep their names.
    const bool goesOn =
        !rest.empty() &&
        (isNamePart(rest[0]) || rest[0] == '(' ||
         (rest.size() > 1 && rest[0] == '.' && isNamePart(rest[1]) &&
          !llvm::is_contained({"o", "obj", "d"}, rest.drop_front().take_while(isNamePart))));
    if (!goesOn && editor.isOpen(extension) && !followQuoted(editor, extension))
      follow(editor, extension);
  }
}

} // namespace musaport::build
