#pragma once

#include "base/tag.h"
#include "rules/rule.h"

#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

#include <bitset>
#include <deque>

namespace musaport {

/// Finds rows and patterns by their CUDA names. The rows must stay where they are.
class RuleIndex {
public:
  /// Lookups pass over the rows that do not hold for `platform`, as it is at that time.
  explicit RuleIndex(const Platform &platform) : platform_(platform) {}

  void reserve(unsigned rows) { rows_.reserve(rows); }
  /// A row replaces earlier ones of its name, on the platforms for which it holds.
  void add(const Rule &rule);
  /// Makes mayKnow() true for a name without a row.
  void letThrough(llvm::StringRef name) { rowSamples_.set(sampleOf(name, tagOf(name))); }

  /// False only if find() and match() give null. `name` is not empty, and `tag` is its tag.
  [[nodiscard]] bool mayKnow(llvm::StringRef name, std::uint32_t tag) const {
    return rowSamples_[sampleOf(name, tag)] || patternStarts_[startOf(tag)];
  }
  [[nodiscard]] const Rule *find(llvm::StringRef name) const {
    return !name.empty() && rowSamples_[sampleOf(name, tagOf(name))] ? lookUp(name) : nullptr;
  }
  /// The longest fixed prefix wins.
  [[nodiscard]] const Rule *match(llvm::StringRef name) const {
    return patternStarts_[startOf(tagOf(name))] ? tryPatterns(name) : nullptr;
  }

private:
  struct Pattern {
    llvm::GlobPattern glob;
    const Rule *rule;
  };

  // Two bit sets rule out most names before any lookup. Every identifier of a tree is tested, so
  // their hashes read only a few characters.
  static constexpr unsigned startBits = 15;
  static constexpr unsigned sampleBits = 17;
  static constexpr std::uint32_t mixer = 0x9E3779B1U;
  /// From the first three characters.
  static std::uint32_t startOf(std::uint32_t tag) {
    return (tag * (mixer << 8U)) >> (32 - startBits);
  }
  static std::uint32_t sampleOf(llvm::StringRef name, std::uint32_t tag) {
    return (((tag * mixer) + name.bytes_end()[-1]) * mixer) >> (32 - sampleBits);
  }

  [[nodiscard]] const Rule *lookUp(llvm::StringRef name) const;
  [[nodiscard]] const Rule *tryPatterns(llvm::StringRef name) const;

  const Platform &platform_;
  std::bitset<1U << sampleBits> rowSamples_;
  std::bitset<1U << startBits> patternStarts_;
  llvm::DenseMap<llvm::CachedHashStringRef, const Rule *> rows_;
  /// Rows for some platforms only. They are later than the one in rows_, and the latest is last.
  llvm::StringMap<std::vector<const Rule *>> limitedRows_;
  std::deque<Pattern> patterns_;
  llvm::DenseMap<std::uint32_t, std::vector<const Pattern *>> patternsByStart_;
};

} // namespace musaport
