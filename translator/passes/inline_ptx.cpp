#include "passes/passes.h"
#include "passes/support_headers.h"
#include "ptx/print.h"

namespace musaport {
namespace {

/// Turns one statement into a comment, and writes its lowering after it.
class StatementWriter {
public:
  StatementWriter(Planner &planner, const ptx::Lowering &lowering)
      : planner_(planner), lowering_(lowering), view_(planner.source().view()),
        span_(lowering.statement.span()), respellings_(planner.takeRespellings(span_)) {
    const Span line = planner.source().lineAt(span_.begin);
    newLine_ =
        (lowering.macro != nullptr ? " \\" : "") + planner.source().lineEndAt(span_.begin).str() +
        view_.drop_front(line.begin).take_while([](char c) { return c == ' ' || c == '\t'; }).str();
    if (lowering.macro != nullptr && line.contains(lowering.macro->span.begin))
      newLine_ += "  ";
  }

  void run() {
    // The semicolon goes with the statement, since after a block it would part an `if` from its
    // `else`.
    const llvm::ArrayRef<Token> run =
        lowering_.macro != nullptr ? lowering_.macro->tokens : planner_.file().code;
    const Cursor last(run,
                      static_cast<std::size_t>(&lowering_.statement.tokens.back() - run.data()));
    const bool hasSemicolon =
        last[1].is(";") && view_.slice(span_.end, last[1].span().begin).trim(" \t").empty();
    if (hasSemicolon)
      span_.end = last[1].span().end;
    commentOut();

    const ptx::AsmAlias *alias = lowering_.statement.alias;
    const bool endsInSemicolon = hasSemicolon || (alias != nullptr && alias->endsStatement);
    for (const ptx::cxx::Line &line : ptx::cxx::print(lowering_.code, endsInSemicolon)) {
      append(newLine_);
      for (const ptx::cxx::Piece &piece : line) {
        append(piece.text);
        if (piece.operand)
          writeOperand(lowering_.statement.operands[*piece.operand].expression);
      }
    }
  }

private:
  void commentOut() {
    planner_.edit({{span_.begin, span_.begin}, "/* "});
    // Comments do not nest, and a line splice between the two characters would not part them.
    for (std::size_t i = span_.begin; i + 1 < span_.end; ++i)
      if ((view_[i] == '*' && (view_[i + 1] == '/' || view_[i + 1] == '\\')) ||
          (view_[i] == '/' && view_[i + 1] == '*'))
        planner_.edit({{i + 1, i + 1}, " "});
    append(" */");
  }

  void append(std::string text, Span copied = {}) {
    planner_.edit({{span_.end, span_.end}, std::move(text), copied});
  }

  /// On one line and without comments, with its names translated.
  void writeOperand(llvm::ArrayRef<Token> expression) {
    int depth = 0;
    const bool hasComma = llvm::any_of(expression, [&](const Token &token) {
      depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
      return depth == 0 && token.is(",");
    });
    append(hasComma ? "(" : "");
    for (Cursor at(expression, 0); !at.atEnd(); at.advance()) {
      const std::string gap = at.index() > 0 && at[-1].span().end != at->span().begin ? " " : "";
      const auto edit = std::ranges::lower_bound(respellings_, at->span().end, {},
                                                 [](const Edit &each) { return each.span.end; });
      const bool isRespelled = edit != respellings_.end() && edit->span.end == at->span().end;
      append(gap, {at->span().begin, isRespelled ? edit->span.begin : at->span().end});
      if (isRespelled)
        append(edit->text);
    }
    append(hasComma ? ")" : "");
  }

  Planner &planner_;
  const ptx::Lowering &lowering_;
  llvm::StringRef view_;
  Span span_;
  std::vector<Edit> respellings_;
  std::string newLine_;
};

/// Asks for the headers behind the lowering's names, and reports those that MUSA may lack.
void accountForNames(Planner &planner, const ptx::Lowering &lowering) {
  const std::size_t offset = lowering.statement.span().begin;
  for (const std::string &name : ptx::cxx::exportedNames(lowering.code))
    planner.need(headerExporting(name), offset);
  for (const std::string &name : ptx::cxx::calledFunctions(lowering.code)) {
    const Rule *rule = planner.rules().findName(name);
    if (rule != nullptr && rule->status >= Status::Unlisted)
      planner.report(offset, FindingId::UnlistedApi, Severity::Warning, name,
                     cite(lowering.instruction) + " becomes a call of " + cite(name) +
                         ", which is not known to exist in MUSA");
  }
}

} // namespace

bool mayHaveAsm(const TreeFacts &facts, const FileSummary &file) {
  const auto isMentioned = [&](llvm::StringRef name) { return file.names().mayHave(name); };
  return isMentioned("asm") || isMentioned("__asm") || isMentioned("__asm__") ||
         llvm::any_of(facts.macroRoles.asmAliases.keys(), isMentioned);
}

std::vector<ptx::Lowering> findLowerings(const Planner &planner) {
  const TreeFacts &facts = planner.context().facts;
  if (!mayHaveAsm(facts, planner.context().summaryOf(planner.entry())))
    return {};
  auto lowerings =
      ptx::lowerFile(planner.file(), planner.deviceBodies(),
                     hasCudaExtension(planner.entry().source()), facts.macroRoles.asmAliases);
  const auto strings =
      lowerings.empty() ? std::vector<StringizedSource>() : findStringizedSource(planner);
  for (ptx::Lowering &lowering : lowerings) {
    if (!lowering.isLowered())
      continue;
    if (!planner.options().lowersPtx)
      lowering.refusal =
          planner.options().aliases
              ? "an alias header cannot rewrite it. 'musaport translate' makes it C++"
              : "of --no-lower-ptx. Without that option it becomes C++";
    else if (llvm::any_of(lowering.statement.tokens,
                          [&](const Token &token) { return planner.isKept(token.span().begin); }))
      lowering.refusal = "this text is not edited. Rewrite it in C++ or with Math API calls";
    else if (llvm::any_of(strings, [&](const StringizedSource &source) {
               return source.text.contains(lowering.statement.span().begin);
             }))
      lowering.refusal = "a macro turns it into a string, which cannot use the support headers. "
                         "Move the source to a file and port that";
    else if (llvm::any_of(ptx::cxx::exportedNames(lowering.code),
                          [](const std::string &name) { return headerExporting(name).empty(); }))
      lowering.refusal =
          "this form of it has no lowering. Rewrite it in C++ or with Math API calls";
  }
  return lowerings;
}

void translateInlinePtx(Planner &planner) {
  for (const ptx::Lowering &lowering : findLowerings(planner)) {
    const std::size_t offset = lowering.statement.span().begin;
    if (!lowering.isLowered()) {
      planner.report(offset, FindingId::InlinePtx, Severity::Error, lowering.instruction,
                     "inline PTX " +
                         (lowering.instruction == "asm" ? "" : cite(lowering.instruction) + " ") +
                         "stays, because " + lowering.refusal);
      continue;
    }
    StatementWriter(planner, lowering).run();
    ++planner.plan().ptxLowered;
    accountForNames(planner, lowering);
    for (const ptx::Remark &remark : lowering.remarks)
      planner.report(offset, remark.isAboutPrecision ? FindingId::Precision : FindingId::InlinePtx,
                     Severity::Warning, remark.instruction, remark.message);
  }
}

} // namespace musaport
