#include "ptx/program.h"

#include "base/finding.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || llvm::StringRef("_$%.").contains(c);
}

/// Without comments, and with `%%` and `%=` as the assembler sees it.
std::string cleaned(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      text = text.drop_until([](char c) { return c == '\n'; });
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
      result += ' ';
    } else if (text.consume_front("%=")) {
      result += '0';
    } else {
      result += text.front();
      text = text.drop_front(text.starts_with("%%") ? 2 : 1);
    }
  }
  return result;
}

/// Reads `ld.shared::cta .u32`, whose modifiers may stand apart.
std::string readName(llvm::StringRef &text) {
  std::string name;
  do {
    const llvm::StringRef word =
        text.take_while([](char c) { return isNameCharacter(c) || c == ':'; });
    // A label needs no space after it, and neither does a name before an operand.
    const std::size_t colon =
        word.contains('.') && word.find('.') < word.find(':') ? word.size() : word.find(':');
    const llvm::StringRef part = word.take_front(std::min(colon, word.size()) + 1);
    name += part;
    text = text.drop_front(part.size()).ltrim();
  } while (text.starts_with(".") && !name.ends_with(':'));
  return name;
}

std::vector<llvm::StringRef> splitAtCommas(llvm::StringRef text) {
  std::vector<llvm::StringRef> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0))
      parts.push_back(text.slice(std::exchange(start, i + 1), i).trim());
    else
      depth += static_cast<int>(llvm::StringRef("{[(").contains(text[i])) -
               static_cast<int>(llvm::StringRef("}])").contains(text[i]));
  }
  return parts;
}

Argument parseScalar(llvm::StringRef text) {
  Argument argument;
  argument.isNegated = text.consume_front("!");
  text = text.trim();
  if (!text.empty() && (llvm::isDigit(text[0]) || llvm::StringRef("-+~(.").contains(text[0]) ||
                        (text[0] == '%' && text.find_first_of("+-*/&|^<>") < text.size())))
    argument.kind = Argument::Kind::Constant;
  else if (text.empty() ||
           !llvm::all_of(text, [](char c) { return isNameCharacter(c) || c == '<' || c == '>'; }))
    throw Refusal("its operand " + cite(text) + " could not be read");
  argument.text = text;
  return argument;
}

Argument parseArgument(llvm::StringRef text) {
  Argument argument;
  if (text.starts_with("{") && text.ends_with("}")) {
    argument.kind = Argument::Kind::Vector;
    for (const llvm::StringRef part : splitAtCommas(text.drop_front().drop_back()))
      argument.parts.push_back(parseScalar(part));
  } else if (text.starts_with("[") && text.ends_with("]") && text.contains(',')) {
    const auto [map, coordinates] = text.drop_front().drop_back().split(',');
    argument.kind = Argument::Kind::Tensor;
    argument.parts.push_back(parseScalar(map));
    for (const llvm::StringRef part : splitAtCommas(coordinates.trim().ltrim('{').rtrim('}')))
      argument.parts.push_back(parseScalar(part));
  } else if (text.starts_with("[") && text.ends_with("]")) {
    argument.kind = Argument::Kind::Address;
    const llvm::StringRef inside = text.drop_front().drop_back();
    llvm::StringRef offset = inside.substr(inside.find_first_of("+-"));
    argument.parts.push_back(parseScalar(inside.drop_back(offset.size())));
    if (offset.consume_front("+") || !offset.empty())
      argument.parts.push_back(parseScalar(offset));
  } else if (const auto [left, right] = text.split('|');
             !right.empty() && parseScalar(left).kind == Argument::Kind::Name) {
    argument.kind = Argument::Kind::Pair;
    argument.parts = {parseScalar(left), parseScalar(right)};
  } else {
    return parseScalar(text);
  }
  argument.text = text;
  return argument;
}

} // namespace

bool Statement::isInstruction() const {
  return !name.empty() && llvm::isAlpha(name.front()) && !name.ends_with(':');
}

bool Statement::hasModifier(llvm::StringRef modifier) const {
  return llvm::is_contained(llvm::drop_begin(llvm::split(name, '.')), modifier);
}

std::vector<std::string> Statement::declaredNames() const {
  constexpr unsigned mostRegisters = 1024;
  std::vector<std::string> names;
  for (const llvm::StringRef part : llvm::split(arguments, ',')) {
    const auto [stem, size] = part.trim().split('<');
    unsigned count = 0;
    if (size.empty())
      names.push_back(stem.str());
    else if (!size.drop_back().getAsInteger(10, count) && count <= mostRegisters)
      for (unsigned i = 0; i < count; ++i)
        names.push_back(stem.str() + std::to_string(i));
  }
  return names;
}

std::vector<llvm::StringRef> Statement::usedNames() const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(predicate.text, words);
  if (isInstruction())
    llvm::SplitString(arguments, words, " \t\r\n,{}[]+-|!");
  return {words.begin(), words.end()};
}

Program parseProgram(llvm::StringRef source) {
  const std::string plain = cleaned(source);
  std::vector<Statement> program;
  for (llvm::StringRef text = plain; !(text = text.ltrim("; \t\r\n\v\f")).empty();) {
    Statement &statement = program.emplace_back();
    if (text.starts_with("{") || text.starts_with("}")) {
      statement.name = text.take_front();
      text = text.drop_front();
      continue;
    }
    if (text.consume_front("@")) {
      statement.predicate.isNegated = text.consume_front("!");
      statement.predicate.text = text.take_while(isNameCharacter);
      text = text.drop_while(isNameCharacter).ltrim();
    }
    statement.name = readName(text);
    if (statement.name.ends_with(':'))
      continue;
    statement.arguments = text.split(';').first.trim();
    text = text.split(';').second;
  }
  return program;
}

std::vector<Argument> parseArguments(llvm::StringRef text) {
  std::vector<Argument> arguments;
  if (!text.empty())
    for (const llvm::StringRef part : splitAtCommas(text))
      arguments.push_back(parseArgument(part));
  return arguments;
}

} // namespace musaport::ptx
