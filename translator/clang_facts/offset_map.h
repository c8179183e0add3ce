#pragma once

#include "base/span.h"

#include "llvm/ADT/ArrayRef.h"

namespace musaport {

/// Leads from a byte of an edited text back to the text that the edits were made in.
class OffsetMap {
public:
  OffsetMap() : OffsetMap(llvm::ArrayRef<Edit>()) {}
  /// The edits are sorted and apart. Their offsets leave out a byte-order mark of `markSize` bytes,
  /// and so do the results.
  explicit OffsetMap(llvm::ArrayRef<Edit> edits, std::size_t markSize = 0);

  /// New text leads to the start of what it has replaced.
  [[nodiscard]] std::size_t toOriginal(std::size_t offset) const;
  /// A span that ends in new text takes in all that this has replaced.
  [[nodiscard]] Span toOriginal(Span span) const;
  /// Empty if an edit would have to be made inside new text.
  [[nodiscard]] std::vector<Edit> toOriginal(std::vector<Edit> edits) const;

  [[nodiscard]] bool isNew(std::size_t offset) const { return pieceAt(offset).isNew; }
  /// The same, but false for the first byte of new text, before which there is still room.
  [[nodiscard]] bool isInsideNewText(std::size_t offset) const {
    return isNew(offset) && pieceAt(offset).start != offset;
  }

private:
  /// A run of the edited text, with the span of the original that it copies or replaces.
  struct Piece {
    std::size_t start;
    Span original;
    bool isNew;
  };

  [[nodiscard]] const Piece &pieceAt(std::size_t offset) const;

  std::vector<Piece> pieces_;
};

} // namespace musaport
