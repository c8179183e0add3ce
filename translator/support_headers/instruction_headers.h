#pragma once

// Lowered PTX calls one function for each form of an instruction, such as musaport_abs_f32. Those
// that a port calls are written into musaport_support/ptx.h. Functions that need a toolkit header
// for a number format have headers of their own, such as ptx_fp16.h, so that no file reads a format
// that it does not use.

#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>
#include <string>

namespace musaport {

/// The text of each function, by the macro that guards it.
using InstructionFunctions = std::map<std::string, std::string>;

bool isInstructionHeader(llvm::StringRef name);
/// The header that a function belongs in. The name lasts as long as the program.
llvm::StringRef instructionHeaderFor(llvm::StringRef definition);
/// The headers of support/ that a function needs.
std::set<std::string> headersNeededBy(llvm::StringRef definition);

/// The functions, each under its guard, since several ports may meet in one unit.
std::string guardedFunctions(const InstructionFunctions &functions);
/// It has a line for withOwnDigest() to fill in.
std::string instructionHeaderText(const InstructionFunctions &functions);
InstructionFunctions readInstructionHeader(llvm::StringRef text);
/// The name of the function that a guard belongs to.
std::string functionGuardedBy(llvm::StringRef guard);

} // namespace musaport
