#pragma once

#include "languages/words.h"

#include <optional>

namespace musaport::build {

struct Command {
  /// In lower case.
  std::string name;
  Span nameSpan;
  /// From its name to its closing parenthesis.
  Span span;
  /// Nested parentheses are left out.
  std::vector<Word> arguments;
  /// How many if, foreach, while, function and macro blocks are open around it.
  int depth = 0;

  /// The argument at `index` without its quotes, or "".
  [[nodiscard]] llvm::StringRef argument(llvm::StringRef view, std::size_t index) const;
  /// The first argument that is just `text`, or null.
  [[nodiscard]] const Word *find(llvm::StringRef view, llvm::StringRef text) const;
  [[nodiscard]] bool isCondition() const;
};

struct CMakeFile {
  std::vector<Command> commands;
  std::vector<Span> comments;
  /// The name of a command that is never closed.
  std::optional<Span> unclosed;
};

CMakeFile parseCMake(llvm::StringRef text);

} // namespace musaport::build
