#include "pipeline/plan_embedded.h"

#include "checks/checks.h"
#include "edit/embedded_code.h"
#include "rewrite/support_includes.h"

namespace musaport {
namespace {

/// The text is ported alone, so its includes of the tree's renamed files were not found.
void followIncludesOfTree(const Tree &tree, const FileView &file, FilePlan &plan) {
  llvm::erase_if(plan.findings, [&](const Finding &finding) {
    const std::filesystem::path path = finding.name;
    if (finding.id != FindingId::UnportedInclude || !hasCudaExtension(path) ||
        llvm::none_of(tree.withFileName(path.filename().native()),
                      [&](std::size_t index) { return tree.entries()[index].renamed; }))
      return false;
    const std::size_t end = file.source().offsetOf(finding.position) + 1 + finding.name.size();
    const std::string extension = path.extension();
    plan.edits.push_back({{end - extension.size(), end}, withOtherExtension(extension)});
    return true;
  });
  std::ranges::stable_sort(plan.edits, {}, [](const Edit &edit) { return edit.span.begin; });
}

void appendLiteral(const Token &literal, llvm::StringRef view, EmbeddedCode &code) {
  const Span whole = literal.span();
  const llvm::StringRef written = view.slice(whole.begin, whole.end);
  const std::size_t quote = written.find('"');
  if (!written.take_front(quote).ends_with("R")) {
    code.startLiteral([](llvm::StringRef text) { return withEscapes(text, '"', false); });
    code.appendEscaped(view, {whole.begin + quote + 1, whole.begin + written.rfind('"')});
    return;
  }
  const std::size_t open = written.find('(');
  const std::size_t close = written.rfind(')');
  code.startLiteral([end = written.substr(close)](llvm::StringRef text) {
    return text.contains(end) ? std::nullopt : std::optional(text.str());
  });
  if (open < close && close != llvm::StringRef::npos)
    code.appendPlain(view, {whole.begin + open + 1, whole.begin + close});
}

} // namespace

FilePlan planEmbeddedCode(const TreeFacts &facts, const Entry &holder, const std::string &text) {
  std::vector<Entry> entries;
  entries.push_back({.path = holder.path + ".cu",
                     .foundIn = holder.foundIn,
                     .kind = EntryKind::Source,
                     .text = &text});
  Tree tree(holder.source().parent_path(), std::move(entries), facts.tree.direction());
  TranslationOptions options = facts.options;
  options.inlinesSupport = true;
  options.isEmbedded = true;
  options.keptCards = facts.portedAs.choice;
  Survey survey = surveyTree(tree, facts.rules, options, {}, 1);
  survey.own.merge(facts.own);
  survey.libraries.merge(facts.libraries);
  survey.libraries.usesPyTorch |= holder.kind == EntryKind::Python;
  const TreeFacts own = analyse(std::move(survey), 1);
  const FileView file(own, tree.entries().front());
  Draft draft(file);
  rewriteSource(file, draft);
  includeSupport(file, draft, IncludedNeeds(own, 1),
                 {[&] { return tree.root(); }, true, []() -> const Entry * { return nullptr; }});
  runChecks(file, draft.findings);
  FilePlan plan{std::move(draft.edits).finish(), std::move(draft.findings).finish()};
  followIncludesOfTree(facts.tree, file, plan);
  return plan;
}

void portKernelStrings(const FileView &file, Draft &draft) {
  if (!file.survey().libraries.usesNvrtc || file.options().aliases ||
      file.rules().findName("nvrtcCreateProgram") == nullptr)
    return;
  const auto isString = [](const Token &token) { return token.kind() == TokenKind::String; };
  file.tokens().forEachToken(isString, [&](const Cursor &at, const Directive *) {
    if (isString(at[-1]) || file.isKept(at->span().begin))
      return;
    EmbeddedCode code;
    Span whole = at->span();
    for (std::ptrdiff_t i = 0; isString(at[i]); ++i) {
      appendLiteral(at[i], file.source().view(), code);
      whole.end = at[i].span().end;
    }
    const llvm::StringRef text = code.text();
    const bool isKernelSource =
        ((text.contains("__global__") || text.contains("__device__")) && text.contains('(')) ||
        text.contains("#include");
    if (!isKernelSource)
      return;
    std::vector<Finding> findings;
    code.carryBack(planEmbeddedCode(file.facts(), file.entry(), code.text()), file.source(),
                   draft.edits, findings);
    for (Finding &finding : findings)
      draft.findings.report(file.source().offsetOf(finding.position), finding.id, finding.severity,
                            finding.name, std::move(finding.message), finding.library);
    draft.findings.mute(whole);
  });
}

} // namespace musaport
