#pragma once

// The structure of a file, as far as its tokens show it. musaport reads every branch of every
// conditional and expands no macro here, so it has no real parse: each part is found by the shape
// of the tokens, and copes with brackets that do not balance. Rewrites and checks ask a Syntax, or
// expressions.h about the text around one token.

#include "syntax/brackets.h"
#include "syntax/conditionals.h"
#include "syntax/declarations.h"
#include "syntax/functions.h"
#include "syntax/namespaces.h"

#include <optional>

namespace musaport {

/// Finds each part once, when it is first asked for. So one thread at a time may use it.
class Syntax {
public:
  explicit Syntax(const ScannedFile &file) : file_(file) {}

  [[nodiscard]] const ScannedFile &tokens() const { return file_; }
  [[nodiscard]] const Brackets &brackets() const;
  [[nodiscard]] const Conditionals &conditionals() const;
  [[nodiscard]] const Namespaces &namespaces() const;
  /// Sorted by place.
  [[nodiscard]] const std::vector<Declaration> &declarations() const;
  [[nodiscard]] const std::vector<Function> &functions() const;
  [[nodiscard]] const std::vector<Span> &deviceBodies() const;

  /// The function whose body holds `offset`, or null.
  [[nodiscard]] const Function *functionAt(std::size_t offset) const;
  [[nodiscard]] bool isInDeviceBody(std::size_t offset) const {
    return findSpan(deviceBodies(), offset) != nullptr;
  }
  /// Whether some declaration in `span` declares `name`.
  [[nodiscard]] bool declaresIn(Span span, llvm::StringRef name) const;
  /// The tokens of the code that start in `span`.
  [[nodiscard]] llvm::ArrayRef<Token> codeIn(Span span) const;
  /// The index after the statement that starts at index `first` of the code. An `if` ends after
  /// its `else` branch.
  [[nodiscard]] std::size_t endOfStatement(std::size_t first) const;

private:
  const ScannedFile &file_;
  mutable std::optional<Brackets> brackets_;
  mutable std::optional<Conditionals> conditionals_;
  mutable std::optional<Namespaces> namespaces_;
  mutable std::optional<std::vector<Declaration>> declarations_;
  mutable std::optional<std::vector<Function>> functions_;
  mutable std::optional<std::vector<Span>> deviceBodies_;
};

} // namespace musaport
