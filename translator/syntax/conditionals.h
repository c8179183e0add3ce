#pragma once

#include "lex/scanner.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace musaport {

/// The preprocessor conditionals of a file. A stray #else or #endif is ignored, and a conditional
/// that is never closed runs to the end of the file.
class Conditionals {
public:
  struct Branch {
    /// Its #if, #elif or #else.
    const Directive *opener;
    /// From the end of that directive to the start of the next one of its conditional.
    Span body;
  };
  /// From #if to #endif.
  struct Conditional {
    std::vector<Branch> branches;

    [[nodiscard]] Span span() const {
      return {branches.front().opener->span.begin, branches.back().body.end};
    }
  };

  explicit Conditionals(llvm::ArrayRef<Directive> directives);

  /// In the order of their first lines.
  [[nodiscard]] llvm::ArrayRef<Conditional> all() const { return all_; }
  /// The body of the innermost branch that holds `offset`, or else a span of the whole file.
  [[nodiscard]] Span branchAt(std::size_t offset) const;
  /// The bodies of the branches whose opening directive `isChosen`. Sorted and apart.
  [[nodiscard]] std::vector<Span>
  branchesWhere(llvm::function_ref<bool(const Directive &)> isChosen) const;

private:
  /// From `offset` on, the innermost branch is this one of all_.
  struct Change {
    std::size_t offset;
    std::optional<std::size_t> conditional;
    std::size_t branch;
  };

  std::vector<Conditional> all_;
  std::vector<Change> changes_{{}};
};

} // namespace musaport
