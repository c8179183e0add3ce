#pragma once

// Python is parsed by tree-sitter, and edited in place like any build file. script.h lists the
// steps. They port how a PyTorch extension is built, and only report on the code that uses it.

#include "base/source_text.h"

namespace musaport::build {

/// A named node of tree-sitter's Python grammar, whose words `type` and `field` use.
struct PythonNode {
  llvm::StringRef type;
  /// Its role in its parent, such as "left" or "arguments". Mostly empty.
  llvm::StringRef field;
  Span span;
  llvm::StringRef text;
  /// The module is its own parent.
  const PythonNode *parent = nullptr;
  /// Without comments.
  std::vector<const PythonNode *> children;
  /// Itself and all below it, in the order of the text.
  llvm::ArrayRef<PythonNode> subtree;

  /// The first child with this role, or else a node of no type, text or children.
  [[nodiscard]] const PythonNode &operator[](llvm::StringRef role) const;
  [[nodiscard]] bool isOneOf(std::initializer_list<llvm::StringRef> types) const {
    return llvm::is_contained(types, type);
  }
  /// The call that it is an argument of, or else a node of no type.
  [[nodiscard]] const PythonNode &callAround() const;
  /// The statement that holds it.
  [[nodiscard]] const PythonNode &statement() const;

  /// These are for a node of type "string". The content is what stands between its quotes.
  [[nodiscard]] Span content() const {
    return {children.front()->span.end, children.back()->span.begin};
  }
  /// Empty for any other node.
  [[nodiscard]] llvm::StringRef contentText() const;
  [[nodiscard]] bool isDocstring() const;
};

/// A syntax tree takes some 200 times the room of its text. A larger file is nearly always data,
/// and gets no nodes.
constexpr std::size_t largestPython = std::size_t{1} << 20U;

class PythonSyntax {
public:
  explicit PythonSyntax(const SourceText &source);
  PythonSyntax(const PythonSyntax &) = delete;
  PythonSyntax &operator=(const PythonSyntax &) = delete;

  /// Where the text first does not parse. If it has such a place, it has no nodes.
  [[nodiscard]] std::optional<std::size_t> error() const { return error_; }
  [[nodiscard]] llvm::ArrayRef<PythonNode> nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Span> &comments() const { return comments_; }

private:
  std::vector<PythonNode> nodes_;
  std::vector<Span> comments_;
  std::optional<std::size_t> error_;
};

} // namespace musaport::build
