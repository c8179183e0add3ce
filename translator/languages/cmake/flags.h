#pragma once

#include "languages/cmake/variables.h"
#include "languages/editor.h"

namespace musaport::build {

/// Ports the flags and definitions in a CMake file: in arguments, lists, strings and generator
/// expressions, and in the variables that they come from.
void portCMakeFlags(Editor &editor, const CMakeFile &file, const CMakeVariables &variables);

} // namespace musaport::build
