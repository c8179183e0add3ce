#pragma once

#include <random>
#include <string>

namespace musaport::test {

inline std::string repeated(const std::string &text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i)
    all += text;
  return all;
}

/// With a few random edits, made of its own pieces and of marks that lexers care about.
inline std::string mutated(std::string text, std::mt19937 &random) {
  const std::string marks = "\\\n\r\"'()[]{}<>#$:;,.=+-*/0eRx \t\xE4";
  for (auto edits = random() % 6; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::string copy = text.substr(random() % text.size(), random() % 12);
    text.replace(at, random() % 3,
                 random() % 2 == 0 ? copy : marks.substr(random() % marks.size(), 1));
  }
  return text;
}

} // namespace musaport::test
