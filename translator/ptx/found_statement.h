#pragma once

#include "ptx/lower.h"
#include "ptx/program.h"
#include "ptx/type.h"

namespace musaport::ptx {

/// A register that another asm statement declares or uses too.
struct SharedRegister {
  std::string name;
  const Type *type;
  std::string variable;
};

/// An asm statement between its parsing and its lowering.
struct FoundStatement {
  struct Variant {
    /// Null if the template is literal, or if what its macros give is unknown.
    const Filling *filling = nullptr;
    Program program;
    /// The #if, #elif or #else inside the statement whose branch this is. Null if there is none,
    /// and for the case that no branch holds.
    const Directive *opener = nullptr;
    /// The statement as that branch gives it.
    std::optional<AsmStatement> inBranch;
  };

  Lowering lowering;
  /// One, unless macros fill its template in several ways, or a conditional stands in it.
  std::vector<Variant> variants;
  /// The shared registers of each instruction that has any.
  std::map<const Statement *, std::vector<SharedRegister>> sharedRegisters;
  /// The variable that holds the carry flag, where its chain stays within one function. Else empty.
  std::string carryVariable;
  /// Why the registers, labels or braces that it shares cannot be followed, or empty.
  std::string entanglement;
  /// Whether it shares registers or braces with other statements, and so needs no instruction.
  bool isInGroup = false;
};

/// Fills in the statement's lowering, or its refusal.
void lowerStatement(FoundStatement &found, const ScannedFile &file, const FileContext &context);

} // namespace musaport::ptx
