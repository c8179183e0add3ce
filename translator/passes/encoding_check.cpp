#include "passes/passes.h"

namespace musaport {

void checkEncoding(Planner &planner) {
  const llvm::StringRef view = planner.source().view();
  for (const std::size_t offset : planner.source().falseBackslashes()) {
    const Span *comment = findSpan(planner.file().comments, offset);
    const char *effect = "take it for an escape";
    if (comment != nullptr) {
      if (view[comment->begin + 1] != '/' || !view.slice(offset + 1, comment->end).ltrim().empty())
        continue;
      effect = "join the next line to this comment";
    }
    planner.reportAlways(offset - 1, FindingId::Encoding, Severity::Warning, "GBK",
                         std::string("this GBK character ends in byte 0x5C, a backslash, so "
                                     "compilers will ") +
                             effect + "; save the file as UTF-8");
  }
}

} // namespace musaport
