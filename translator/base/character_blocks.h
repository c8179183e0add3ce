#pragma once

// Tests on sixteen characters at once, because the end of a loop over single ones is mispredicted.

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <cstring>

// Such a function is also compiled for newer processors, and the loader chooses.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MUSAPORT_HOT_LOOP [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define MUSAPORT_HOT_LOOP [[gnu::flatten, gnu::noinline]]
#endif

namespace musaport {

using CharacterBlock [[gnu::vector_size(16)]] = signed char;

[[gnu::always_inline]] inline CharacterBlock isBetween(CharacterBlock c, signed char first,
                                                       signed char last) {
  using Bytes [[gnu::vector_size(16)]] = unsigned char;
  // Moves `first` to the lowest value, which saves a comparison.
  const auto moved = reinterpret_cast<Bytes>(c) + static_cast<unsigned char>(128 - first);
  return reinterpret_cast<CharacterBlock>(moved) < static_cast<signed char>(last - first - 127);
}

/// A bit for each result of a comparison, the first lowest.
[[gnu::always_inline]] inline std::uint64_t bitsOf(CharacterBlock results) {
#ifdef __SSE2__
  using Chars [[gnu::vector_size(16)]] = char;
  return static_cast<unsigned>(__builtin_ia32_pmovmskb128(reinterpret_cast<Chars>(results)));
#else
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < sizeof results; ++i)
    bits |= std::uint64_t{results[i] != 0} << i;
  return bits;
#endif
}

/// `bits` is not 0.
inline std::size_t lowestBit(std::uint64_t bits) {
  return static_cast<unsigned>(__builtin_ctzll(bits));
}

/// The 64 characters from a place on, with NULs past the text's end.
class CharacterWindow {
public:
  static constexpr std::size_t size = 64;

  [[gnu::always_inline]] CharacterWindow(llvm::StringRef text, std::size_t at) {
    const char *start = at + size <= text.size() ? text.data() + at : padded(text.substr(at));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      CharacterBlock block;
      std::memcpy(&block, start + (i * sizeof block), sizeof block);
      blocks_[i] = block;
    }
  }

  template <typename Holds>
  [[nodiscard, gnu::always_inline]] std::uint64_t bitsWhere(Holds holds) const {
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < blocks_.size(); ++i)
      bits |= bitsOf(holds(blocks_[i])) << (i * sizeof(CharacterBlock));
    return bits;
  }

  template <typename Holds>
  [[nodiscard, gnu::always_inline]] bool holdsForAll(Holds holds) const {
    return bitsOf(holds(blocks_[0]) & holds(blocks_[1]) & holds(blocks_[2]) & holds(blocks_[3])) ==
           0xFFFF;
  }

  [[nodiscard, gnu::always_inline]] std::uint64_t lineEnds() const {
    return bitsWhere([](auto c) { return (c == '\n') | (c == '\r'); });
  }

private:
  /// Not into the window itself, which could then not live in registers.
  [[gnu::noinline]] static const char *padded(llvm::StringRef rest) {
    thread_local std::array<char, size> room;
    room = {};
    std::string_view(rest).copy(room.data(), room.size());
    return room.data();
  }

  std::array<CharacterBlock, 4> blocks_;
};

/// The first place from `at` on where `holds` fails, as it must for a NUL.
template <typename Holds>
[[gnu::always_inline]] inline std::size_t skipWhile(llvm::StringRef text, std::size_t at,
                                                    Holds holds) {
  for (;; at += CharacterWindow::size)
    if (const std::uint64_t fails = ~CharacterWindow(text, at).bitsWhere(holds))
      return at + lowestBit(fails);
}

} // namespace musaport
