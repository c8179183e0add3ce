#pragma once

// A glob or a regular expression must select the same files after they are renamed. Each is tried
// on the names before and after.

#include "languages/editor.h"
#include "languages/words.h"

namespace musaport::build {

/// Warns if `word` is a glob, or one of Make's % patterns, that selects other files in the port.
/// Call it before followRenamedFiles(), whose edit it takes into account.
void checkGlob(Editor &editor, Span word, Language language);

/// Rewrites one of CMake's regular expressions so that it selects the same files, or warns.
void portRegex(Editor &editor, Span regex);

/// Warns of a `cu` or `cuh` that stands without its dot, as in `*.{cpp,cu}`.
void reportBareExtensions(Editor &editor, Span span);

} // namespace musaport::build
