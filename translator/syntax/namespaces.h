#pragma once

#include "lex/scanner.h"
#include "syntax/brackets.h"

#include <set>

namespace musaport {

/// The namespaces that a file opens, gives another name, or uses. What its includes do is not seen.
class Namespaces {
public:
  struct Declaration {
    enum class Kind : std::uint8_t { Definition, Alias, Using };

    Kind kind;
    /// `a :: b` in `namespace a::b {` and in `using namespace a::b;`, and `x` in `namespace x =
    /// y;`.
    llvm::ArrayRef<Token> name;
    /// What an alias stands for.
    llvm::ArrayRef<Token> target;
    /// From the name to the end of a definition's body, or else of the block that holds it.
    Span scope;
  };

  Namespaces(const ScannedFile &file, const Brackets &brackets);

  [[nodiscard]] llvm::ArrayRef<Declaration> all() const { return all_; }
  /// The namespaces that the name at the cursor may be a member of, given its qualifier. After
  /// `namespace c = at::cuda;`, the `f` of `c::f` gives "at::cuda". So does a plain `f` after
  /// `using namespace at::cuda;`, beside "" for the global namespace.
  [[nodiscard]] std::set<std::string> scopesOf(const Cursor &name) const;

private:
  std::vector<Declaration> all_;
};

} // namespace musaport
