#pragma once

// Ports a build file. docs/build-files.md says what is emitted, and on what evidence.

#include "languages/editor.h"

namespace musaport::build {

FilePlan planBuildFile(const Context &context, const Entry &entry, const SourceText &source);

void portCMake(Editor &editor);
void portMakefile(Editor &editor);
/// A linker's version script, or a list of symbols to export.
void portSymbolList(Editor &editor);
/// For any other language: file names follow, and the toolkit's lines are reported.
void portScript(Editor &editor);

/// Gives the .cu and .cuh files, globs and patterns in `span` their new extensions.
void followRenamedFiles(Editor &editor, Span span);

} // namespace musaport::build
