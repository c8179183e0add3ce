#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace musaport {

/// Texts, indexed by their lines, so that one which was renamed is found without comparing it with
/// all the others.
class Lookalikes {
public:
  void add(std::string name, llvm::StringRef text);
  /// Keeps a text from all later answers.
  void drop(llvm::StringRef name) { dropped_.insert(name); }

  /// The name of the text that `former` has most likely become: the one that shares most code with
  /// it, and at least half, and that none of the `rivals` which have also gone fits better. Empty
  /// if two are equally likely.
  [[nodiscard]] std::string findSuccessor(llvm::StringRef former, const Lookalikes &rivals) const;

private:
  struct Text {
    Text(std::string itsName, llvm::StringRef text);
    /// The share of the longer text's own lines that both have, by their lengths.
    [[nodiscard]] double shareWith(const Text &other) const;

    std::string name;
    std::uint64_t hash;
    /// How many bytes each line takes with its repeats, by its hash.
    llvm::DenseMap<std::uint64_t, std::size_t> lines;
    std::size_t size = 0;
  };

  /// Visits at least each text that shares `least` with this one. `visit` may raise `least`.
  void forEachLike(const Text &text, const double &least,
                   llvm::function_ref<void(const Text &, double share)> visit) const;

  std::vector<Text> texts_;
  /// The indexes of the texts that have a line, or that are a whole text, by its hash.
  llvm::DenseMap<std::uint64_t, std::vector<std::size_t>> holders_;
  llvm::StringSet<> dropped_;
};

} // namespace musaport
