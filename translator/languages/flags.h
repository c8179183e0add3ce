#pragma once

// Ports nvcc's options among the words of a command line, by the table in rules/nvcc_options.h. The
// values stay where they are, so that their bytes and computed parts are never copied.

#include "languages/toolkit_names.h"
#include "rules/nvcc_options.h"

#include <functional>

namespace musaport::build {

struct FlagUse {
  Language language;
  /// Whether the words are known to go to nvcc. If not, flags that other tools share stay.
  bool isForNvcc = false;
  /// Called with an option's value if it has computed parts, to port what they stand for.
  std::function<void(Span, const NvccOption &)> followValue;
  /// Called with each word that is no flag and no flag's value.
  std::function<void(const Word &)> portOther;
  /// What keeps the option after it on the host, where that is not `-Xarch_host` and a separator.
  std::function<std::string(const Word &)> hostOnlyPrefix;
  /// Called with a computed part that stands for the host compiler's options, to do the same for
  /// them when the build runs.
  std::function<void(Span, const Word &)> keepComputedOnHost;
};

void portFlags(Editor &editor, llvm::ArrayRef<Word> words, const FlagUse &use);

/// Where the port has removed all that a variable is given in `values`, and some build file tests
/// whether it is empty, gives it a flag that does nothing. `gap` goes before that.
void keepTestedVariableSet(Editor &editor, llvm::StringRef variable, llvm::ArrayRef<Span> values,
                           llvm::StringRef gap);

constexpr const char *versionDiffers = "now gives mcc's version, which has other words and numbers";

/// Warns if a command that runs nvcc asks for its version.
void reportVersionQuestion(Editor &editor, llvm::ArrayRef<Word> words);

/// Ports text that will become the value of `option` elsewhere, such as a list of libraries.
void portDistantValue(Editor &editor, const Word &word, const NvccOption &option, Language language,
                      bool isForNvcc);

} // namespace musaport::build
