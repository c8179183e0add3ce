#pragma once

// Rewrites and checks read tokens as they are written. These are the macros of a tree that make
// tokens into something else: an asm statement, or a string.

#include "index/file_summary.h"
#include "preprocess/macro_table.h"
#include "ptx/asm_statement.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {

/// A macro that turns some of its arguments into strings, by `#` or through another such macro.
struct Stringizer {
  struct Parameter {
    bool isStringized = false;
    /// Whether the argument also stands as code, as an assertion's does.
    bool isCode = false;
  };

  std::vector<Parameter> parameters;

  /// The last parameter takes the remaining arguments.
  [[nodiscard]] const Parameter &parameterFor(std::size_t argument) const {
    return parameters[std::min(argument, parameters.size() - 1)];
  }
};

struct MacroRoles {
  ptx::AsmAliases asmAliases;
  /// Macros with an asm statement that is not plainly PTX. In a device function it must be.
  llvm::StringSet<> unclearAsm;
  llvm::StringMap<Stringizer> stringizers;
};

MacroRoles findMacroRoles(const Tree &tree, const MacroTable &macros,
                          llvm::ArrayRef<FileSummary> files);

} // namespace musaport
