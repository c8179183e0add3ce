#pragma once

// What CMake files and makefiles both say of the toolkit: names, libraries, tools and folders.

#include "languages/editor.h"
#include "languages/words.h"
#include "rules/questions.h"

namespace musaport::build {

/// Gives the toolkit's macros, functions and types in `span` the names that they get in the
/// sources.
void renameToolkitNames(Editor &editor, Span span);
/// The same for the toolkit's headers.
void renameToolkitHeaders(Editor &editor, Span span);
/// Warns of the first name in `span` that stays here, though it is renamed in the sources.
void reportToolkitName(Editor &editor, Span span);

/// Ports the name after -l. False if it is none of NVIDIA's libraries.
bool portLibraryName(Editor &editor, Span name);
/// Ports a name such as libcudart, if ".so" or ".a" follows it.
void portLibraryFile(Editor &editor, Span name);

/// Whether only nvcc has this flag.
bool isNvccFlag(llvm::StringRef word);

constexpr const char *noLibrary =
    "stays: musaport does not port this library, so the link still needs NVIDIA's";

constexpr const char *noTool = "is NVIDIA's, and stays; port this line by hand";

/// With `name` on "cuda": /usr/local/cuda, with its version if any.
std::optional<Span> toolkitRootAt(llvm::StringRef view, Span name);
/// MUSA's libraries are in lib/. Follows the toolkit's root, which ends at `end`.
void portLibraryFolder(Editor &editor, std::size_t end);

} // namespace musaport::build
