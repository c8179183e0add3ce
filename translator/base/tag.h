#pragma once

#include <cstdint>
#include <string_view>

namespace musaport {

/// A text's tag: its size and its first three characters in one integer, with the first character
/// as the lowest byte. Texts with different tags differ, so most comparisons of tokens end there.
[[gnu::always_inline]] constexpr std::uint32_t tagOf(std::string_view text) {
  const std::size_t size = text.size();
  return (size < 255 ? static_cast<std::uint32_t>(size) << 24U : 255U << 24U) |
         (size > 2 ? std::uint32_t{std::uint8_t(text[2])} << 16U : 0) |
         (size > 1 ? std::uint32_t{std::uint8_t(text[1])} << 8U : 0) |
         (size > 0 ? std::uint32_t{std::uint8_t(text[0])} : 0);
}

} // namespace musaport
