#include "scan/window_classes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace musaport {
namespace {

#ifdef __x86_64__
using Table = std::array<std::uint8_t, 16>;

/// A character is in a group if the tables of both its nibbles have that group's bit.
struct NibbleTables {
  Table low{};
  Table high{};
};

constexpr int wordGroups = 0x0F;
constexpr NibbleTables groups = [] {
  NibbleTables tables;
  unsigned bit = 1;
  // Each has every character that pairs one of its high nibbles with one of its low ones.
  for (const std::string_view group : {"ABCDEFGHIJKLMNOabcdefghijklmno", "PQRSTUVWXYZpqrstuvwxyz",
                                       "_", "0123456789", "(),", "[]{}", ";"}) {
    for (const char c : group) {
      tables.low[static_cast<std::size_t>(c % 16)] |= static_cast<std::uint8_t>(bit);
      tables.high[static_cast<std::size_t>(c / 16)] |= static_cast<std::uint8_t>(bit);
    }
    bit *= 2;
  }
  return tables;
}();

/// Gives a character back only if it is one of these, which differ in their low nibbles.
constexpr Table tableOf(std::string_view characters) {
  Table table{};
  table.fill(0x80);
  for (const char c : characters)
    table[static_cast<std::size_t>(c % 16)] = static_cast<std::uint8_t>(c);
  return table;
}
constexpr Table spaceTable = tableOf(" \t\n\v\f\r");
constexpr Table lineEndTable = tableOf("\n\r");

[[gnu::target("avx2")]] __m256i lookUpNibbles(const Table &table, __m256i nibbles) {
  return _mm256_shuffle_epi8(
      _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i *>(&table))),
      nibbles);
}

[[gnu::target("avx2")]] std::uint64_t bitsOfHalf(__m256i results, unsigned half) {
  return std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(results))} << (32 * half);
}

/// A quarter of the instructions.
[[gnu::target("avx2"), gnu::flatten]] WindowClasses classifyWithAvx2(const char *window) {
  const __m256i lowBits = _mm256_set1_epi8(wordGroups);
  WindowClasses classes{};
#pragma GCC unroll 2
  for (unsigned half = 0; half < 2; ++half) {
    const __m256i c = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(window) + half);
    const __m256i found = lookUpNibbles(groups.low, c) &
                          lookUpNibbles(groups.high, _mm256_srli_epi16(c, 4) & lowBits);
    classes.words |= bitsOfHalf(_mm256_cmpgt_epi8(found & lowBits, __m256i{}), half);
    classes.brackets |= bitsOfHalf(_mm256_cmpgt_epi8(found, lowBits), half);
    classes.spaces |= bitsOfHalf(_mm256_cmpeq_epi8(lookUpNibbles(spaceTable, c), c), half);
    classes.lineEnds |= bitsOfHalf(_mm256_cmpeq_epi8(lookUpNibbles(lineEndTable, c), c), half);
  }
  return classes;
}
#endif

} // namespace

WindowClasses classifyPortably(const char *window) {
  const CharacterWindow characters({window, CharacterWindow::size}, 0);
  return {characters.bitsWhere([](auto c) { return isLetter(c) | isDigit(c); }),
          characters.bitsWhere([](auto c) {
            return ((c | 1) == ')') | ((c | ' ') == '{') | ((c | ' ') == '}') | (c == ';') |
                   (c == ',');
          }),
          characters.bitsWhere([](auto c) { return (c == ' ') | isBetween(c, '\t', '\r'); }),
          characters.lineEnds()};
}

WindowClassifier chooseClassifier() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return classifyWithAvx2;
#endif
  return classifyPortably;
}

} // namespace musaport
