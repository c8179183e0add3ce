#pragma once

#include "index/source_file.h"
#include "preprocess/expander.h"

namespace musaport {

/// The integer constants that a file can see: macros, const variables and enumerators.
class Constants {
public:
  /// With `readsIncludes`, those of the tree's headers count too.
  Constants(const SourceFile &file, bool readsIncludes);

  /// Empty unless every name in it has one known value there.
  [[nodiscard]] std::optional<std::int64_t> valueOf(llvm::ArrayRef<Token> expression) const;

private:
  struct Meaning {
    /// Empty for a variable or a template parameter, which hides constants of its name.
    std::vector<std::string> words;
    /// The function that it is local to, or the whole file.
    Span scope;
  };

  class Environment;
  using Words = std::vector<std::string>;

  void add(const SourceFile &file, bool takesLocals);
  /// The variable or alias that a name means at an offset of the first file, or null.
  [[nodiscard]] const Meaning *find(llvm::StringRef name, std::size_t offset) const;
  /// The size of a built-in or toolkit type, or of a plain alias of one.
  [[nodiscard]] std::optional<std::int64_t> sizeOf(llvm::StringRef type) const;
  [[nodiscard]] Words withMacrosExpanded(const Words &words, std::size_t offset) const;
  void substitute(const Words &written, std::size_t offset, int depth, Words &out) const;

  const RuleSet &rules_;
  MacroTable macros_;
  llvm::StringMap<std::vector<Meaning>> meanings_;
};

} // namespace musaport
