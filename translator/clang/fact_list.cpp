#include "clang/fact_list.h"

#include "base/read_file.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::semantic {

void FactList::add(SemanticFact fact, bool hidesOthers) {
  if (const auto map = maps_.find(fact.file); map != maps_.end()) {
    fact.span = map->second.toOriginal(fact.span);
    fact.fix = map->second.toOriginal(std::move(fact.fix));
  }
  if (lines_.insert(formatFact(fact)).second && hidesOthers && !fact.fix.empty())
    newMends_.push_back(std::move(fact));
}

void FactList::startOver() {
  for (const SemanticFact &mend : std::exchange(newMends_, {})) {
    mendLines_.insert(formatFact(mend));
    edits_[mend.file].insert(mend.fix.begin(), mend.fix.end());
  }
  for (const auto &[file, edits] : edits_)
    maps_.insert_or_assign(file, OffsetMap(std::vector(edits.begin(), edits.end())));
  lines_ = mendLines_;
}

std::map<std::string, std::string> FactList::mendedTexts() const {
  std::map<std::string, std::string> texts;
  for (const auto &[file, edits] : edits_) {
    std::string &text = texts[file] = readFile(file);
    for (const Edit &edit : llvm::reverse(edits))
      text.replace(edit.span.begin, edit.span.size(), edit.text);
  }
  return texts;
}

std::string FactList::text() const {
  return llvm::join(lines_, "");
}

} // namespace musaport::semantic
