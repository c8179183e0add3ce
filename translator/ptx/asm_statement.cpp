#include "ptx/asm_statement.h"
#include "lex/macro_definition.h"
#include "syntax/brackets.h"

namespace musaport::ptx {
namespace {

std::string readLiterals(Cursor &at) {
  std::string text;
  for (; at->kind() == TokenKind::String; at.advance())
    text += literalText(*at);
  return text;
}

/// Reads `"r"(x)`. nvcc also takes operands with no comma between them.
bool readOperand(Cursor &at, llvm::ArrayRef<Token> run, AsmStatement &statement) {
  AsmOperand operand{readLiterals(at)};
  if (operand.constraint.empty() && at->isIdentifier()) {
    operand = {.constraint = "l", .constraintMacro = &*at};
    at.advance();
  }
  const std::size_t close = findClosing(run, at.index());
  if (!at->is("(") || close == run.size() || close == at.index() + 1)
    return false;
  operand.expression = run.slice(at.index() + 1, close - at.index() - 1);
  operand.printedAs = statement.operands.size();
  statement.operands.push_back(std::move(operand));
  at = Cursor(run, close + 1);
  return true;
}

/// `run` is what stands between the statement's parentheses.
void readParts(llvm::ArrayRef<Token> run, AsmStatement &statement) {
  Cursor at(run, 0);
  for (int depth = 0; !at.atEnd() && (depth > 0 || !at->isOneOf({":", "::"})); at.advance()) {
    const bool isLiteral = depth == 0 && at->kind() == TokenKind::String;
    depth += bracketStep(*at);
    statement.isLiteral &= isLiteral;
    if (isLiteral)
      statement.text += literalText(*at);
    if (statement.parts.empty() || statement.parts.back().isLiteral != isLiteral)
      statement.parts.push_back({run.slice(at.index(), 0), isLiteral});
    llvm::ArrayRef<Token> &part = statement.parts.back().tokens;
    part = {part.data(), part.size() + 1};
  }
  constexpr std::size_t inputs = 2;
  constexpr std::size_t clobbers = 3;
  for (std::size_t list = 0; !at.atEnd() && statement.isWellFormed;) {
    if (at->isOneOf({":", "::", ","})) {
      list += at->text().count(':');
      at.advance();
    } else if (list > clobbers ||
               (at->kind() != TokenKind::String && (list != inputs || !at->isIdentifier()))) {
      statement.isWellFormed = false;
    } else if (list == clobbers) {
      statement.clobbersMemory |= readLiterals(at) == "memory";
    } else {
      statement.isWellFormed = readOperand(at, run, statement);
    }
  }
}

} // namespace

std::string AsmStatement::textWith(const Filling &filling) const {
  std::string whole;
  for (const auto [part, filled] : llvm::zip_equal(parts, filling)) {
    Cursor at(part.tokens, 0);
    whole += part.isLiteral ? readLiterals(at) : filled.text;
  }
  return whole;
}

AsmStatement AsmStatement::inBranch(llvm::function_ref<bool(const Token &)> isRead) {
  std::vector<const Token *> originals;
  std::vector<Token> run;
  for (const Token &token : tokens.drop_back())
    if (token.span().begin > open && isRead(token))
      run.push_back(*originals.emplace_back(&token));
  AsmStatement branch{.tokens = tokens, .open = open, .alias = alias, .isVolatile = isVolatile};
  readParts(run, branch);
  branch.parts.clear();
  const auto originalOf = [&](const Token &token) {
    return originals[static_cast<std::size_t>(&token - run.data())];
  };
  for (AsmOperand &operand : branch.operands) {
    const std::size_t size = operand.expression.size();
    operand.expression = {originalOf(operand.expression.front()),
                          originalOf(operand.expression.back()) + 1};
    branch.isWellFormed &= operand.expression.size() == size && operand.constraintMacro == nullptr;
    operand.constraintMacro = nullptr;
    operand.printedAs = operands.size();
    operands.push_back(operand);
  }
  return branch;
}

llvm::ArrayRef<Directive> directivesWithin(const AsmStatement &statement, const ScannedFile &file) {
  const auto firstAfter = [&](std::size_t offset) {
    return std::ranges::upper_bound(file.directives, offset, {},
                                    [](const Directive &each) { return each.span.begin; });
  };
  return {std::to_address(firstAfter(statement.span().begin)),
          std::to_address(firstAfter(statement.span().end - 1))};
}

bool isAsmKeyword(llvm::StringRef word) {
  return word == "asm" || word == "__asm" || word == "__asm__";
}

bool mayMeanVolatile(llvm::StringRef qualifier) {
  return qualifier.trim('_') != "inline";
}

std::vector<AsmStatement> findAsmStatements(llvm::ArrayRef<Token> run, const AsmAliases &aliases) {
  const auto isKeyword = [&](const Token &token) {
    return token.isIdentifier() &&
           (isAsmKeyword(token.text()) || (!aliases.empty() && aliases.contains(token.text())));
  };
  std::vector<AsmStatement> statements;
  for (Cursor at(run, 0); !at.atEnd(); at.advance()) {
    if (!isKeyword(*at))
      continue;
    const std::size_t first = at.index();
    AsmStatement statement;
    if (const auto alias = aliases.find(at->text()); alias != aliases.end()) {
      statement.alias = &alias->second;
      statement.isVolatile = alias->second.isVolatile;
    }
    for (; at[1].isIdentifier() && !isKeyword(at[1]); at.advance()) {
      statement.isVolatile |= mayMeanVolatile(at[1].text());
      statement.isWellFormed &= !at[1].is("goto");
    }
    if (!at[1].is("("))
      continue;
    // With #if inside, the parentheses may not pair; the statement then ends at its semicolon.
    const auto rest = run.drop_front(at.index() + 1).take_until([&](const Token &token) {
      return token.is(";") || isKeyword(token);
    });
    statement.open = at[1].span().begin;
    const std::size_t close = findClosing(rest, 0);
    statement.isWellFormed &= close < rest.size();
    readParts(rest.slice(1, close - 1), statement);
    statement.isVolatile |= llvm::none_of(statement.operands, std::mem_fn(&AsmOperand::isOutput));
    at.advance(static_cast<std::ptrdiff_t>(std::min(close + 1, rest.size())));
    statement.tokens = run.slice(first, at.index() - first + 1);
    statements.push_back(std::move(statement));
  }
  return statements;
}

void forEachAsmStatement(
    const ScannedFile &file, const AsmAliases &aliases,
    llvm::function_ref<void(AsmStatement, llvm::ArrayRef<Token>, const Directive *)> visit) {
  const auto search = [&](llvm::ArrayRef<Token> run, const Directive *macro) {
    for (AsmStatement &statement : findAsmStatements(run, aliases))
      visit(std::move(statement), run, macro);
  };
  search(file.code, nullptr);
  // An alias holds no PTX of its own: that stands where it is used.
  for (const Directive &directive : file.directives)
    if (const auto macro = parseDefine(directive); macro && !aliases.contains(macro->name->text()))
      search(macro->body, &directive);
}

} // namespace musaport::ptx
