#pragma once

#include "lex/token.h"

#include <vector>

namespace musaport {

/// Follows a run of tokens, to tell whether each is reached for certain and whether it does
/// anything.
class StatementTracker {
public:
  /// Call for each token in turn.
  void read(const Cursor &at);

  /// Whether an `if`, a loop or the like that starts after `offset` governs the last token.
  [[nodiscard]] bool isGovernedSince(std::size_t offset) const { return governor() > offset; }
  /// The last token belongs to `(void)x;`, `UNUSED(x);` or `return;`, or is a brace or a semicolon.
  [[nodiscard]] bool isIdle() const { return kind_ == Kind::Idle; }
  /// It belongs to `return 0;` or `return {};`.
  [[nodiscard]] bool isStub() const { return kind_ == Kind::Stub; }

private:
  enum class Kind : std::uint8_t { Work, Idle, Stub };

  static Kind classify(const Cursor &first);
  /// One past the offset of the innermost governing token, or 0.
  [[nodiscard]] std::size_t governor() const { return std::max(inStatement_, blocks_.back()); }

  std::vector<std::size_t> blocks_{0};
  std::size_t inStatement_ = 0;
  int parentheses_ = 0;
  bool startsStatement_ = true;
  Kind kind_ = Kind::Work;
};

} // namespace musaport
