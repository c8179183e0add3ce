#pragma once

#include <stdexcept>
#include <string>

namespace musaport {

// Far above what real code has. docs/limits.md states them.
constexpr std::size_t largestFile = std::size_t{64} << 20U;
constexpr std::size_t longestLine = std::size_t{16} << 20U;
constexpr int deepestConditionals = 256;
constexpr int deepestBrackets = 2048;

/// A file is past a limit. It is refused, and the others are finished.
class LimitError : public std::runtime_error {
public:
  explicit LimitError(const std::string &cause)
      : std::runtime_error(cause + "; --exclude copies it as it is") {}
};

} // namespace musaport
