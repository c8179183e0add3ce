#pragma once

// A port never prints a file anew. It gathers edits against the original text, and makes them all
// at once, so that every other byte stays as it was. C++ sources and build files both gather theirs
// in an EditSet. Findings about C++ go to a FindingSink (finding_sink.h).

#include "edit/span_set.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace musaport {

/// The edits of one file. Where they meet:
///
/// 1. To replace or keep a span is to claim it. The first claim wins, and one that overlaps it is
///    refused whole. So passes run from the particular to the general.
/// 2. An insertion claims nothing. Those at one place are made in the order given, and before a
///    replacement that starts there. One inside replaced text follows the replacement.
/// 3. A copy has the replacements made in it, whether they are asked for before or after it. Inside
/// a
///    span that is marked as moved, they are made only in the copies.
class EditSet {
public:
  /// `view` is that of the file's SourceText.
  explicit EditSet(llvm::StringRef view) : view_(view) {}

  [[nodiscard]] bool isUnclaimed(Span span) const { return !claimed_.overlaps(span); }
  /// Whether `span` has words, and the edits so far leave it only blanks and line splices.
  [[nodiscard]] bool empties(Span span) const;
  /// False if the claim is refused.
  bool replace(Span span, std::string text);
  void keep(Span span) { claimed_.add(span); }

  void insert(std::size_t offset, std::string text);
  /// Inserts the file's own bytes from `original`, in whatever encoding they are.
  void insertCopy(std::size_t offset, Span original);
  /// Marks text that stays as a comment, while parts of it are copied into new code.
  void markMoved(Span span) { moved_.push_back(span); }
  /// The same, but the text goes.
  void removeMoved(Span span) {
    markMoved(span);
    removed_.push_back(span);
  }

  /// Puts `quote` on both sides of `span`, outside all insertions so far, if any edit lies in it.
  void quoteIfEdited(Span span, llvm::StringRef quote);
  /// Lets a language escape the new text so far for the places where it goes.
  void escapeNewText(llvm::function_ref<void(std::size_t offset, std::string &text)> escape);

  /// Sorted and apart, as SourceText::apply() takes them.
  std::vector<Edit> finish() &&;

private:
  llvm::StringRef view_;
  SpanSet claimed_;
  std::vector<Edit> edits_;
  std::vector<Span> moved_;
  std::vector<Span> removed_;
};

} // namespace musaport
