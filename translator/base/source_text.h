#pragma once

#include "base/encoding.h"
#include "base/finding.h"
#include "base/span.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace musaport {

/// A file's bytes, and an ASCII view of them for the lexer.
///
/// The view has one character for each code unit after the BOM. Whatever is not ASCII is masked,
/// so an offset in the view maps straight to the file, and no byte is ever transcoded.
class SourceText {
public:
  explicit SourceText(std::string bytes);

  [[nodiscard]] llvm::StringRef bytes() const { return bytes_; }
  /// Followed by a NUL, as Clang's lexer requires.
  [[nodiscard]] llvm::StringRef view() const { return isOwnView_ ? bytes_ : view_; }
  [[nodiscard]] std::size_t size() const { return view().size(); }
  /// UTF-16 without a byte-order mark counts as binary too.
  [[nodiscard]] bool isBinary() const { return isBinary_; }
  /// Where `text`, which is not empty, next stands in the view; or npos.
  [[nodiscard]] std::size_t find(llvm::StringRef text, std::size_t from = 0,
                                 std::size_t to = llvm::StringRef::npos) const;
  [[nodiscard]] bool contains(llvm::StringRef text) const {
    return find(text) != llvm::StringRef::npos;
  }

  [[nodiscard]] bool containsIn(llvm::ArrayRef<Span> spans, llvm::StringRef text) const {
    return std::ranges::any_of(spans, [&](Span span) {
      return find(text, span.begin, span.end) != llvm::StringRef::npos;
    });
  }

  /// Where byte 0x5C is read as the second half of a GBK character, though compilers see a
  /// backslash: after an odd number of bytes above 0x7F, on a line that is not UTF-8.
  [[nodiscard]] llvm::ArrayRef<std::size_t> falseBackslashes() const { return falseBackslashes_; }

  [[nodiscard]] llvm::StringRef bytes(Span span) const;
  [[nodiscard]] std::string utf8(Span span) const { return toUtf8(bytes(span), encoding_); }

  [[nodiscard]] Position positionOf(std::size_t offset) const;
  [[nodiscard]] std::size_t offsetOf(Position position) const;
  [[nodiscard]] std::size_t lineCount() const { return lineStarts().size(); }
  /// A line by its number, without its line end.
  [[nodiscard]] Span line(std::size_t number) const;
  /// The physical line that holds `offset`, with its line end.
  [[nodiscard]] Span lineAt(std::size_t offset) const;

  /// How that line ends, or failing that the one before it.
  [[nodiscard]] llvm::StringRef lineEndAt(std::size_t offset) const;

  /// The bytes with `edits` made. They must be sorted and must not overlap.
  [[nodiscard]] std::string apply(llvm::ArrayRef<Edit> edits) const;

private:
  void maskNarrowText();
  void maskLine(llvm::StringRef line, std::size_t offset);
  void maskWideText();
  [[nodiscard]] const std::vector<std::size_t> &lineStarts() const;

  std::string bytes_;
  /// Plain ASCII needs no mask, and no copy.
  bool isOwnView_;
  bool isBinary_ = false;
  Encoding encoding_;
  std::string view_;
  std::vector<std::size_t> falseBackslashes_;
  mutable std::vector<std::size_t> lineStarts_;
};

} // namespace musaport
