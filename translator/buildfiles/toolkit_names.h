#pragma once

// What CMake files and makefiles both say of the toolkit: flags, libraries, tools and folders.

#include "buildfiles/editor.h"

namespace musaport::build {

/// A word of a command line, with and without its quotes.
struct Word {
  Span outer;
  Span inner;
};

/// Splits at blanks, semicolons and line continuations, outside quotes.
std::vector<Word> splitWords(llvm::StringRef view, Span span);

struct FlagUse {
  /// Whether the words are known to go to nvcc. If not, flags that other tools share stay.
  bool isForNvcc = false;
  /// What separates two flags here.
  char separator = ' ';
};

/// Ports nvcc's flags and -l options among the words of one command. True if it named an
/// architecture.
bool portFlags(Editor &editor, llvm::ArrayRef<Word> words, FlagUse use);

/// Whether only nvcc has this flag.
bool isNvccFlag(llvm::StringRef word);

/// MUSA's name for one of NVIDIA's libraries, or "" where it has none that serves.
std::optional<llvm::StringRef> findLibrary(llvm::StringRef name);
constexpr const char *noLibrary =
    "stays: musaport does not port this library, so the link still needs NVIDIA's";

bool isNvidiaTool(llvm::StringRef name);
constexpr const char *noTool = "is NVIDIA's, and stays; port this line by hand";

/// With `name` on "cuda": /usr/local/cuda, with its version if any.
std::optional<Span> toolkitRootAt(llvm::StringRef view, Span name);
/// MUSA's libraries are in lib/. Follows the toolkit's root, which ends at `end`.
void portLibraryFolder(Editor &editor, std::size_t end);

} // namespace musaport::build
