#include "ptx/print.h"
#include "ptx_tree/lowerings.h"
#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// Replaces one statement with its lowering. Where the calls do not say all that it did, it stays
/// above them: as a comment, or for nvcc.
class StatementWriter {
public:
  StatementWriter(const FileView &file, Draft &draft, const ptx::Lowering &lowering)
      : file_(file), draft_(draft), lowering_(lowering), view_(file.source().view()),
        span_(lowering.statement.span()) {
    const Span line = file.source().lineAt(span_.begin);
    newLine_ =
        (lowering.macro != nullptr ? " \\" : "") + file.source().lineEndAt(span_.begin).str() +
        view_.drop_front(line.begin).take_while([](char c) { return c == ' ' || c == '\t'; }).str();
    if (lowering.macro != nullptr && line.contains(lowering.macro->span.begin))
      newLine_ += "  ";
  }

  void run() {
    // The semicolon goes with the statement, since after a block it would part an `if` from its
    // `else`.
    const llvm::ArrayRef<Token> run =
        lowering_.macro != nullptr ? lowering_.macro->tokens : file_.tokens().code;
    const Cursor last(run,
                      static_cast<std::size_t>(&lowering_.statement.tokens.back() - run.data()));
    const bool hasSemicolon =
        last[1].is(";") && view_.slice(span_.end, last[1].span().begin).trim(" \t").empty();
    if (hasSemicolon)
      span_.end = last[1].span().end;
    const ptx::AsmAlias *alias = lowering_.statement.alias;
    const bool endsInSemicolon = hasSemicolon || (alias != nullptr && alias->endsStatement);
    const std::vector<ptx::cxx::Line> lines = ptx::cxx::print(lowering_.code, endsInSemicolon);
    const bool replaces = !lowering_.keepsAsmOnNvidia && lines.size() == 1 && isPlainText();
    if (lowering_.keepsAsmOnNvidia)
      keepForNvidia();
    else if (replaces)
      draft_.edits.removeMoved(span_);
    else
      commentOut();
    for (const ptx::cxx::Line &line : lines) {
      append(replaces ? "" : newLine_);
      writeLine(line);
    }
  }

private:
  /// Whether the statement is one instruction, with no comment of the user's in it.
  [[nodiscard]] bool isPlainText() const {
    const llvm::StringRef text = view_.slice(span_.begin, span_.end);
    return lowering_.statement.isLiteral && lowering_.functions.size() == 1 &&
           !text.contains("//") && !text.contains("/*");
  }

  [[nodiscard]] llvm::ArrayRef<Token> tokensOf(const ptx::cxx::Piece &piece) const {
    if (!piece.operand)
      return {};
    return piece.isMacroText ? lowering_.statement.parts[*piece.operand].tokens
                             : lowering_.statement.operands[*piece.operand].expression;
  }

  /// Breaks it between arguments where it would grow too long.
  void writeLine(llvm::ArrayRef<ptx::cxx::Piece> line) {
    constexpr std::size_t width = 100;
    const auto sizeOf = [&](const ptx::cxx::Piece &piece) {
      std::size_t size = piece.text.size();
      for (const Token &token : tokensOf(piece))
        size += token.text().size();
      return size;
    };
    const std::string indent =
        llvm::StringRef(line.front().text).take_while(llvm::isSpace).str() + "    ";
    std::size_t column = newLine_.size();
    for (const ptx::cxx::Piece &piece : line) {
      const bool breaks = piece.followsComma && column + sizeOf(piece) + 2 > width;
      const std::string gap = breaks ? newLine_ + indent : piece.followsComma ? " " : "";
      column = (breaks ? 0 : column) + gap.size() + sizeOf(piece);
      append(gap + piece.text);
      if (piece.directive)
        draft_.edits.insertCopy(span_.end, *piece.directive);
      if (piece.operand)
        writeOperand(tokensOf(piece));
    }
  }

  void keepForNvidia() {
    draft_.edits.insert(span_.begin, ptx::keptAsmMacro.str() + "(");
    append(")");
    if (lowering_.functions.empty())
      draft_.needs.push_back({"exports.h", span_.begin});
  }

  void commentOut() {
    draft_.edits.markMoved(span_);
    draft_.edits.insert(span_.begin, "/* ");
    // Comments do not nest, and a line splice between the two characters would not part them.
    for (std::size_t i = span_.begin; i + 1 < span_.end; ++i)
      if ((view_[i] == '*' && (view_[i + 1] == '/' || view_[i + 1] == '\\')) ||
          (view_[i] == '/' && view_[i + 1] == '*'))
        draft_.edits.insert(i + 1, " ");
    append(" */");
  }

  void append(std::string text) { draft_.edits.insert(span_.end, std::move(text)); }

  /// On one line and without comments, with its names translated.
  void writeOperand(llvm::ArrayRef<Token> expression) {
    int depth = 0;
    const bool hasComma = llvm::any_of(expression, [&](const Token &token) {
      depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
      return depth == 0 && token.is(",");
    });
    append(hasComma ? "(" : "");
    for (Cursor at(expression, 0); !at.atEnd(); at.advance()) {
      if (at.index() > 0 && at[-1].span().end != at->span().begin)
        append(" ");
      draft_.edits.insertCopy(span_.end, at->span());
    }
    append(hasComma ? ")" : "");
  }

  const FileView &file_;
  Draft &draft_;
  const ptx::Lowering &lowering_;
  llvm::StringRef view_;
  Span span_;
  std::string newLine_;
};

FindingId findingIdOf(ptx::Remark::Kind kind) {
  if (kind == ptx::Remark::Kind::Emulation)
    return FindingId::Emulated;
  return kind == ptx::Remark::Kind::Precision ? FindingId::Precision : FindingId::InlinePtx;
}

/// Asks for the headers behind the lowering's names, and reports those that MUSA may lack.
void accountForNames(const FileView &file, Draft &draft, const ptx::Lowering &lowering) {
  const std::size_t offset = lowering.statement.span().begin;
  std::set<std::string> covered;
  for (const ptx::cxx::Function &function : lowering.functions) {
    const std::string &text =
        draft.instructionFunctions
            .try_emplace(function.name + "_" + std::to_string(function.parameters.size()),
                         ptx::cxx::print(function))
            .first->second;
    if (file.options().inlinesSupport) {
      draft.needs.push_back({"bits.h", offset});
      continue;
    }
    draft.needs.push_back({instructionHeaderFor(text), offset});
    covered.merge(withTheirIncludes(headersNeededBy(text)));
  }
  for (const std::string &name : lowering.neededNames())
    if (const llvm::StringRef header = headerExporting(name); !covered.contains(header.str()))
      draft.needs.push_back({header, offset});
  for (const std::string &name : lowering.calledFunctions()) {
    const Rule *rule = file.rules().findName(name);
    if (rule != nullptr && rule->status >= Status::Unlisted)
      draft.findings.report(offset, FindingId::UnlistedApi, Severity::Warning, name,
                            cite(lowering.instruction) + " becomes a call of " + cite(name) +
                                ", which is not known to exist in MUSA");
  }
}

} // namespace

void translateInlinePtx(const FileView &file, Draft &draft) {
  for (const ptx::Lowering &lowering : findLowerings(file)) {
    const std::size_t offset = lowering.statement.span().begin;
    if (!lowering.isLowered())
      draft.findings.report(
          offset, FindingId::InlinePtx, Severity::Error, lowering.instruction,
          "inline PTX " + (lowering.instruction == "asm" ? "" : cite(lowering.instruction) + " ") +
              (lowering.isTrapped ? "becomes a trap" : "stays") + ", because " + lowering.refusal);
    if (!lowering.isLowered() && !lowering.isTrapped)
      continue;
    StatementWriter(file, draft, lowering).run();
    for (const auto &[brace, type, name] : lowering.sharedVariables) {
      draft.edits.insert(brace + 1, " " + ptx::cxx::exportedName(type) + " " + name + "{};");
      draft.needs.push_back({headerExporting(ptx::cxx::exportedName(type)), brace});
    }
    draft.changes.ptxStatements += lowering.isTrapped ? 0 : 1;
    draft.changes.rewrites.emplace(rewrites::loweredPtx);
    accountForNames(file, draft, lowering);
    for (const ptx::Remark &remark : lowering.remarks)
      draft.findings.report(offset, findingIdOf(remark.kind),
                            remark.kind == ptx::Remark::Kind::DroppedHint ? Severity::Note
                                                                          : Severity::Warning,
                            remark.instruction, remark.message);
  }
}

} // namespace musaport
