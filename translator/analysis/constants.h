#pragma once

#include "analysis/source_file.h"

namespace musaport {

/// The integer constants that a file can see: plain macros, const variables and enumerators.
class Constants {
public:
  /// With `readsIncludes`, those of the tree's headers count too.
  Constants(const SourceFile &file, bool readsIncludes);

  /// Empty unless every name in it has one known value there.
  [[nodiscard]] std::optional<std::int64_t> valueOf(llvm::ArrayRef<Token> expression) const;
  /// The size of a built-in or toolkit type, or of a plain alias of one.
  [[nodiscard]] std::optional<std::int64_t> sizeOf(llvm::StringRef type) const;

private:
  struct Meaning {
    /// Empty for a variable or a template parameter, which hides constants of its name.
    std::vector<std::string> words;
    bool isMacro = false;
    /// The function that it is local to, or the whole file.
    Span scope;
  };

  void add(const Syntax &syntax);
  [[nodiscard]] const Meaning *find(llvm::StringRef name, std::size_t offset) const;
  void expand(llvm::ArrayRef<std::string> words, std::size_t offset, int depth,
              std::vector<std::string> &out) const;

  llvm::StringMap<std::vector<Meaning>> meanings_;
};

} // namespace musaport
