#pragma once

#include "base/include_graph.h"
#include "base/translation_options.h"
#include "index/file_summary.h"
#include "index/include_resolver.h"
#include "index/library_use.h"
#include "index/macro_roles.h"
#include "index/own_names.h"
#include "lex/macro_definition.h"
#include "ptx/facts.h"
#include "workspace/compile_flags.h"

namespace musaport {

/// What one reading of each source shows about the tree, with the inputs that it was read under.
struct Survey {
  const Tree &tree;
  const RuleSet &rules;
  const TranslationOptions &options;
  IncludeResolver includes;
  IncludeGraph includeGraph;
  OwnNames own;
  /// The files that declare each of those names.
  llvm::StringMap<IncludeGraph::Files> declarers;
  /// Those that can form a name. It is emptied once pastes have been followed.
  MacroTable macros;
  /// The hashes of the names of all its macros.
  llvm::DenseSet<NameSet::Hash> macroNames;
  MacroRoles macroRoles;
  /// The definitions of the macros that spell a header, and the macros that some include names.
  llvm::StringMap<std::vector<HeaderMacro>> headerMacros;
  llvm::StringSet<> includingMacros;
  /// findPtxFacts() fills this in, from all the rest.
  PtxFacts ptx;
  LibraryUse libraries;
  /// By entry index. That of an entry which is no code is empty.
  std::vector<FileSummary> files;
  /// Why a file is past the limits, by entry index.
  std::map<std::size_t, std::string> refusals;
  /// The first sources of the tree, by entry index, so that a tree of usual size is read and
  /// scanned only once. Tokens take several times the room of their text, so later ones are not
  /// kept.
  std::map<std::size_t, std::shared_ptr<const ScannedSource>> kept;

  /// Scans an entry, which must be code. Throws UserError and LimitError.
  [[nodiscard]] std::shared_ptr<const ScannedSource> read(const Entry &entry) const;
  /// Whether the tree defines a name, and this file may be compiled with a declaration of it. One
  /// program of a tree can have its own function where the others mean the toolkit's.
  [[nodiscard]] bool isOwnIn(std::size_t file, llvm::StringRef name) const;
  /// The files whose summaries have a property.
  [[nodiscard]] llvm::BitVector filesWhere(llvm::function_ref<bool(const FileSummary &)> has) const;
};

/// Reads all code once. This completes the discovery of the tree: a file of another kind that some
/// source includes becomes a source, and one past the limits is left out. Throws UserError.
Survey surveyTree(Tree &tree, const RuleSet &rules, const TranslationOptions &options,
                  const CompileFlags &flags, unsigned jobs);

} // namespace musaport
