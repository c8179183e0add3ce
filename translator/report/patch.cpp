#include "report/patch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

using Lines = llvm::ArrayRef<llvm::StringRef>;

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

void printHunk(llvm::raw_ostream &out, std::size_t first, Lines before, Lines after) {
  out << "@@ -" << first + 1 << ',' << before.size() << " +" << first + 1 << ',' << after.size()
      << " @@\n";
  while (!before.empty()) {
    const bool isSame = before[0] == after[0];
    std::size_t size = 1;
    while (size < before.size() && (before[size] == after[size]) == isSame)
      ++size;
    printLines(out, isSame ? ' ' : '-', before.take_front(size));
    if (!isSame)
      printLines(out, '+', after.take_front(size));
    before = before.drop_front(size);
    after = after.drop_front(size);
  }
}

/// No edit adds or removes a line, so lines pair up by number.
void printHunks(llvm::raw_ostream &out, Lines before, Lines after) {
  std::vector<std::pair<std::size_t, std::size_t>> hunks;
  for (std::size_t line = 0; line < before.size(); ++line) {
    if (before[line] == after[line])
      continue;
    const std::size_t first = line - std::min(line, contextLines);
    if (hunks.empty() || first > hunks.back().second)
      hunks.emplace_back(first, 0);
    hunks.back().second = std::min(line + contextLines + 1, before.size());
  }
  for (const auto &[first, last] : hunks)
    printHunk(out, first, before.slice(first, last - first), after.slice(first, last - first));
}

} // namespace

std::string formatPatch(const Entry &entry, const fs::path &root, llvm::StringRef original,
                        llvm::StringRef ported) {
  const bool isLink = entry.kind == EntryKind::Link;
  if (isLink) {
    original = entry.linkTarget.native();
    ported = entry.portedLinkTarget.native();
  }
  const std::string from = entry.source.lexically_relative(root);
  const std::string to = entry.ported().lexically_relative(root);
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

} // namespace musaport
