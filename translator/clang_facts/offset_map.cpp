#include "clang_facts/offset_map.h"

namespace musaport {

OffsetMap::OffsetMap(llvm::ArrayRef<Edit> edits, std::size_t markSize) {
  std::size_t start = 0;
  const auto add = [&](Span original, std::size_t size, bool isNew) {
    if (size > 0)
      pieces_.push_back({start, original, isNew});
    start += size;
  };
  add({}, markSize, true);
  std::size_t done = 0;
  for (const Edit &edit : edits) {
    add({done, edit.span.begin}, edit.span.begin - done, false);
    add(edit.span, edit.text.size(), true);
    add(edit.copied, edit.copied.size(), false);
    done = edit.span.end;
  }
  add({done, SIZE_MAX}, 1, false);
}

const OffsetMap::Piece &OffsetMap::pieceAt(std::size_t offset) const {
  return *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::start));
}

std::size_t OffsetMap::toOriginal(std::size_t offset) const {
  const Piece &piece = pieceAt(offset);
  return piece.original.begin + (piece.isNew ? 0 : offset - piece.start);
}

Span OffsetMap::toOriginal(Span span) const {
  const std::size_t begin = toOriginal(span.begin);
  if (span.size() == 0)
    return {begin, begin};
  const Piece &last = pieceAt(span.end - 1);
  return {begin, std::max(begin, last.isNew ? last.original.end : toOriginal(span.end - 1) + 1)};
}

std::vector<Edit> OffsetMap::toOriginal(std::vector<Edit> edits) const {
  for (Edit &edit : edits) {
    if (isInsideNewText(edit.span.begin))
      return {};
    edit.span = toOriginal(edit.span);
  }
  return edits;
}

} // namespace musaport
