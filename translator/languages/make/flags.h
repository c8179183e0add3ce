#pragma once

#include "languages/editor.h"
#include "languages/make/outline.h"

namespace musaport::build {

/// Ports the flags in a makefile's commands and variables, through the functions that build them.
/// Gives the lines that must now open the file.
std::vector<std::string> portMakeFlags(Editor &editor, const MakeOutline &outline);

} // namespace musaport::build
