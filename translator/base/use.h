#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

namespace musaport {

/// What is known of a MUSA name. docs/rules.md has the meanings.
enum class Status : std::uint8_t { Documented, Attested, Mapped, Unlisted, Unsupported };

constexpr std::array<llvm::StringLiteral, 5> statusNames{"documented", "attested", "mapped",
                                                         "unlisted", "unsupported"};

inline llvm::StringRef spelling(Status status) {
  return statusNames.at(static_cast<std::size_t>(status));
}

using StatusCounts = std::array<std::size_t, statusNames.size()>;

/// Counts uses of toolkit names. Each is in one family, and in at most one number format.
struct Uses {
  using Table = std::map<std::string_view, StatusCounts>;
  Table byFamily;
  Table byFormat;

  void add(std::string_view family, std::string_view format, Status status);
  void merge(const Uses &other);
  /// Each table that has rows, after an empty line.
  [[nodiscard]] std::string markdown() const;
};

} // namespace musaport
