#pragma once

#include "scan/scanner.h"

namespace musaport {

/// A function that is defined at namespace or class scope. Its lambdas belong to it.
struct Function {
  const Token *name;
  /// With its braces.
  Span body;
};

/// In order and apart. Where branches of a conditional open different braces, the first one counts.
std::vector<Function> findFunctions(const ScannedFile &file);

/// The function whose body holds `offset`, or null.
const Function *functionAt(const std::vector<Function> &functions, std::size_t offset);

/// Visits the directives and the code tokens in the order of the text.
template <typename OnDirective, typename OnToken>
void forEachInOrder(const ScannedFile &file, const OnDirective &onDirective,
                    const OnToken &onToken) {
  Cursor at(file.code, 0);
  for (auto next = file.directives.begin();; onDirective(*next++)) {
    const std::size_t end = next != file.directives.end() ? next->span.begin : SIZE_MAX;
    for (; !at.atEnd() && at->span().begin < end; at.advance())
      onToken(at);
    if (next == file.directives.end())
      return;
  }
}

} // namespace musaport
