#include "workspace/own_changes.h"

#include "llvm/ADT/STLExtras.h"

#include <vector>

namespace musaport {
namespace {

class Lines {
public:
  explicit Lines(llvm::StringRef text) : text_(text) {
    for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1)
      starts_.push_back(at);
    starts_.push_back(text.size());
  }

  [[nodiscard]] llvm::StringRef range(std::size_t start, std::size_t count) const {
    return text_.slice(starts_.at(start), starts_.at(start + count));
  }
  [[nodiscard]] llvm::StringRef from(std::size_t start) const {
    return text_.substr(starts_.at(start));
  }

private:
  llvm::StringRef text_;
  std::vector<std::size_t> starts_;
};

/// Lines that are added where a change starts or ends lie outside it.
bool endsBefore(const LineChange &one, const LineChange &other) {
  return one.start + one.count <= other.start;
}

} // namespace

std::array<std::string, 3> withOwnChanges(const ThreeTexts &texts, llvm::ArrayRef<LineChange> edits,
                                          llvm::ArrayRef<LineChange> portChanges) {
  const Lines edited(texts[0]);
  const Lines last(texts[1]);
  const Lines latest(texts[2]);
  std::string newEdited;
  std::string newLast;
  // The lines up to which each text is copied, and the last edit that has been passed.
  std::size_t inEdited = 0;
  std::size_t inLast = 0;
  LineChange passed;
  const auto usesRegisters = [&](const LineChange &edit) {
    return edited.range(edit.newStart, edit.newCount).contains("__ptx_");
  };
  for (const LineChange &change : portChanges) {
    for (; !edits.empty() && endsBefore(edits.front(), change); edits = edits.drop_front())
      passed = edits.front();
    const llvm::StringRef added = latest.range(change.newStart, change.newCount);
    const bool isOwn =
        added.contains("musaport_") || last.range(change.start, change.count).contains("musaport_");
    // An edit that names a lowering's variables belongs to that lowering, wherever it stands.
    const bool meetsEdit =
        (passed.start + passed.count == change.start && usesRegisters(passed)) ||
        (!edits.empty() &&
         (!endsBefore(change, edits.front()) ||
          (edits.front().start == change.start + change.count && usesRegisters(edits.front()))));
    if (!isOwn || meetsEdit)
      continue;
    const std::size_t start =
        passed.newStart + passed.newCount + (change.start - passed.start - passed.count);
    newEdited.append(edited.range(inEdited, start - inEdited)).append(added);
    newLast.append(last.range(inLast, change.start - inLast)).append(added);
    inEdited = start + change.count;
    inLast = change.start + change.count;
  }
  return {newEdited.append(edited.from(inEdited)), newLast.append(last.from(inLast)),
          texts[2].str()};
}

} // namespace musaport
