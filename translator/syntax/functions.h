#pragma once

#include "lex/scanner.h"

namespace musaport {

/// A function that is defined at namespace or class scope. Its lambdas belong to it.
struct Function {
  const Token *name;
  /// With its braces.
  Span body;
};

/// In order and apart. Where branches of a conditional open different braces, the first one counts.
std::vector<Function> findFunctions(const ScannedFile &file);

/// The braces that follow `__device__` or `__global__`, in order.
std::vector<Span> findDeviceBodies(const ScannedFile &file);

} // namespace musaport
