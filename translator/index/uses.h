#pragma once

#include "index/code_map.h"

namespace musaport {

/// Reads what the tokens of one file's definitions say.
class UseReader {
public:
  UseReader(const SourceFile &file, const Branches &branches)
      : syntax_(file.syntax()), macroNames_(file.survey().macroNames), branches_(branches) {}

  /// Adds the uses in some code. `ownName` is the token that it defines, if any.
  void readCode(llvm::ArrayRef<Token> code, const Token *ownName, Definition &into) const;
  static void readMacro(const MacroDefinition &macro, Definition &into);
  /// The declarations whose names are among these tokens of the code.
  [[nodiscard]] llvm::ArrayRef<Declaration> declarationsIn(llvm::ArrayRef<Token> code) const;

private:
  const Syntax &syntax_;
  const llvm::DenseSet<NameSet::Hash> &macroNames_;
  const Branches &branches_;
};

/// Notes what a function's heading says: its name, its space and its parameters. `code` starts
/// with the heading, and holds `name`.
void readHeading(llvm::ArrayRef<Token> code, const Token &name, Definition &into);

} // namespace musaport
