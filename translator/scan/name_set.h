#pragma once

#include "scan/scanner.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport {

/// The identifiers of a file, in four bytes each. It may hold a name that the file lacks.
class NameSet {
public:
  using Hash = std::uint32_t;
  static Hash hashOf(llvm::StringRef name);

  NameSet() = default;
  explicit NameSet(const ScannedFile &file);

  [[nodiscard]] bool mayHave(llvm::StringRef name) const {
    return llvm::is_contained(hashes_, hashOf(name));
  }
  [[nodiscard]] bool mayHaveAny(const llvm::DenseSet<Hash> &names) const {
    return llvm::any_of(hashes_, [&](Hash hash) { return names.contains(hash); });
  }

private:
  std::vector<Hash> hashes_;
};

} // namespace musaport
