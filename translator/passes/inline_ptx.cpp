#include "passes/passes.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// The text between a literal's quotes, with escapes turned into spaces.
std::string literalText(llvm::StringRef literal) {
  const bool isRaw = literal.take_until([](char c) { return c == '"'; }).ends_with("R");
  const llvm::StringRef inside = isRaw ? literal.split('(').second.rsplit(')').first
                                       : literal.split('"').second.rsplit('"').first;
  std::string text = inside.str();
  for (auto at = text.find('\\'); !isRaw && at != std::string::npos; at = text.find('\\', at))
    text.replace(at, 2, " ");
  return text;
}

/// The first opcode, past braces, comments, labels, predicates and `.reg` declarations.
llvm::StringRef firstOpcode(llvm::StringRef text) {
  while (!(text = text.ltrim("{}; \t\r\n")).empty()) {
    const llvm::StringRef word = text.take_until(
        [](char c) { return llvm::isSpace(c) || c == ';' || c == '{' || c == '['; });
    if (text.starts_with("//"))
      text = text.split('\n').second;
    else if (word.starts_with("."))
      text = text.split(';').second;
    else if (word.empty() || word.starts_with("@") || word.ends_with(":"))
      text = text.drop_front(std::max<std::size_t>(word.size(), 1));
    else
      return word;
  }
  return {};
}

bool isAmdOpcode(llvm::StringRef opcode) {
  return opcode.contains('_') &&
         llvm::is_contained({"v", "s", "ds", "buffer", "global", "flat"}, opcode.split('_').first);
}

/// PTX opcodes carry a type or a state space, which no host assembler spells this way.
bool isPtxOpcode(llvm::StringRef opcode) {
  const auto isPtxModifier = [](llvm::StringRef part) {
    const bool isType =
        part.size() >= 2 && llvm::StringRef("usfb").contains(part[0]) && llvm::isDigit(part[1]);
    return isType ||
           llvm::is_contained({"global", "shared", "sync", "async", "aligned", "gl", "sys", "cta",
                               "gpu", "pred", "arrive", "bf16", "bf16x2", "proxy"},
                              part.split(':').first);
  };
  return llvm::any_of(llvm::split(opcode.split('.').second, '.'), isPtxModifier);
}

void checkStatement(Planner &planner, Cursor at) {
  const std::size_t offset = at->span.begin;
  for (at.advance(); at->isIdentifier(); at.advance())
    if (at->isOneOf({"asm", "__asm", "__asm__"}))
      return;
  if (!at->is("("))
    return;
  std::string text;
  bool isLiteral = true;
  for (at.advance(); !at.atEnd() && !at->isOneOf({":", "::", ")", ";"}); at.advance()) {
    isLiteral = isLiteral && at->kind == TokenKind::String;
    if (at->kind == TokenKind::String)
      text += literalText(at->text);
  }
  const llvm::StringRef opcode = firstOpcode(text);
  if (isAmdOpcode(opcode) || (isLiteral && llvm::StringRef(text).trim().empty()))
    return;
  const bool isCudaFile = hasCudaExtension(planner.entry().source);
  const bool isUnclear = !isLiteral || opcode.contains('.') || opcode == "trap" || opcode == "exit";
  if (!planner.isInDeviceBody(offset) && !isPtxOpcode(opcode) && !(isCudaFile && isUnclear) &&
      !llvm::StringRef(text).contains(".reg "))
    return;
  planner.report(offset, FindingId::InlinePtx, Severity::Error, opcode.empty() ? "asm" : opcode,
                 "inline PTX" + (opcode.empty() ? "" : " " + cite(opcode)) +
                     " stays, and mcc cannot compile it; rewrite it in C++ or with Math API calls");
}

void checkRun(Planner &planner, llvm::ArrayRef<Token> run) {
  for (Cursor at(run, 0); !at.atEnd(); at.advance())
    if (at->isIdentifier() && at->isOneOf({"asm", "__asm", "__asm__"}))
      checkStatement(planner, at);
}

} // namespace

void checkInlinePtx(Planner &planner) {
  checkRun(planner, planner.file().code);
  for (const Directive &directive : planner.file().directives)
    checkRun(planner, directive.tokens);
}

} // namespace musaport
