#pragma once

#include "base/characters.h"
#include "base/excluded_lines.h"
#include "base/plan.h"
#include "edit/edit_set.h"
#include "languages/context.h"

namespace musaport::build {

/// One build file as its porters see it: its text, and the edits and findings so far. It adds what
/// line-based languages need to an EditSet, whose rules hold: the first claim to a span wins.
class Editor {
public:
  Editor(const Context &context, const Entry &entry, const SourceText &source,
         std::vector<Span> comments);

  [[nodiscard]] const Context &context() const { return context_; }
  [[nodiscard]] const RuleSet &rules() const { return context_.rules; }
  [[nodiscard]] const Entry &entry() const { return entry_; }
  [[nodiscard]] const SourceText &source() const { return source_; }
  [[nodiscard]] llvm::StringRef view() const { return source_.view(); }
  [[nodiscard]] llvm::StringRef text(Span span) const { return view().slice(span.begin, span.end); }
  /// The text outside comments, in order.
  [[nodiscard]] std::vector<Span> code() const;
  [[nodiscard]] llvm::ArrayRef<Span> comments() const { return comments_; }
  [[nodiscard]] bool isOpen(Span span) const { return edits_.isUnclaimed(span); }

  void replace(Span span, std::string text) { edits_.replace(span, std::move(text)); }
  /// Also takes the blanks before it, and its line if nothing else is there.
  void remove(Span span);
  void insert(std::size_t offset, std::string text);
  /// Adds lines before or after the statement at `statement`, indented like it.
  void addBefore(Span statement, llvm::ArrayRef<std::string> lines);
  void addAfter(Span statement, llvm::ArrayRef<std::string> lines);
  /// The edits so far, for a caller that must quote or escape them.
  [[nodiscard]] EditSet &edits() { return edits_; }
  /// Makes no edit, and keeps later passes from making one.
  void keep(Span span) { edits_.keep(span); }

  void report(Span span, Severity severity, const std::string &message);
  /// Reports a finding that is not about the build. Its message is whole.
  void report(Finding finding);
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
  EditSet edits_;
  FilePlan plan_;
};

std::vector<Span> outsideComments(std::size_t size, llvm::ArrayRef<Span> comments);

/// Comments from a `#` that starts a word outside quotes.
std::vector<Span> findHashComments(llvm::StringRef text);

/// Visits each run of letters, digits, `_` and the characters of `more` in `span`.
void forEachName(llvm::StringRef view, Span span, llvm::function_ref<void(Span)> visit,
                 llvm::StringRef more = "");

} // namespace musaport::build
