#pragma once

#include "base/characters.h"
#include "base/excluded_lines.h"
#include "base/plan.h"
#include "buildfiles/context.h"

namespace musaport::build {

/// Gathers the edits and findings of one build file. The first edit or finding settles its text:
/// later ones there are dropped, so passes go from the particular to the general.
class Editor {
public:
  Editor(const Context &context, const Entry &entry, const SourceText &source,
         std::vector<Span> comments);

  [[nodiscard]] const Context &context() const { return context_; }
  [[nodiscard]] const Entry &entry() const { return entry_; }
  [[nodiscard]] const SourceText &source() const { return source_; }
  [[nodiscard]] llvm::StringRef view() const { return source_.view(); }
  [[nodiscard]] llvm::StringRef text(Span span) const { return view().slice(span.begin, span.end); }
  /// The text outside comments, in order.
  [[nodiscard]] std::vector<Span> code() const;
  [[nodiscard]] llvm::ArrayRef<Span> comments() const { return comments_; }
  [[nodiscard]] bool isOpen(Span span) const;

  void replace(Span span, std::string text);
  /// Also takes the blanks before it, and its line if nothing else is there.
  void remove(Span span);
  void insert(std::size_t offset, std::string text);
  /// Adds lines before or after the statement at `statement`, indented like it.
  void addBefore(Span statement, llvm::ArrayRef<std::string> lines);
  void addAfter(Span statement, llvm::ArrayRef<std::string> lines);
  /// Puts double quotes around `span` if an edit so far lies in it.
  void quoteIfEdited(Span span);
  /// Lets a last pass fit the text of the edits so far to the places where they go.
  [[nodiscard]] llvm::MutableArrayRef<Edit> edits() { return plan_.edits; }
  /// Makes no edit, and keeps later passes from making one.
  void keep(Span span);

  void report(Span span, Severity severity, const std::string &message);
  /// Reports text that stays as it is.
  void leave(Span span, Severity severity, const std::string &message);

  FilePlan finish() &&;

private:
  [[nodiscard]] std::string indentOf(Span statement) const;

  const Context &context_;
  const Entry &entry_;
  const SourceText &source_;
  std::vector<Span> comments_;
  ExcludedLines excluded_;
  /// The end of each settled span, by its start.
  std::map<std::size_t, std::size_t> settled_;
  FilePlan plan_;
};

std::vector<Span> outsideComments(std::size_t size, llvm::ArrayRef<Span> comments);

/// Comments from a `#` that starts a word outside quotes.
std::vector<Span> findHashComments(llvm::StringRef text);

/// Visits each run of letters, digits, `_` and the characters of `more` in `span`.
void forEachName(llvm::StringRef view, Span span, llvm::function_ref<void(Span)> visit,
                 llvm::StringRef more = "");

} // namespace musaport::build
