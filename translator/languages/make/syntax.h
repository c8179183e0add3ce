#pragma once

// The syntax of a makefile, and of the shell commands in it. Nothing is expanded.

#include "languages/words.h"

#include "llvm/ADT/ArrayRef.h"

namespace musaport::build {

/// `$(NAME)`, `$(function a,b)` or `$(NAME:a=b)`.
struct MakeReference {
  Span span;
  /// Empty for a function.
  llvm::StringRef variable;
  /// "patsubst" for `$(NAME:a=b)`, which has both, and no third argument.
  llvm::StringRef function;
  std::vector<Span> arguments;
};

/// The outermost references in `span`. The shell's `$$(command)` counts as a call of "shell".
std::vector<MakeReference> findMakeReferences(llvm::StringRef view, Span span);

/// Where a new comma at `offset` of `span` would end a function's argument, the bracket that opens
/// that call.
std::optional<char> findCallPartedAt(llvm::StringRef view, Span span, std::size_t offset);

/// A logical line without its comment, or a part of one.
struct MakeStatement {
  enum class Kind : std::uint8_t {
    Assignment,
    Rule,
    /// A recipe's line, or a line of a `define` that is nothing else.
    Commands,
    Conditional,
    Other,
  };

  Kind kind;
  Span span;
  /// An assignment's variable, or the `define` that commands stand in.
  Span variable;
  /// What is assigned, or else the whole span.
  Span value;
  bool appends = false;
  /// Whether it applies to every target in every run.
  bool isCertain = false;
  /// The targets of the rule that commands belong to.
  Span target;
  /// The `define` around an assignment, whose text may also be used as plain words.
  Span define;
};

/// `code` are the spans of text to read, in order.
std::vector<MakeStatement> readMakeStatements(llvm::StringRef view, llvm::ArrayRef<Span> code);

/// The words of each simple command in `span`, without operators, brackets and redirections.
std::vector<std::vector<Word>> splitShellCommands(llvm::StringRef view, Span span);

} // namespace musaport::build
