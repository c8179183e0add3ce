#pragma once

// What a makefile is made of, wherever it stands: the values of its variables, also those that
// $(eval) and $(foreach) give, and its shell commands, also those inside functions and variables.

#include "languages/make/syntax.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace musaport::build {

class MakeOutline {
public:
  struct Definition {
    Span value;
    bool appends = false;
    bool isCertain = false;
    /// A definition of $(1) or its kin has here the variable that is called with this argument.
    llvm::StringRef callee;
  };

  struct Command {
    std::vector<Word> words;
    /// The variable whose value holds it, and the targets whose recipe does. Either may be empty.
    llvm::StringRef variable;
    llvm::StringRef target;
    /// Whether it only prints for a person. What is captured, piped or saved is no message.
    bool isMessage = false;

    [[nodiscard]] Span span() const { return {words.front().outer.begin, words.back().outer.end}; }
  };

  MakeOutline(llvm::StringRef view, llvm::ArrayRef<Span> comments);

  /// The file's own lines, in order.
  [[nodiscard]] llvm::ArrayRef<MakeStatement> lines() const { return lines_; }
  /// Those, and the statements inside $(eval).
  [[nodiscard]] llvm::ArrayRef<MakeStatement> statements() const { return statements_; }
  [[nodiscard]] llvm::ArrayRef<Command> commands() const { return commands_; }
  [[nodiscard]] llvm::ArrayRef<Definition> definitionsOf(llvm::StringRef variable) const;
  /// Whether a value or a function's argument is among the commands, and no list of flags.
  [[nodiscard]] bool holdsCommands(Span span) const { return commandTexts_.contains(span.begin); }

  /// The word that names nvcc, if the command runs it. Otherwise null.
  [[nodiscard]] const Word *findCompiler(llvm::ArrayRef<Word> command) const;
  [[nodiscard]] bool isCompilerVariable(llvm::StringRef name) const {
    return compilers_.contains(name);
  }

  /// These spans, and the values of all variables that they use, however indirectly.
  [[nodiscard]] std::vector<Span> withTheirSources(std::vector<Span> sources) const;
  /// A kind of word, with what is known so far of the variables that give one.
  struct WordSearch {
    bool (*isWanted)(llvm::StringRef);
    llvm::StringMap<bool> byVariable;
  };
  /// Whether `span` expands to such a word whichever way the conditions go.
  [[nodiscard]] bool surelyGives(Span span, WordSearch &search, int depth = 0) const;

private:
  [[nodiscard]] llvm::StringRef textOf(Span span) const {
    return view_.slice(span.begin, span.end);
  }
  void findDefinitions(llvm::ArrayRef<MakeStatement> statements, int depth);
  void findDefinitionsInCalls(Span span, int depth);
  void findCompilerVariables();
  [[nodiscard]] bool namesCompiler(const Word &word, int depth) const;
  [[nodiscard]] bool startsWithCompiler(Span span, int depth) const;
  [[nodiscard]] bool isWholeCommand(Span span) const;
  void addCommands(Span span, const MakeStatement &owner, int depth, bool isCaptured = false);
  [[nodiscard]] bool printsMessage(const Command &command, bool isCaptured) const;
  void findCommandsInCalls(Span span, const MakeStatement &owner, bool isAlone, int depth);

  llvm::StringRef view_;
  std::vector<MakeStatement> lines_;
  std::vector<MakeStatement> statements_;
  llvm::StringMap<std::vector<Definition>> definitions_;
  llvm::StringSet<> compilers_;
  std::vector<Command> commands_;
  llvm::DenseSet<std::size_t> commandTexts_;
};

} // namespace musaport::build
