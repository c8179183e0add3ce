#pragma once

#include "languages/editor.h"
#include "languages/python/syntax.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport::build {

/// One Python file that parses, with what is known of where its values go.
class Script {
public:
  using Node = PythonNode;

  Script(Editor &fileEditor, const PythonSyntax &syntax);

  Editor &editor;
  llvm::ArrayRef<Node> nodes;

  /// What a variable, an attribute or an item such as `args["nvcc"]` is set to or extended by, and
  /// what a function returns. Names are compared as text, whatever their scope.
  [[nodiscard]] llvm::ArrayRef<const Node *> valuesOf(const Node &name) const;
  /// The roots, and all that they take values from in this file, with the nodes below each.
  [[nodiscard]] llvm::DenseSet<const Node *> reachedFrom(std::vector<const Node *> roots) const;

  /// Replaces what stands between a string's quotes.
  void replaceContent(const Node &string, llvm::StringRef text) const {
    editor.replace(string.content(), text.str());
  }
  /// Takes some of `items` out of the list that they form, with their commas.
  void removeItems(llvm::ArrayRef<const Node *> items,
                   const llvm::DenseSet<const Node *> &removed) const;
  void removeStatement(const Node &statement) const;
  void addStatementAfter(const Node &statement, const std::string &text) const;

private:
  llvm::StringMap<std::vector<const Node *>> values_;
};

/// Whether it is a file that setuptools runs, and not one that is imported when the program runs.
bool buildsWithSetuptools(const Entry &entry, llvm::StringRef text);
/// Whether it is `torch.cuda`, a call of `.cuda()`, or the name of that device.
bool usesCudaDevice(const PythonNode &node);

// The steps, in their order.

/// Moves a file from torch.utils.cpp_extension to torch_musa's module. False if it uses nothing of
/// that module that has to do with CUDA.
bool portExtensionApi(const Script &script);
/// Folders, variables, libraries and commands of the toolkit.
void portToolkitStrings(const Script &script);
/// nvcc's flags, wherever the file gathers them.
void portFlagLists(const Script &script);
/// CUDA source in strings.
void portInlineSources(const Script &script);
void followFileNames(const Script &script);
/// What torchada does not make work.
void checkRunTimeCode(const Script &script);

} // namespace musaport::build
