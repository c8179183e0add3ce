#pragma once

// Programs keep kernels in string literals, for NVRTC or PyTorch to compile while they run. Such
// text is decoded, ported as a source of its own, and its edits are carried back into the literal.

#include "base/plan.h"
#include "base/source_text.h"
#include "edit/edit_set.h"

#include <functional>

namespace musaport {

/// What one or more adjacent literals hold, with the place in their file of each character.
class EmbeddedCode {
public:
  /// How new text must be written in a literal, or nothing if it cannot be.
  using Escape = std::function<std::optional<std::string>(llvm::StringRef)>;

  /// What is appended next stands in a literal of this kind.
  void startLiteral(Escape escape) { escapes_.emplace_back(text_.size(), std::move(escape)); }
  /// Text that stands for itself.
  void appendPlain(llvm::StringRef view, Span origin);
  /// Text in which a backslash starts an escape, as in C++ and in Python.
  void appendEscaped(llvm::StringRef view, Span origin);
  /// One character that is written as several.
  void appendCharacter(char c, Span origin);
  /// A part that the program fills in. It reads as a name, and no edit may touch it.
  void appendPlaceholder(Span origin);

  [[nodiscard]] const std::string &text() const { return text_; }

  /// Makes the edits of `plan`, which is for text(), in the file, and adds its findings to
  /// `findings`. If one edit cannot be made, none is, and a finding says so.
  void carryBack(FilePlan plan, const SourceText &file, EditSet &edits,
                 std::vector<Finding> &findings) const;

private:
  [[nodiscard]] Span originOf(Span span) const;

  std::string text_;
  std::vector<Span> origins_;
  std::vector<Span> placeholders_;
  std::vector<std::pair<std::size_t, Escape>> escapes_;
};

/// Spells text for a literal in which a backslash starts an escape.
std::string withEscapes(llvm::StringRef text, char quote, bool keepsLineEnds);

} // namespace musaport
