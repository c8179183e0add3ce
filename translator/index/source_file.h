#pragma once

#include "base/excluded_lines.h"
#include "index/survey.h"

namespace musaport {

/// One source of a surveyed tree, scanned, for reading only. Tree-wide analyses read files as
/// this; rewrites and checks get a FileView, which adds what those analyses found.
class SourceFile {
public:
  /// Throws UserError and LimitError.
  SourceFile(const Survey &survey, const Entry &entry);
  SourceFile(const SourceFile &) = delete;
  SourceFile &operator=(const SourceFile &) = delete;

  [[nodiscard]] const Survey &survey() const { return survey_; }
  [[nodiscard]] const Tree &tree() const { return survey_.tree; }
  [[nodiscard]] const RuleSet &rules() const { return survey_.rules; }
  [[nodiscard]] const TranslationOptions &options() const { return survey_.options; }
  [[nodiscard]] Direction direction() const { return survey_.rules.direction(); }

  [[nodiscard]] const Entry &entry() const { return entry_; }
  [[nodiscard]] std::size_t index() const { return tree().indexOf(entry_); }
  [[nodiscard]] const FileSummary &summary() const { return survey_.files[index()]; }
  [[nodiscard]] const SourceText &source() const { return scanned_->text; }
  [[nodiscard]] const ScannedFile &tokens() const { return scanned_->tokens; }
  [[nodiscard]] const Syntax &syntax() const { return syntax_; }
  [[nodiscard]] const ExcludedLines &excludedLines() const { return excluded_; }

  /// False only if the file has none of these identifiers. It spares a pass the walk over tokens.
  [[nodiscard]] bool mayMention(llvm::ArrayRef<llvm::StringRef> names) const;
  /// Whether the text is part of a definition such as `#define cudaMalloc hipMalloc`.
  [[nodiscard]] bool isInAliasDefinition(std::size_t offset) const {
    return findSpan(aliasDefinitions_, offset) != nullptr;
  }
  /// Whether the text must stay: it is on an excluded line, in an alias definition, or in a file
  /// that is written for MUSA already.
  [[nodiscard]] bool isKept(std::size_t offset) const;
  /// The sources that a directive can include.
  [[nodiscard]] std::vector<const Entry *> sourcesIncludedBy(const Directive &directive) const;

private:
  const Survey &survey_;
  const Entry &entry_;
  std::shared_ptr<const ScannedSource> scanned_;
  Syntax syntax_;
  ExcludedLines excluded_;
  std::vector<Span> aliasDefinitions_;
};

} // namespace musaport
