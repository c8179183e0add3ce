#include "report/patch.h"

#include "report/line_diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr std::size_t contextLines = 3;

/// A path as git spells it.
std::string gitPath(const std::string &path) {
  const auto isPlain = [](char c) { return c > ' ' && c < 0x7F && c != '"' && c != '\\'; };
  if (llvm::all_of(path, isPlain))
    return path;
  std::string text;
  llvm::raw_string_ostream out(text);
  out << '"';
  for (const char c : path) {
    if (isPlain(c) || c == ' ')
      out << c;
    else
      out << llvm::format("\\%03o", static_cast<unsigned char>(c));
  }
  return text + '"';
}

/// With their line ends.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

void printLines(llvm::raw_ostream &out, char mark, Lines lines) {
  for (const llvm::StringRef line : lines)
    out << mark << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printHunk(llvm::raw_ostream &out, llvm::ArrayRef<Change> changes, Lines before, Lines after) {
  const std::size_t lead = std::min(changes.front().before.begin, contextLines);
  const std::size_t tail = std::min(before.size() - changes.back().before.end, contextLines);
  const auto range = [&](Span Change::*side) {
    const Span span{(changes.front().*side).begin - lead, (changes.back().*side).end + tail};
    return std::to_string(span.begin + (span.size() > 0 ? 1 : 0)) + "," +
           std::to_string(span.size());
  };
  out << "@@ -" << range(&Change::before) << " +" << range(&Change::after) << " @@\n";
  std::size_t done = changes.front().before.begin - lead;
  for (const Change &change : changes) {
    printLines(out, ' ', before.slice(done, change.before.begin - done));
    printLines(out, '-', before.slice(change.before.begin, change.before.size()));
    printLines(out, '+', after.slice(change.after.begin, change.after.size()));
    done = change.before.end;
  }
  printLines(out, ' ', before.slice(done, tail));
}

void printHunks(llvm::raw_ostream &out, Lines before, Lines after) {
  const std::vector<Change> all = findChanges(before, after);
  for (llvm::ArrayRef<Change> rest = all; !rest.empty();) {
    std::size_t size = 1;
    while (size < rest.size() &&
           rest[size].before.begin - rest[size - 1].before.end <= 2 * contextLines)
      ++size;
    printHunk(out, rest.take_front(size), before, after);
    rest = rest.drop_front(size);
  }
}

} // namespace

std::string formatPatch(const Entry &entry, const fs::path &root, llvm::StringRef original,
                        llvm::StringRef ported) {
  const bool isLink = entry.kind == EntryKind::Link;
  if (isLink) {
    original = entry.link->original;
    ported = entry.link->ported;
  }
  const std::string from = entry.source().lexically_relative(root);
  const std::string to = std::filesystem::path(entry.ported()).lexically_relative(root);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "diff --git " << gitPath("a/" + from) << ' ' << gitPath("b/" + to) << '\n';
  if (entry.renamed)
    out << "rename from " << gitPath(from) << "\nrename to " << gitPath(to) << '\n';
  if (original == ported)
    return text;
  if (isLink)
    out << "index 0000000..0000000 120000\n";
  out << "--- " << gitPath("a/" + from) << "\n+++ " << gitPath("b/" + to) << '\n';
  printHunks(out, splitLines(original), splitLines(ported));
  return text;
}

std::string formatNewFile(const fs::path &relative, llvm::StringRef contents) {
  std::string text;
  llvm::raw_string_ostream out(text);
  const std::string path = gitPath("b/" + relative.native());
  out << "diff --git " << gitPath("a/" + relative.native()) << ' ' << path
      << "\nnew file mode 100644\n--- /dev/null\n+++ " << path << '\n';
  const std::vector<llvm::StringRef> lines = splitLines(contents);
  printHunk(out, Change{{}, {0, lines.size()}}, {}, lines);
  return text;
}

std::string formatRemoval(const Entry &entry, const fs::path &root, llvm::StringRef contents) {
  std::string text;
  llvm::raw_string_ostream out(text);
  const std::string name = entry.source().lexically_relative(root);
  out << "diff --git " << gitPath("a/" + name) << ' ' << gitPath("b/" + name)
      << "\ndeleted file mode 100644\n--- " << gitPath("a/" + name) << "\n+++ /dev/null\n";
  const std::vector<llvm::StringRef> lines = splitLines(contents);
  printHunk(out, Change{{0, lines.size()}, {}}, lines, {});
  return text;
}

} // namespace musaport
