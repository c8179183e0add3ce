#include "ptx/print.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx::cxx {
namespace {

class Printer {
public:
  std::vector<Line> print(llvm::ArrayRef<Statement> statements, bool endsInSemicolon) && {
    if (statements.empty()) {
      startLine(endsInSemicolon ? "{}" : "do {} while (0)");
    } else if (isOneSimpleStatement(statements)) {
      startLine();
      writeSimple(statements.front());
      write(endsInSemicolon ? ";" : "");
    } else {
      startLine(endsInSemicolon ? "{" : "do {");
      writeIndented(statements);
      startLine(endsInSemicolon ? "}" : "} while (0)");
    }
    return std::move(lines_);
  }

  std::vector<Line> print(const Function &function) && {
    std::vector<std::string> types;
    std::vector<Expression> parameters;
    for (const auto &[name, isWritten] : function.parameters) {
      const std::string type = llvm::toUpper(name.front()) + name.substr(1);
      types.push_back("typename " + type);
      // A parameter that nothing reads has no name, so that no compiler warns of it.
      const bool isNamed = isWritten || usesVariable(function.body, name);
      parameters.push_back(
          literal(isNamed ? llvm::join_items("", type, isWritten ? " &&" : " ", name) : type));
    }
    if (function.takesPack) {
      types = {"typename... Operands"};
      parameters = {literal("Operands &&...operands")};
    }
    startLine("// " + function.instruction);
    if (!types.empty()) {
      startLine("template <");
      llvm::interleave(types, [&](const std::string &type) { write(type); }, [&] { writeComma(); });
      write(">");
    }
    llvm::ArrayRef<Statement> body = function.body;
    const Declaration *result = findResult(function);
    const TypeName *resultType = result != nullptr && result->type ? &*result->type : nullptr;
    const bool isInteger =
        resultType != nullptr && !llvm::is_contained({"pred", "f32", "f64"}, resultType->name);
    const std::string type = resultType != nullptr ? exportedName(*resultType) : "void";
    startLine("MUSAPORT_INLINE " + (isInteger ? "::musaport::Register<" + type + ">" : type) + " " +
              exportedName(function.name));
    writeArguments(parameters);
    write(" {");
    const bool returnsLast =
        result != nullptr && result->value && result == std::get_if<Declaration>(&body.back().form);
    writeIndented(body.drop_back(returnsLast ? 1 : 0));
    if (const std::optional<Expression> &returned = returnsLast ? result->value : function.result;
        result != nullptr && returned) {
      startLine(isInteger ? "  return {" : "  return ");
      writeWhole(*returned);
      write(isInteger ? "};" : ";");
    }
    startLine("}");
    return std::move(lines_);
  }

private:
  static const Declaration *findResult(const Function &function) {
    for (const Statement &statement : function.body)
      if (const auto *declaration = std::get_if<Declaration>(&statement.form);
          function.result && declaration != nullptr && declaration->name == function.result->text)
        return declaration;
    return nullptr;
  }

  void writeComma() {
    write(",");
    lines_.back().push_back({.followsComma = true});
  }

  /// A lone declaration would leak its name, and a lone `if` would take the user's `else`.
  static bool isOneSimpleStatement(llvm::ArrayRef<Statement> statements) {
    return statements.size() == 1 && !std::holds_alternative<Declaration>(statements[0].form) &&
           !std::holds_alternative<Guarded>(statements[0].form);
  }

  void startLine(llvm::StringRef text = "") {
    lines_.push_back({{std::string(2 * depth_, ' ') + text.str()}});
  }

  void write(const llvm::Twine &text) { lines_.back().back().text += text.str(); }

  void writeIndented(llvm::ArrayRef<Statement> statements) {
    ++depth_;
    for (const Statement &statement : statements) {
      startLine();
      if (const auto *guarded = std::get_if<Guarded>(&statement.form)) {
        writeGuarded(*guarded);
      } else if (const auto *branch = std::get_if<Branch>(&statement.form)) {
        lines_.back().back() = {.text = branch->keyword, .directive = branch->directive};
        writeIndented(branch->body);
      } else {
        writeSimple(statement);
        write(";");
      }
    }
    --depth_;
  }

  void writeGuarded(const Guarded &guarded) {
    const bool needsBraces = !isOneSimpleStatement(guarded.body);
    write(guarded.repeats ? "while (" : "if (");
    writeWhole(guarded.condition);
    write(needsBraces ? ") {" : ")");
    writeIndented(guarded.body);
    if (needsBraces)
      startLine("}");
  }

  void writeSimple(const Statement &statement) {
    if (const auto *declaration = std::get_if<Declaration>(&statement.form)) {
      writeDeclaration(*declaration);
    } else if (const auto *assignment = std::get_if<Assignment>(&statement.form)) {
      if (assignment->place.isSimplePlace)
        writeWhole(assignment->place);
      else
        writeTightly(assignment->place);
      write(" = ");
      writeWhole(assignment->value);
    } else if (const auto *assertion = std::get_if<Assertion>(&statement.form)) {
      write("static_assert");
      writeArguments({assertion->condition, literal('"' + assertion->message + '"')});
    } else if (const Expression &value = std::get<Evaluation>(statement.form).value;
               value.kind == Expression::Kind::Call) {
      writeWhole(value);
    } else {
      write("static_cast<void>");
      writeArguments(value);
    }
  }

  void writeDeclaration(const Declaration &declaration) {
    write(declaration.kind == Declaration::Kind::Constant ? "const " : "");
    write(declaration.type ? exportedName(*declaration.type) : "auto");
    write((declaration.kind == Declaration::Kind::Reference ? " &" : " ") + declaration.name);
    write(declaration.value ? " = " : "{}");
    if (declaration.value)
      writeWhole(*declaration.value);
  }

  void writeArguments(llvm::ArrayRef<Expression> arguments) {
    write("(");
    llvm::interleave(
        arguments, [&](const Expression &argument) { writeWhole(argument); },
        [&] { writeComma(); });
    write(")");
  }

  void writeTypes(llvm::ArrayRef<TypeName> types) {
    if (types.empty())
      return;
    write("<");
    llvm::interleave(
        types, [&](const TypeName &type) { write(exportedName(type)); }, [&] { write(", "); });
    write(">");
  }

  /// Operators get parentheses even where precedence would do, since compilers warn of mixes.
  void writeTightly(const Expression &expression) {
    using enum Expression::Kind;
    const bool isLoose = llvm::is_contained({Unary, Binary, Conditional}, expression.kind) ||
                         !expression.isPrimary || expression.text.starts_with('-');
    if (isLoose)
      writeArguments(expression);
    else
      writeWhole(expression);
  }

  void writeWhole(const Expression &expression) {
    using enum Expression::Kind;
    const std::vector<Expression> &arguments = expression.arguments;
    switch (expression.kind) {
    case Literal:
    case Variable:
      return write(expression.text);
    case Sequence:
      return llvm::interleave(
          arguments, [&](const Expression &part) { writeWhole(part); }, [&] { write(" "); });
    case Operand:
    case MacroText:
      lines_.back().back().operand = expression.operand;
      lines_.back().back().isMacroText = expression.kind == MacroText;
      lines_.back().emplace_back();
      return;
    case Call:
    case Cast:
      write(expression.kind == Call ? exportedName(expression.text) : "static_cast");
      writeTypes(expression.types);
      return writeArguments(arguments);
    case Unary:
      write(expression.text);
      return writeTightly(arguments[0]);
    case Binary:
      if (arguments[0].kind == Binary && arguments[0].text == expression.text &&
          llvm::is_contained({"+", "|", "^", "||", "&&"}, expression.text))
        writeWhole(arguments[0]);
      else
        writeTightly(arguments[0]);
      write(" " + expression.text + " ");
      return writeTightly(arguments[1]);
    case Conditional:
      writeTightly(arguments[0]);
      write(" ? ");
      writeTightly(arguments[1]);
      write(" : ");
      return writeTightly(arguments[2]);
    }
  }

  std::vector<Line> lines_;
  std::size_t depth_ = 0;
};

} // namespace

std::vector<Line> print(llvm::ArrayRef<Statement> statements, bool endsInSemicolon) {
  return Printer().print(statements, endsInSemicolon);
}

std::string print(const Function &function) {
  constexpr std::size_t width = 100;
  std::string text;
  for (const Line &line : Printer().print(function)) {
    std::size_t start = text.size();
    for (const Piece &piece : line) {
      if (piece.followsComma && text.size() - start + piece.text.size() >= width) {
        text += "\n     ";
        start = text.rfind('\n') + 1;
      }
      text += (piece.followsComma ? " " : "") + piece.text;
    }
    text += '\n';
  }
  return text;
}

} // namespace musaport::ptx::cxx
