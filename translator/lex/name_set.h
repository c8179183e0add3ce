#pragma once

#include "lex/scanner.h"

#include "llvm/ADT/DenseSet.h"

#include <bitset>

namespace musaport {

/// The identifiers of a file, as hashes of four bytes. It may hold a name that the file lacks.
class NameSet {
public:
  using Hash = std::uint32_t;
  static Hash hashOf(llvm::StringRef name);
  static void appendHashes(const ScannedFile &file, llvm::SmallVectorImpl<Hash> &hashes);

  explicit NameSet(llvm::ArrayRef<Hash> hashes) : hashes_(hashes) {}

  [[nodiscard]] bool mayHave(llvm::StringRef name) const {
    return llvm::is_contained(hashes_, hashOf(name));
  }
  [[nodiscard]] llvm::ArrayRef<Hash> hashes() const { return hashes_; }

private:
  llvm::ArrayRef<Hash> hashes_;
};

/// Names to look for in every file of a tree.
class SoughtNames {
public:
  void insert(llvm::StringRef name);
  [[nodiscard]] bool mayBeIn(const NameSet &file) const;

private:
  llvm::DenseSet<NameSet::Hash> hashes_;
  /// One bit for the low half of each hash. Nearly all names fail this test, and need no lookup.
  std::bitset<65536> sieve_;
};

} // namespace musaport
