#include "ptx/operand_facts.h"

#include "lex/macro_definition.h"
#include "syntax/brackets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace musaport::ptx {
namespace {

bool isNumber(const Token &token) {
  return !token.text().empty() && llvm::isDigit(token.text().front());
}

/// The type that ends at the cursor, if it is a standard one and not volatile.
const Type *readTypeBackwards(Cursor at) {
  std::string words;
  for (; at->isIdentifier() && !at->isOneOf({"else", "do", "return"}); at.advance(-1))
    if (!at->isOneOf({"const", "constexpr", "static"}))
      words.insert(0, at->text().str() + " ");
  if (at->is("::") && !at[-1].is("std"))
    return nullptr;
  return findType(llvm::StringSwitch<llvm::StringRef>(llvm::StringRef(words).rtrim())
                      .Cases({"unsigned short", "uint16_t"}, "u16")
                      .Cases({"short", "int16_t"}, "s16")
                      .Cases({"unsigned", "unsigned int", "uint32_t"}, "u32")
                      .Cases({"int", "int32_t"}, "s32")
                      .Case("unsigned long long", "u64")
                      .Case("long long", "s64")
                      .Case("float", "f32")
                      .Case("double", "f64")
                      .Default(""));
}

struct Declaration {
  /// Null if it is no standard type.
  const Type *type = nullptr;
  bool isReference = false;
  bool isPointer = false;
  bool isVolatile = false;
  /// How many subscripts lead to that type: two for `float *a[2]`.
  std::size_t levels = 0;
  std::size_t offset = 0;
  /// From the start of the declaration up to the name.
  llvm::ArrayRef<Token> head;
};

/// Earlier declarators may have initialisers, as in `uint4 a = {}, b`.
llvm::ArrayRef<Token> headBefore(llvm::ArrayRef<Token> run, std::size_t name, bool isParameter) {
  std::size_t start = name;
  for (int depth = 0; start > 0; --start) {
    const Token &before = run[start - 1];
    const bool endsBlock = before.is("}") && !run[start].is(",");
    if (depth == 0 &&
        (before.isOneOf({";", "{", "("}) || endsBlock || (isParameter && before.is(","))))
      break;
    depth -= bracketStep(before);
  }
  return run.slice(start, name - start);
}

bool declaresVector(const Declaration &declaration) {
  static const llvm::Regex vector("^(u?(short|int|longlong)|float|double)[1-4]$");
  return !declaration.isReference && !declaration.isPointer && declaration.levels == 0 &&
         !declaration.head.empty() && vector.match(declaration.head.front().text());
}

/// The subscripts that follow a name, and the index of what follows them.
std::pair<std::size_t, std::size_t> countSubscripts(llvm::ArrayRef<Token> run, std::size_t name) {
  std::size_t count = 0;
  std::size_t next = name + 1;
  for (; Cursor(run, next)->is("["); ++count)
    next = findClosing(run, next) + 1;
  return {count, next};
}

/// Reads the declaration at a name. Empty if the name is only used there.
std::optional<Declaration> readDeclaration(llvm::ArrayRef<Token> run, Cursor at,
                                           bool isInParentheses) {
  Declaration declaration{.levels = countSubscripts(run, at.index()).first,
                          .offset = at->span().begin,
                          .head = headBefore(run, at.index(), isInParentheses)};
  if (at[-1].is(",") && !isInParentheses) {
    while (at[-1].is(",") && at[-2].isIdentifier())
      at.advance(-2);
  } else if (at[-1].isOneOf({"&", "*"})) {
    (at[-1].is("*") ? declaration.isPointer : declaration.isReference) = true;
    declaration.levels += static_cast<std::size_t>(at[-1].is("*"));
    at.advance(-1);
  } else if (!at[-1].isOneOf({">", ">>", "&&", ")", "}", "[", "..."}) &&
             (!at[-1].isIdentifier() || startsExpression(at[-1]))) {
    return std::nullopt;
  }
  at.advance(-1);
  declaration.type = readTypeBackwards(at);
  for (; at->isIdentifier() || at->isOneOf({"*", "&", "::"}); at.advance(-1))
    declaration.isVolatile |= at->is("volatile");
  return declaration;
}

/// Looks back through the enclosing scopes. Any doubt gives no type, which only costs a cast.
std::optional<Declaration> findDeclaration(llvm::ArrayRef<Token> run, std::size_t from,
                                           llvm::StringRef name) {
  Cursor at(run, from);
  constexpr int farthest = 600;
  int closedBraces = 0;
  int parentheses = 0;
  // Only in the head of a scope that encloses us do parentheses declare anything that we can see.
  bool isInHead = false;
  for (int i = 0; i < farthest && !at->text().empty(); ++i, at.advance(-1)) {
    if (at->isOneOf({"__device__", "__global__", "template", "struct", "class", "namespace"}))
      break;
    if (at->is("}")) {
      ++closedBraces;
    } else if (at->is("{")) {
      isInHead = closedBraces == 0;
      closedBraces -= closedBraces > 0 ? 1 : 0;
    } else if (at->isOneOf({"(", ")"})) {
      parentheses -= bracketStep(*at);
    } else if (at->is(";") && parentheses <= 0) {
      isInHead = false;
    } else if (closedBraces == 0 && at->is(name) && !at.isMemberAccess() &&
               (parentheses <= 0 || isInHead)) {
      if (auto declaration = readDeclaration(run, at, parentheses > 0))
        return declaration;
    }
  }
  return {};
}

bool endsBranchBetween(const ScannedFile &file, std::size_t begin, std::size_t end) {
  const auto offsetOf = [](const Directive &directive) { return directive.span.begin; };
  int depth = 0;
  for (auto at = std::ranges::lower_bound(file.directives, begin, {}, offsetOf);
       at != file.directives.end() && at->span.begin < end; ++at) {
    if (depth == 0 && (at->startsNextBranch() || at->name == "endif"))
      return true;
    depth += static_cast<int>(at->opensConditional()) - static_cast<int>(at->name == "endif");
  }
  return false;
}

void readShape(llvm::ArrayRef<Token> expression, OperandFacts &facts) {
  facts.isPlain = facts.isPrimary = expression.front().isIdentifier();
  for (Cursor at(expression, 1); !at.atEnd(); at.advance()) {
    if (at->isOneOf({".", "->", "::"}) && at[1].isIdentifier()) {
      facts.isPlain &= !at->is("->");
      at.advance();
    } else if (at->isOneOf({"[", "("})) {
      facts.isPlain &= at->is("[") && isNumber(at[1]) && at[2].is("]");
      at = Cursor(expression, findClosing(expression, at.index()));
    } else {
      facts.isPlain = facts.isPrimary = false;
    }
  }
}

bool namesBuiltInType(const Token &word) {
  return word.text().ends_with("_t") ||
         word.isOneOf({"bool", "char", "short", "int", "long", "unsigned", "float", "double"});
}

/// Whether the parenthesis at the cursor calls a function, and is no cast.
bool opensCall(Cursor at) {
  if (at[-1].isIdentifier())
    return !at[-1].is("sizeof") && !namesBuiltInType(at[-1]);
  if (at[-1].is(")"))
    return !at[-2].isOneOf({"*", "&"}) && !namesBuiltInType(at[-2]);
  if (!at[-1].isOneOf({">", ">>"}))
    return at[-1].is("]");
  while (at.index() > 0 && !at->is("<"))
    at.advance(-1);
  return !at[-1].text().ends_with("_cast");
}

bool isPure(llvm::ArrayRef<Token> expression, const MacroTest &isMacro) {
  for (Cursor at(expression, 0); !at.atEnd(); at.advance()) {
    const bool assigns = at->text().ends_with("=") && !at->isOneOf({"==", "!=", "<=", ">="});
    if (assigns || at->isOneOf({"++", "--", "{", "volatile"}) || (at->is("(") && opensCall(at)) ||
        (at->isIdentifier() && isMacro(at->text())))
      return false;
  }
  return true;
}

} // namespace

std::vector<OperandFacts> findOperandFacts(const AsmStatement &statement, const ScannedFile &file,
                                           const Directive *macro, const MacroTest &isMacro) {
  const auto definition = macro != nullptr ? parseDefine(*macro) : std::nullopt;
  const MacroTest mayExpand = [&](llvm::StringRef name) {
    return !isMacro || isMacro(name) ||
           (definition && llvm::is_contained(definition->parameters, name));
  };
  std::vector<OperandFacts> all;
  for (const AsmOperand &operand : statement.operands) {
    const llvm::ArrayRef<Token> expression = operand.expression;
    OperandFacts &facts = all.emplace_back();
    if (expression.size() == 1 && isNumber(expression.front())) {
      facts = {
          .isPlain = true, .isPure = true, .isConstant = true, .isStable = true, .isPrimary = true};
      continue;
    }
    facts.isPure = isPure(expression, mayExpand);
    facts.isConstant = operand.constraint == "n";
    // In a macro, any name can stand for any expression.
    if (macro != nullptr)
      continue;
    // So can a name that is not declared nearby, since it may be a macro.
    const auto start = static_cast<std::size_t>(statement.tokens.data() - file.code.data());
    const auto found = findDeclaration(file.code, start, expression.front().text());
    if (!found)
      continue;
    readShape(expression, facts);
    facts.isPure &= !found->isVolatile;
    const bool isComponent =
        expression.size() == 3 && expression[1].is(".") && declaresVector(*found);
    facts.isVariable =
        facts.isPure && (expression.size() == 1 || isComponent) && !found->isReference;
    // The name of any other type may stand for a reference.
    const bool isOfKnownType = isComponent || found->isPointer || found->type != nullptr;
    facts.isAutomatic =
        facts.isVariable && isOfKnownType && llvm::none_of(found->head, [&](const Token &word) {
          return word.isOneOf({"static", "extern", "__shared__", "__device__", "__managed__"}) ||
                 (word.isIdentifier() && mayExpand(word.text()));
        });
    const auto [subscripts, end] = countSubscripts(expression, 0);
    if (facts.isPrimary && end == expression.size() && subscripts == found->levels &&
        !endsBranchBetween(file, found->offset, statement.span().begin)) {
      facts.declared = found->type;
      facts.isStable =
          found->type != nullptr && !found->isReference && !found->isPointer && subscripts == 0;
    }
  }
  return all;
}

} // namespace musaport::ptx
