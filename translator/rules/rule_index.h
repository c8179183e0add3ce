#pragma once

#include "rules/rule.h"

#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/GlobPattern.h"

#include <bitset>
#include <deque>

namespace musaport {

/// Finds rows and patterns by their CUDA names. The rows must stay where they are.
class RuleIndex {
public:
  void reserve(unsigned rows) { rows_.reserve(rows); }
  /// A row replaces an earlier one of its name.
  void add(const Rule &rule);
  /// Makes mayKnow() true for a name without a row.
  void letThrough(llvm::StringRef name) { rowSamples_.set(sampleOf(name)); }

  /// False only if find() and match() give null.
  [[nodiscard]] bool mayKnow(llvm::StringRef name) const {
    return !name.empty() && (mayFind(name) || mayMatch(name));
  }
  [[nodiscard]] const Rule *find(llvm::StringRef name) const {
    return !name.empty() && mayFind(name) ? lookUp(name) : nullptr;
  }
  /// The longest fixed prefix wins.
  [[nodiscard]] const Rule *match(llvm::StringRef name) const {
    return !name.empty() && mayMatch(name) ? tryPatterns(name) : nullptr;
  }

private:
  struct Pattern {
    llvm::GlobPattern glob;
    const Rule *rule;
  };

  // Every name comes through these, so they read a few characters, and have no branch.
  static constexpr unsigned startBits = 15;
  static constexpr unsigned sampleBits = 17;
  static constexpr std::uint32_t mixer = 0x9E3779B1U;
  /// Three characters. The last stands in for those that a short name lacks.
  static std::uint32_t headOf(llvm::StringRef name) {
    const auto byte = [&](std::size_t at) -> std::uint32_t {
      return name.bytes_begin()[std::min(at, name.size() - 1)];
    };
    return (((std::uint32_t{name.bytes_begin()[0]} << 8U) | byte(1)) << 8U) | byte(2);
  }
  static std::uint32_t startOf(llvm::StringRef name) {
    return (headOf(name) * mixer) >> (32 - startBits);
  }
  static std::uint32_t sampleOf(llvm::StringRef name) {
    const auto size = static_cast<std::uint32_t>(name.size());
    return (((headOf(name) * mixer) + (size << 8U) + name.bytes_end()[-1]) * mixer) >>
           (32 - sampleBits);
  }
  [[nodiscard]] bool mayFind(llvm::StringRef name) const { return rowSamples_[sampleOf(name)]; }
  [[nodiscard]] bool mayMatch(llvm::StringRef name) const { return patternStarts_[startOf(name)]; }

  [[nodiscard]] const Rule *lookUp(llvm::StringRef name) const;
  [[nodiscard]] const Rule *tryPatterns(llvm::StringRef name) const;

  std::bitset<1U << sampleBits> rowSamples_;
  std::bitset<1U << startBits> patternStarts_;
  llvm::DenseMap<llvm::CachedHashStringRef, const Rule *> rows_;
  std::deque<Pattern> patterns_;
  llvm::DenseMap<std::uint32_t, std::vector<const Pattern *>> patternsByStart_;
};

} // namespace musaport
