#pragma once

#include "analysis/semantics.h"
#include "analysis/units.h"
#include "toolchain/cuda.h"

#include "llvm/Support/raw_ostream.h"

namespace musaport {

struct SemanticOptions {
  /// Without it, only the port is parsed (pipeline/parse_port.h).
  std::optional<CudaToolkit> cuda;
  UnitOptions units;
};

struct ParsedUnit {
  std::vector<SemanticFact> facts;
  /// Empty if it parsed cleanly.
  std::string trouble;
  bool hasCrashed = false;
};

/// Units to be parsed, and the folder whose files are the user's.
struct ParseRequest {
  std::string label;
  std::filesystem::path root;
  std::vector<std::vector<std::string>> commands;
  /// Asks for what the files declare, in place of all other facts.
  bool listsDeclarations = false;
};

/// The unit's own flags and its source, between those of a toolkit.
std::vector<std::string> clangCommand(std::vector<std::string> before, const Unit &unit,
                                      const std::vector<std::string> &after);

/// Clang is told where everything is, since it knows only one layout of a toolkit, and older
/// releases.
std::vector<std::string> commandWithCuda(const Unit &unit, const CudaToolkit &cuda);

/// Has Clang parse each unit in a process of its own, and gives the results in order. Throws
/// UserError.
void parseUnits(const ParseRequest &request, const RuleSet &rules, unsigned jobs,
                llvm::raw_ostream &progress,
                llvm::function_ref<void(std::size_t, ParsedUnit)> take);

/// Parses the original with CUDA's headers. Throws UserError.
Semantics runSemanticPass(const Tree &tree, const RuleSet &rules, const CudaToolkit &cuda,
                          const UnitOptions &options, unsigned jobs, llvm::raw_ostream &progress);

} // namespace musaport
