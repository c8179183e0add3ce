#include "languages/make/outline.h"

#include "languages/editor.h"

namespace musaport::build {
namespace {

/// Whether a command may start with this word and still run the program that a later word names.
bool mayPrecedeProgram(llvm::StringRef word) {
  word = word.ltrim("@+");
  return word.empty() || word.starts_with("$") || word.starts_with("-") || word.contains('=') ||
         llvm::is_contained({"if", "then", "else", "elif", "do", "while", "until", "!", "{", "time",
                             "exec", "env", "nice", "xargs", "ccache", "sccache", "distcc"},
                            word.substr(word.rfind('/') + 1));
}

} // namespace

MakeOutline::MakeOutline(llvm::StringRef view, llvm::ArrayRef<Span> comments)
    : view_(view), lines_(readMakeStatements(view, outsideComments(view.size(), comments))) {
  findDefinitions(lines_, 0);
  findCompilerVariables();
  for (const MakeStatement &statement : statements_) {
    if (statement.kind == MakeStatement::Kind::Commands ||
        (statement.kind == MakeStatement::Kind::Assignment && isWholeCommand(statement.value) &&
         llvm::any_of(splitShellCommands(view_, statement.value),
                      [&](const auto &words) { return findCompiler(words) != nullptr; })))
      addCommands(statement.value, statement, 0);
    else
      findCommandsInCalls(statement.value, statement, false, 0);
  }
}

llvm::ArrayRef<MakeOutline::Definition> MakeOutline::definitionsOf(llvm::StringRef variable) const {
  const auto found = definitions_.find(variable);
  return found != definitions_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Definition>();
}

void MakeOutline::findDefinitions(llvm::ArrayRef<MakeStatement> statements, int depth) {
  for (MakeStatement statement : statements) {
    statement.isCertain &= depth == 0;
    statements_.push_back(statement);
    if (statement.variable.size() > 0)
      definitions_[textOf(statement.variable)].push_back(
          {statement.value, statement.appends, statement.isCertain});
    if (statement.define.size() > 0)
      definitions_[textOf(statement.define)].push_back({statement.span, true});
    findDefinitionsInCalls(statement.value, depth);
  }
}

void MakeOutline::findDefinitionsInCalls(Span span, int depth) {
  if (depth > deepestNesting)
    return;
  for (const MakeReference &call : findMakeReferences(view_, span)) {
    if (call.function == "eval") {
      findDefinitions(readMakeStatements(view_, call.arguments), depth + 1);
      continue;
    }
    if (call.function == "foreach" && call.arguments.size() == 3)
      definitions_[textOf(call.arguments[0]).trim()].push_back({call.arguments[1]});
    if (call.function == "call")
      for (std::size_t i = 1; i < call.arguments.size(); ++i)
        definitions_[std::to_string(i)].push_back(
            {.value = call.arguments[i], .callee = textOf(call.arguments[0]).trim()});
    for (const Span argument : call.arguments)
      findDefinitionsInCalls(argument, depth + 1);
  }
}

void MakeOutline::findCompilerVariables() {
  // The environment, or a file that is included, sets it.
  if (!definitions_.contains("NVCC"))
    compilers_.insert("NVCC");
  for (int round = 0, added = 1; added > 0 && round < deepestNesting; ++round) {
    added = 0;
    for (const MakeStatement &statement : statements_)
      if (statement.kind == MakeStatement::Kind::Assignment && !isWholeCommand(statement.value) &&
          startsWithCompiler(statement.value, 0))
        added += static_cast<int>(compilers_.insert(textOf(statement.variable)).second);
  }
}

bool MakeOutline::namesCompiler(const Word &word, int depth) const {
  const llvm::StringRef text = textOf(word.inner);
  const std::vector<MakeReference> references = findMakeReferences(view_, word.inner);
  if (references.empty() || references.back().span.end != word.inner.end) {
    const llvm::StringRef tail =
        references.empty() ? text : textOf({references.back().span.end, word.inner.end});
    const llvm::StringRef program = tail.substr(tail.rfind('/') + 1).ltrim("@+-");
    return program == "nvcc" || program == "nvcc.exe" || text == "`which nvcc`";
  }
  const MakeReference &last = references.back();
  if (last.function.empty())
    return compilers_.contains(last.variable);
  if (last.arguments.empty() || depth > deepestNesting)
    return false;
  if (last.function == "shell") {
    const std::vector<Word> words = splitWords(view_, last.arguments[0], Language::Make);
    return !words.empty() &&
           llvm::is_contained({"which", "where", "command", "type"}, textOf(words[0].inner)) &&
           !text.contains("dirname") && !text.contains("sed") &&
           llvm::any_of(words, [&](const Word &each) { return namesCompiler(each, depth + 1); });
  }
  return llvm::is_contained({"if", "or", "strip", "firstword", "wildcard", "realpath", "abspath"},
                            last.function) &&
         llvm::any_of(llvm::drop_begin(last.arguments, last.function == "if" ? 1 : 0),
                      [&](Span argument) {
                        return !holdsCommands(argument) && startsWithCompiler(argument, depth + 1);
                      });
}

bool MakeOutline::startsWithCompiler(Span span, int depth) const {
  for (const Word &word : splitWords(view_, span, Language::Make)) {
    if (namesCompiler(word, depth))
      return true;
    if (!mayPrecedeProgram(textOf(word.inner)))
      break;
  }
  return false;
}

const Word *MakeOutline::findCompiler(llvm::ArrayRef<Word> command) const {
  for (const Word &word : command) {
    if (namesCompiler(word, 0))
      return &word;
    if (!mayPrecedeProgram(textOf(word.inner)) || textOf(word.inner).contains_insensitive("echo"))
      break;
  }
  return nullptr;
}

/// Such text names its own inputs or has several commands, so no flags follow where it is used.
bool MakeOutline::isWholeCommand(Span span) const {
  const llvm::StringRef text = textOf(span).rtrim();
  return splitShellCommands(view_, span).size() > 1 || text.ends_with(";") ||
         text.ends_with("&&") ||
         llvm::any_of(std::array{"$<", "$^", "$+", "$(1)", "$1"},
                      [&](const char *input) { return text.contains(input); });
}

bool MakeOutline::printsMessage(const Command &command, bool isCaptured) const {
  const auto prints = [&](const Word &word) {
    const llvm::StringRef program = textOf(word.inner).rtrim(")}");
    return program.ends_with_insensitive("echo") || program.ends_with("printf");
  };
  if (llvm::none_of(llvm::ArrayRef(command.words).take_front(2), prints))
    return false;
  llvm::StringRef rest = view_.substr(command.span().end);
  rest = rest.drop_front(sizeOfGap(rest, 0)).ltrim('1');
  if (rest.starts_with(">&2") || rest.ltrim("> ").starts_with("/dev/"))
    return true;
  return !isCaptured && !rest.starts_with(">") &&
         (!rest.starts_with("|") || rest.starts_with("||"));
}

void MakeOutline::addCommands(Span span, const MakeStatement &owner, int depth, bool isCaptured) {
  if (depth > deepestNesting)
    return;
  commandTexts_.insert(span.begin);
  for (std::vector<Word> &words : splitShellCommands(view_, span)) {
    for (const auto [index, word] : llvm::enumerate(words)) {
      const llvm::StringRef text = textOf(word.outer);
      const bool isScript = index > 1 && textOf(words[index - 1].outer) == "-c" &&
                            textOf(words[index - 2].outer).ends_with_insensitive("sh");
      if (isScript || (text.size() > 1 && text.starts_with("`") && text.ends_with("`")))
        addCommands({word.outer.begin + 1, std::max(word.outer.end - 1, word.outer.begin + 1)},
                    owner, depth + 1, isCaptured || !isScript);
      else
        findCommandsInCalls(word.outer, owner, words.size() == 1, depth + 1);
    }
    commands_.push_back({std::move(words), textOf(owner.variable), textOf(owner.target)});
    commands_.back().isMessage = printsMessage(commands_.back(), isCaptured);
  }
}

/// `isAlone` says that `span` is a whole command, so that a function there must give all of it.
void MakeOutline::findCommandsInCalls(Span span, const MakeStatement &owner, bool isAlone,
                                      int depth) {
  if (depth > deepestNesting)
    return;
  for (const MakeReference &call : findMakeReferences(view_, span)) {
    const bool givesText =
        llvm::is_contained({"if", "or", "foreach", "call", "strip"}, call.function);
    for (const Span argument : call.arguments) {
      const auto commands = splitShellCommands(view_, argument);
      const bool runsCompiler = givesText && (isAlone || isWholeCommand(argument)) &&
                                llvm::any_of(commands, [&](const std::vector<Word> &words) {
                                  const Word *compiler = findCompiler(words);
                                  return compiler != nullptr && compiler != &words.back();
                                });
      if (call.function == "shell" || runsCompiler)
        addCommands(argument, owner, depth + 1, call.function == "shell");
      else if (call.function != "eval")
        findCommandsInCalls(argument, owner, isAlone, depth + 1);
    }
  }
}

std::vector<Span> MakeOutline::withTheirSources(std::vector<Span> sources) const {
  llvm::StringSet<> seen;
  for (std::size_t i = 0; i < sources.size(); ++i)
    forEachName(view_, sources[i], [&](Span name) {
      const llvm::StringRef before = view_.take_front(name.begin);
      if ((before.ends_with("$(") || before.ends_with("${") || before.ends_with("$(call ")) &&
          seen.insert(textOf(name)).second)
        for (const Definition &definition : definitionsOf(textOf(name)))
          sources.push_back(definition.value);
    });
  return sources;
}

bool MakeOutline::surelyGives(Span span, WordSearch &search, int depth) const {
  constexpr int deepestVariables = 256;
  return llvm::any_of(splitWords(view_, span, Language::Make), [&](const Word &word) {
    if (search.isWanted(textOf(word.inner)))
      return true;
    const std::vector<MakeReference> references = findMakeReferences(view_, word.inner);
    if (references.empty() || !references.back().function.empty() ||
        textOf(word.inner).ltrim("@+-").front() != '$' || depth > deepestVariables)
      return false;
    const llvm::StringRef variable = references.back().variable;
    if (const auto [known, isNew] = search.byVariable.try_emplace(variable, false); !isNew)
      return known->second;
    bool isGiven = false;
    for (const Definition &definition : definitionsOf(variable)) {
      const bool gives = surelyGives(definition.value, search, depth + 1);
      if (definition.isCertain && gives)
        isGiven = true;
      else if (!definition.appends && !gives)
        isGiven = false;
    }
    return search.byVariable[variable] = isGiven;
  });
}

} // namespace musaport::build
