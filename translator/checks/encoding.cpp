// This check finds GBK characters whose second byte is a backslash to a compiler, which then
// escapes a quote or joins a line to a comment.

#include "checks/checks.h"

namespace musaport {

void checkEncoding(const FileView &file, FindingSink &findings) {
  const llvm::StringRef view = file.source().view();
  for (const std::size_t offset : file.source().falseBackslashes()) {
    const Span *comment = findSpan(file.tokens().comments, offset);
    const char *effect = "take it for an escape";
    if (comment != nullptr) {
      if (view[comment->begin + 1] != '/' || !view.slice(offset + 1, comment->end).ltrim().empty())
        continue;
      effect = "join the next line to this comment";
    }
    findings.reportAlways(
        offset - 1, FindingId::Encoding, Severity::Warning, "GBK",
        std::string("this line is not UTF-8, so it is read as GBK, in which this byte and the 0x5C "
                    "after it are one character. Compilers see a backslash, and will ") +
            effect + "; save the file as UTF-8");
  }
}

} // namespace musaport
