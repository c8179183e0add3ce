#include "languages/make/syntax.h"

#include "base/characters.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace musaport::build {
namespace {

/// Commas in a function's last argument are plain text.
std::size_t mostArgumentsOf(llvm::StringRef function) {
  return llvm::StringSwitch<std::size_t>(function)
      .Cases({"call", "and", "or"}, SIZE_MAX)
      .Cases({"if", "foreach", "subst", "patsubst", "wordlist", "let"}, 3)
      .Cases(
          {"addprefix", "addsuffix", "filter", "filter-out", "findstring", "join", "word", "file"},
          2)
      .Default(1);
}

MakeReference readReference(llvm::StringRef view, Span span) {
  const llvm::StringRef text = view.slice(span.begin, span.end);
  const std::size_t dollars = text.size() - text.ltrim('$').size();
  if (text.size() < dollars + 2)
    return {span, text.drop_front(dollars)};
  const bool isClosed = text.back() == ')' || text.back() == '}';
  const Span inside{span.begin + dollars + 1, span.end - (isClosed ? 1 : 0)};
  const llvm::StringRef content = view.slice(inside.begin, inside.end);
  const llvm::StringRef name = content.take_while([](char c) { return isNamePart(c) || c == '-'; });
  const std::size_t gap = sizeOfGap(content, name.size());
  if (gap > 0 && dollars > 1 && mostArgumentsOf(name) == 1)
    return {span, "", "shell", {inside}};
  if (gap > 0)
    return {span, "", name,
            splitArguments(view, {inside.begin + name.size() + gap, inside.end}, Language::Make,
                           ',', mostArgumentsOf(name))};
  const std::vector<Span> parts = splitArguments(view, inside, Language::Make, ':', 2);
  MakeReference reference{span, view.slice(parts[0].begin, parts[0].end)};
  if (parts.size() == 2) {
    reference.function = "patsubst";
    reference.arguments = splitArguments(view, parts[1], Language::Make, '=', 2);
  }
  return reference;
}

class StatementReader {
public:
  explicit StatementReader(llvm::StringRef view) : view_(view) {}

  void readLines(Span code) {
    const llvm::StringRef text = view_.take_front(code.end);
    for (std::size_t begin = code.begin, end = begin; begin < code.end; begin = end) {
      do
        end = std::min(text.find('\n', end), code.end - 1) + 1;
      while (end < code.end && text.slice(begin, end - 1).rtrim('\r').ends_with("\\"));
      if (const llvm::StringRef line = text.slice(begin, end).rtrim(); !line.empty())
        readLine({begin, begin + line.size()});
    }
  }

  std::vector<MakeStatement> statements;

private:
  using Kind = MakeStatement::Kind;

  [[nodiscard]] llvm::StringRef textOf(Span span) const {
    return view_.slice(span.begin, span.end);
  }

  [[nodiscard]] Span lastWordIn(Span span) const {
    const std::vector<Word> words = splitWords(view_, span, Language::Make);
    return words.empty() ? Span{span.end, span.end} : words.back().outer;
  }

  void add(Kind kind, Span span) {
    statements.push_back({.kind = kind,
                          .span = span,
                          .variable = define_,
                          .value = span,
                          .appends = true,
                          .isCertain = conditionals_ <= 0,
                          .target = target_});
  }

  void readLine(Span line) {
    llvm::StringRef text = textOf(line).ltrim();
    if (target_.size() > 0 && textOf(line).starts_with("\t") && text != "endef")
      return add(Kind::Commands, line);
    while (text.consume_front("override ") || text.consume_front("export "))
      text = text.ltrim();
    const llvm::StringRef keyword = text.take_while(llvm::isAlpha);
    const bool isKeyword = text.substr(keyword.size(), 1).ltrim(" \t(").empty();
    if (isKeyword &&
        llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, keyword)) {
      conditionals_ +=
          static_cast<int>(keyword.starts_with("if")) - static_cast<int>(keyword == "endif");
      add(Kind::Conditional, line);
    } else if (isKeyword && (keyword == "define" || keyword == "endef")) {
      const Span rest{line.end - text.size() + keyword.size(),
                      line.end - (text.size() - text.rtrim(" :?+=").size())};
      define_ = keyword == "define" ? lastWordIn(rest) : Span();
      target_ = {};
    } else {
      readRuleOrAssignment(line);
    }
  }

  void readRuleOrAssignment(Span line) {
    // A `define` may hold flags, which have colons and equals signs of their own.
    if (define_.size() > 0 && textOf(line).ltrim().starts_with("-"))
      return add(Kind::Commands, line);
    const std::vector<Span> sides = splitArguments(view_, line, Language::Make, '=', 2);
    const Span front{line.begin,
                     line.begin + textOf(sides[0]).rtrim(sides.size() == 2 ? ":?+!" : "").size()};
    const std::vector<Span> rule = splitArguments(view_, front, Language::Make, ':', 2);
    const Span declared = rule.back();
    const std::vector<Word> names = splitWords(view_, declared, Language::Make);
    const bool isAssignment =
        sides.size() == 2 && !names.empty() && !textOf(declared).contains(';') &&
        llvm::all_of(llvm::ArrayRef(names).drop_back(), [&](const Word &word) {
          return llvm::is_contained({"export", "override", "private"}, textOf(word.outer));
        });
    if (isAssignment) {
      const llvm::StringRef operation = textOf({front.end, sides[1].begin});
      statements.push_back({operation == "!=" ? Kind::Commands : Kind::Assignment, line,
                            names.back().outer, sides[1], operation == "+=",
                            conditionals_ <= 0 && define_.size() == 0 && rule.size() == 1});
      statements.back().define = define_;
      target_ = {};
    } else if (rule.size() == 2 && (define_.size() == 0 || textOf(rule[0]).find_first_of("\"'") ==
                                                               llvm::StringRef::npos)) {
      const std::vector<Span> parts = splitArguments(view_, line, Language::Make, ';', 2);
      target_ = rule[0];
      add(Kind::Rule, parts[0]);
      if (parts.size() == 2)
        add(Kind::Commands, parts[1]);
    } else {
      add(define_.size() > 0 ? Kind::Commands : Kind::Other, line);
    }
  }

  llvm::StringRef view_;
  int conditionals_ = 0;
  Span define_;
  Span target_;
};

} // namespace

std::vector<MakeReference> findMakeReferences(llvm::StringRef view, Span span) {
  std::vector<MakeReference> references;
  for (const Span part : findComputedParts(view, span, Language::Make))
    references.push_back(readReference(view, part));
  return references;
}

std::optional<char> findCallPartedAt(llvm::StringRef view, Span span, std::size_t offset) {
  std::optional<char> bracket;
  for (int depth = 0; depth < deepestNesting; ++depth) {
    const std::vector<MakeReference> calls = findMakeReferences(view, span);
    const auto call = llvm::find_if(calls, [&](const MakeReference &candidate) {
      return candidate.span.begin < offset && candidate.span.contains(offset);
    });
    if (call == calls.end() || call->arguments.empty())
      break;
    const auto earlier = static_cast<std::size_t>(
        llvm::count_if(call->arguments, [&](Span argument) { return argument.end < offset; }));
    bracket.reset();
    if (call->variable.empty() && earlier + 1 < mostArgumentsOf(call->function))
      bracket = view.drop_front(call->span.begin).ltrim('$').front();
    span = {call->arguments.front().begin, call->arguments.back().end};
  }
  return bracket;
}

std::vector<MakeStatement> readMakeStatements(llvm::StringRef view, llvm::ArrayRef<Span> code) {
  StatementReader reader(view);
  for (const Span span : code)
    reader.readLines(span);
  return std::move(reader.statements);
}

std::vector<std::vector<Word>> splitShellCommands(llvm::StringRef view, Span span) {
  const llvm::StringRef text = view.take_front(span.end);
  std::vector<std::vector<Word>> commands(1);
  bool isRedirected = false;
  for (std::size_t at = span.begin; (at += sizeOfGap(text, at)) < span.end;) {
    const Word word = readWord(text, at, Language::Make, ";&|()<>");
    at = word.outer.end;
    const llvm::StringRef rest = text.substr(at);
    const bool isDescriptor =
        llvm::all_of(view.slice(word.outer.begin, at), llvm::isDigit) &&
        (rest.starts_with(">") || rest.starts_with("<") || rest.starts_with("&>"));
    if (isDescriptor && (!isRedirected || word.outer.size() == 0)) {
      at += rest.take_while([](char c) { return c == '<' || c == '>' || c == '&'; }).size();
      isRedirected = true;
    } else if (word.outer.size() == 0) {
      ++at;
      commands.emplace_back();
    } else if (!std::exchange(isRedirected, false)) {
      commands.back().push_back(word);
    }
  }
  llvm::erase_if(commands, [](const std::vector<Word> &words) { return words.empty(); });
  return commands;
}

} // namespace musaport::build
