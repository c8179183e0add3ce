#pragma once

#include "lex/scanner.h"
#include "syntax/brackets.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace musaport {

using Scopes = std::set<std::string>;

/// What headers bring into the files that include them.
struct InheritedNamespaces {
  /// Those of `using namespace`.
  Scopes used;
  /// The qualified names that aliases and using-declarations stand for.
  llvm::StringMap<Scopes> aliases;

  void merge(const InheritedNamespaces &other);
};

/// The namespaces that a file opens, gives another name, or uses.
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
  [[nodiscard]] Scopes scopesOf(const Cursor &name, const InheritedNamespaces &inherited) const;
  /// What this file would bring into another, of the names whose first part `isWanted`.
  [[nodiscard]] InheritedNamespaces
  bequest(llvm::function_ref<bool(llvm::StringRef)> isWanted) const;

private:
  std::vector<Declaration> all_;
  /// `using a::x;` and `using x = a::y;` as aliases, by the name that they declare. A file of
  /// templates has thousands, so they are kept apart.
  llvm::StringMap<std::vector<Declaration>> usings_;
};

/// The first token of the qualified name that ends at the cursor, after any leading `::`.
Cursor startOfQualifiedName(Cursor name);

} // namespace musaport
