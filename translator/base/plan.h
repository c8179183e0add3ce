#pragma once

#include "base/finding.h"
#include "base/span.h"
#include "base/use.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace musaport {

/// How far the Clang pass got with a file.
enum class Depth : std::uint8_t { Tokens, ParsedWithErrors, Parsed };

/// The CUDA names and headers that an alias header must serve.
struct Aliases {
  std::set<std::string> names;
  std::set<std::string> headers;
};

/// The rewrites that can change a file's machine code, as the manifest and `verify` name them.
namespace rewrites {
constexpr llvm::StringLiteral loweredPtx = "lowered PTX";
constexpr llvm::StringLiteral emulatedWmma = "emulated wmma";
constexpr llvm::StringLiteral polyfill = "polyfill";
constexpr llvm::StringLiteral olderForm = "CUDA 12's form";
constexpr llvm::StringLiteral capturedBindings = "captured bindings";
constexpr llvm::StringLiteral addedReturns = "added returns";
constexpr llvm::StringLiteral owningTensors = "owning tensors";
constexpr llvm::StringLiteral guards = "guards";
} // namespace rewrites
using RewriteNames = std::set<std::string>;

/// How many places of each kind a port rewrites.
struct Changes {
  std::size_t names = 0;
  std::size_t includes = 0;
  std::size_t guards = 0;
  std::size_t ptxStatements = 0;
  bool usesMutlass = false;
  RewriteNames rewrites;
};

/// An error or an emulation, which a kernel may reach.
struct Obstacle : Finding {
  /// Suppressing a finding hides it, and changes nothing for the kernel.
  bool isSuppressed = false;
};

/// What happens to one file. Edits and findings are in the order of the text.
struct FilePlan {
  std::vector<Edit> edits;
  std::vector<Finding> findings;
  Changes changes;
  std::size_t suppressed = 0;
  /// Only `check` fills these three.
  std::vector<Obstacle> obstacles;
  Uses uses;
  std::vector<std::size_t> includedEntries;
  Aliases aliases;
  /// Empty without the Clang pass.
  std::optional<Depth> depth;
  /// The names of the support headers that the ported file includes.
  std::set<std::string> supportHeaders;
  /// The text of the functions that its lowered PTX calls; see instruction_headers.h.
  std::map<std::string, std::string> instructionFunctions;
  /// Whether the ported file needs the Python module beside it.
  bool importsPythonModule = false;
};

} // namespace musaport
