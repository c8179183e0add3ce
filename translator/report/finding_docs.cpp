#include "report/finding_docs.h"

#include "base/embedded_files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace musaport {
namespace {

std::string firstParagraph(llvm::StringRef text) {
  return llvm::join(llvm::split(text.split("\n\n").first.trim(), '\n'), " ");
}

} // namespace

FindingDocs docsOf(FindingId id) {
  const llvm::StringRef page = findingsPage().front().text;
  const llvm::StringRef rest = page.split(("\n### " + spelling(id) + "\n").str()).second;
  return {rest.split("\n##").first.trim()};
}

std::string FindingDocs::plain() const {
  const llvm::Regex link(R"(\[([^]]+)\]\([a-z#][^)]*\))");
  std::string text;
  bool isCode = false;
  for (const llvm::StringRef line : llvm::split(markdown, '\n')) {
    if (line.starts_with("```")) {
      isCode = !isCode;
      continue;
    }
    std::string words = line.str();
    while (!isCode && link.match(words))
      words = link.sub("\\1", words);
    text.append(isCode ? "    " : "").append(words).append("\n");
  }
  return text;
}

std::string FindingDocs::summary() const {
  return firstParagraph(plain());
}

std::string FindingDocs::remedy() const {
  return firstParagraph(llvm::StringRef(plain()).split("\nRemedy: ").second);
}

} // namespace musaport
