#pragma once

#include "base/tree.h"
#include "clang_facts/facts.h"

namespace musaport {

/// Some text of a source, which goes by its index in the tree.
struct Text {
  std::size_t file = 0;
  Span span;
};

/// What the kernels of one unit use, as Clang has seen it.
struct ExactGraph {
  /// One instance of a function, or a type, a variable or a macro.
  struct Node {
    std::string name;
    /// Where its name stands. Empty outside the tree.
    std::optional<Text> place;
    /// Without what the preprocessor or a constant condition leaves out.
    std::vector<Text> texts;
    std::vector<std::uint32_t> uses;
    bool isKernel = false;
    /// It stands for a call through a pointer, and uses each function that this may run.
    bool isGuess = false;
    /// It has errors, or no body in this unit, and so may use more.
    bool hasGap = false;
  };

  /// The facts' files are paths of the tree.
  ExactGraph(const Tree &tree, std::size_t unit, llvm::ArrayRef<SemanticFact> facts);

  std::size_t source;
  std::vector<Node> nodes;
};

} // namespace musaport
