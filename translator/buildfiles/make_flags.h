#pragma once

#include "buildfiles/editor.h"
#include "buildfiles/make_outline.h"

namespace musaport::build {

/// Ports the flags in a makefile's commands and variables, through the functions that build them.
void portMakeFlags(Editor &editor, const MakeOutline &outline);

} // namespace musaport::build
