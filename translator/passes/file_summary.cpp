#include "passes/file_summary.h"

#include "guards/outliner.h"
#include "scan/functions.h"

namespace musaport {

FileSummary::FileSummary(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> includes) {
  llvm::SmallVector<std::uint32_t, 2048> words;
  const auto end = [&] { return static_cast<std::uint32_t>(words.size()); };
  for (const Directive &directive : file.directives)
    if ((directive.name == "define" || directive.name == "undef") && !directive.tokens.empty())
      words.push_back(guards::shortKeyOf(directive.tokens.front().text()));
  macrosEnd_ = end();
  for (const Function &function : findFunctions(file))
    if (function.name->isIdentifier())
      words.push_back(guards::shortKeyOf(function.name->text()));
  definedEnd_ = end();
  llvm::append_range(words, includes);
  includesEnd_ = end();
  NameSet::appendHashes(file, words);
  words_.assign(words.begin(), words.end());
  hasGuards_ = guards::hasGuards(file, names());
}

} // namespace musaport
