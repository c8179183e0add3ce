#pragma once

#include "ptx/found_statement.h"

namespace musaport::ptx {

/// nvcc pastes the asm statements of a function into one text, so a register that one declares is
/// known to the next, up to a brace that yet another closes:
///
///     asm("{ .reg .pred p;");  asm("setp.eq.u32 p, %0, 0;" :: "r"(x));  asm("}");
///
/// Each such register becomes a variable at the start of the function or lambda. This finds them,
/// and puts the statements into groups. `statements` are in the order of forEachAsmStatement().
/// With `followsCarry`, a carry chain within one function gets a variable too. False if there is a
/// chain that is not.
bool followSharedRegisters(std::vector<FoundStatement> &statements, const Syntax &syntax,
                           bool followsCarry);

} // namespace musaport::ptx
