#pragma once

#include "languages/cmake/syntax.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace musaport::build {

/// The values that one CMake file gives its variables, whatever their order and conditions.
class CMakeVariables {
public:
  struct Definition {
    const Command *command;
    llvm::ArrayRef<Word> values;
  };

  CMakeVariables(llvm::StringRef view, const CMakeFile &file);

  /// The variable that a command gives values, or "".
  [[nodiscard]] llvm::StringRef variableSetBy(const Command &command) const;
  [[nodiscard]] llvm::ArrayRef<Definition> definitionsOf(llvm::StringRef variable) const;
  /// The variables that `span` reads with ${NAME}.
  [[nodiscard]] std::vector<llvm::StringRef> readIn(Span span) const;
  /// Adds those, and the variables that their values read, however indirectly.
  void addSourcesOf(Span span, llvm::StringSet<> &variables) const;
  /// `span`, and the values of all those variables.
  [[nodiscard]] std::vector<Span> withTheirSources(Span span) const;

private:
  /// The index of the argument that names the variable. Its values follow.
  [[nodiscard]] std::optional<std::size_t> placeOfVariable(const Command &command) const;

  llvm::StringRef view_;
  llvm::StringMap<std::vector<Definition>> definitions_;
};

} // namespace musaport::build
