#pragma once

#include "base/excluded_lines.h"
#include "base/plan.h"
#include "passes/include_resolver.h"
#include "passes/kept_spans.h"
#include "passes/options.h"
#include "passes/tree_facts.h"
#include "scan/functions.h"

#include <functional>

namespace musaport {

/// What planning any file of a tree may consult.
struct TreeContext {
  const Tree &tree;
  const RuleSet &rules;
  const TreeFacts &facts;
  const IncludeResolver &includes;
  const TranslationOptions &options;
  /// Where an entry's support headers would be among the inputs.
  std::function<std::filesystem::path(const Entry &)> supportFolder;
  bool deliversSupport = true;
  /// The build file that seems to install a header, or null. It may be empty.
  std::function<const Entry *(const Entry &)> installerOf;

  [[nodiscard]] const FileSummary &summaryOf(const Entry &entry) const {
    return facts.files[tree.indexOf(entry)];
  }
};

/// Takes the passes' proposals for one file, and holds back those that touch text which must stay.
class Planner {
public:
  Planner(const TreeContext &context, const Entry &entry, const SourceText &source);

  [[nodiscard]] const TreeContext &context() const { return context_; }
  [[nodiscard]] const RuleSet &rules() const { return context_.rules; }
  [[nodiscard]] const TranslationOptions &options() const { return context_.options; }
  [[nodiscard]] Direction direction() const { return context_.rules.direction(); }
  [[nodiscard]] const Entry &entry() const { return entry_; }
  [[nodiscard]] const SourceText &source() const { return source_; }
  [[nodiscard]] const ScannedFile &file() const { return file_; }
  [[nodiscard]] const guards::FileGuards &guards() const { return guards_; }
  /// Empty without the semantic pass.
  [[nodiscard]] const FileSemantics &semantics() const;
  [[nodiscard]] const std::vector<Function> &functions() const;
  [[nodiscard]] const std::vector<Span> &deviceBodies() const { return deviceBodies_; }
  /// Visits each token of the code and of the directives. The directive is null for code.
  template <typename Visit>
  void forEachToken(const Visit &visit) const {
    for (Cursor at(file_.code, 0); !at.atEnd(); at.advance())
      visit(at, static_cast<const Directive *>(nullptr));
    for (const Directive &directive : file_.directives)
      for (Cursor at(directive.tokens, 0); !at.atEnd(); at.advance())
        visit(at, &directive);
  }
  /// The same for those that `isWanted`, which keeps the loop over the others tight.
  template <typename IsWanted, typename Visit>
  void forEachToken(const IsWanted &isWanted, const Visit &visit) const {
    const auto search = [&](llvm::ArrayRef<Token> run, const Directive *directive) {
      for (const Token &token : run)
        if (isWanted(token))
          visit(Cursor(run, token), directive);
    };
    search(file_.code, nullptr);
    for (const Directive &directive : file_.directives)
      search(directive.tokens, &directive);
  }
  /// False only if the file has none of these identifiers.
  [[nodiscard]] bool mayMention(std::initializer_list<llvm::StringRef> names) const;
  [[nodiscard]] bool isInDeviceBody(std::size_t offset) const {
    return findSpan(deviceBodies_, offset) != nullptr;
  }
  /// Whether edits here are held back.
  [[nodiscard]] bool isKept(std::size_t offset) const;

  /// Gives a token a new spelling, around its line splices. Where the text must stay, it reports
  /// that and returns false.
  bool respell(const Token &token, llvm::StringRef spelling);

  /// Makes an edit, and keeps later passes from editing or reporting its text.
  void settle(Edit edit);
  [[nodiscard]] bool isSettled(Span span) const;
  /// Takes back the new spellings in `span`, for a pass that moves that text.
  std::vector<Edit> takeRespellings(Span span);
  /// Edits that start at one place are made in the order given.
  void edit(Edit edit) { insertions_.push_back(std::move(edit)); }
  /// The text at `offset` uses a support header.
  void need(llvm::StringRef header, std::size_t offset) { needs_.emplace_back(header, offset); }
  [[nodiscard]] const std::vector<std::pair<std::string, std::size_t>> &needs() const {
    return needs_;
  }
  /// For its counts and support headers.
  [[nodiscard]] FilePlan &plan() { return plan_; }

  /// A risk on the target. Dropped where the target does not compile the text, or it was written
  /// for MUSA.
  void reportHazard(std::size_t offset, FindingId id, llvm::StringRef name, std::string message,
                    Severity severity = Severity::Warning);
  /// Dropped on excluded lines, and only a note where guards keep the text from the target.
  void report(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
              std::string message);
  void reportAlways(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
                    std::string message);
  /// A framework's CUDA back end cannot build for MUSA, unless the build may choose another branch.
  Severity severityOfFramework(std::size_t offset);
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
  std::optional<std::vector<Span>> vendorBranches_;
  std::optional<std::vector<Span>> backEndChoices_;
  const guards::FileGuards &guards_;
  mutable std::optional<std::vector<Function>> functions_;
  std::map<std::size_t, Edit> respellings_;
  std::vector<Edit> insertions_;
  /// The end of each settled span, by its start.
  std::map<std::size_t, std::size_t> settled_;
  std::vector<std::pair<std::string, std::size_t>> needs_;
  FilePlan plan_;
};

} // namespace musaport
