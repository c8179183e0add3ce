#pragma once

#include "base/plan.h"
#include "passes/include_resolver.h"
#include "passes/kept_spans.h"
#include "passes/tree_facts.h"

namespace musaport {

/// What planning any file of a tree may consult.
struct TreeContext {
  const Tree &tree;
  const RuleSet &rules;
  const TreeFacts &facts;
  const IncludeResolver &includes;
  bool keepExtensions = false;
};

/// Takes the passes' proposals for one file, and holds back those that touch text which must stay.
class Planner {
public:
  Planner(const TreeContext &context, const Entry &entry, const SourceText &source);

  [[nodiscard]] const TreeContext &context() const { return context_; }
  [[nodiscard]] const RuleSet &rules() const { return context_.rules; }
  [[nodiscard]] const Entry &entry() const { return entry_; }
  [[nodiscard]] const SourceText &source() const { return source_; }
  [[nodiscard]] const ScannedFile &file() const { return file_; }
  [[nodiscard]] bool isInDeviceBody(std::size_t offset) const {
    return findSpan(deviceBodies_, offset) != nullptr;
  }
  /// Whether edits here are held back.
  [[nodiscard]] bool isKept(std::size_t offset) const;

  /// Gives a token a new spelling, around its line splices. Where the text must stay, it reports
  /// that and returns false.
  bool respell(const Token &token, llvm::StringRef spelling);

  /// Dropped on excluded lines.
  void report(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
              std::string message);
  void reportAlways(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
                    std::string message);
  /// Reports what a row's status and advice call for, if anything.
  void reportRule(std::size_t offset, const Rule &rule, llvm::StringRef name);

  FilePlan finish() &&;

private:
  const TreeContext &context_;
  const Entry &entry_;
  const SourceText &source_;
  ScannedFile file_;
  ExcludedLines excluded_;
  std::vector<Span> aliases_;
  std::vector<Span> deviceBodies_;
  FilePlan plan_;
};

} // namespace musaport
