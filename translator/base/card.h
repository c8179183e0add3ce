#pragma once

// A port behaves as one real NVIDIA card: its guards and its host code all read that card's
// numbers. docs/guards.md says how the card is chosen.

#include "base/target.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace musaport {

/// An NVIDIA architecture, such as sm_89 or sm_90a.
struct Card {
  /// __CUDA_ARCH__
  int arch = 0;
  /// Whether it is the `a` variant, whose code may use what later cards lack.
  bool isSpecific = false;

  [[nodiscard]] std::string name() const;
  /// "8.9"
  [[nodiscard]] std::string capability() const;
  /// Jetson's modules, on which few programs are tested.
  [[nodiscard]] bool isEmbedded() const;
  /// The CUDART_VERSION of the first release that compiles for it, from 11.0 on.
  [[nodiscard]] int firstCuda() const;

  auto operator<=>(const Card &) const = default;
};

/// NVIDIA's architectures from sm_60 to sm_120, the oldest first.
llvm::ArrayRef<Card> realCards();
std::optional<Card> findCard(llvm::StringRef name);
/// Throws UserError, which says that `setting` does not take the name.
Card parseCard(llvm::StringRef name, const std::string &setting);

/// The targets that have a card of their own. mp_32 takes mp_31's.
constexpr std::array generations{targets[0], targets[1], targets[2]};

/// All that a port's guards.h is told. A port builds for any target, so it has a card for each.
struct CardChoice {
  static constexpr int newestSdksCuda = 12080;

  std::array<Card, generations.size()> cards{
      {{generations[0].level}, {generations[1].level}, {generations[2].level}}};
  /// Guards read this CUDART_VERSION, or the one that the SDK stands for if that is older.
  int newestCuda = newestSdksCuda;

  [[nodiscard]] Card cardFor(const Target &target) const { return cards.at(generationOf(target)); }
  static std::size_t generationOf(const Target &target);

  /// The text of guards.h with this choice in place of the one that it has.
  [[nodiscard]] std::string writtenInto(llvm::StringRef header) const;
  /// Empty if the text has no choice, as a guards.h of an earlier release.
  static std::optional<CardChoice> readFrom(llvm::StringRef header);

  bool operator==(const CardChoice &) const = default;
};

/// The choice as reports give it, for the run's target.
struct PortedAs {
  CardChoice choice;
  Card card;
  /// The CUDART_VERSION that guards read.
  int cuda = CardChoice::newestSdksCuda;
  /// Whether that is older than the one which the SDK stands for.
  bool hasOlderCuda = false;
  /// A clause that follows "because".
  std::string reason;
  /// A sentence on what another card would change, or empty.
  std::string alternative;

  /// "12.8"
  [[nodiscard]] std::string cudaText() const;
  /// "Ported as sm_89, because ..."
  [[nodiscard]] std::string sentence() const;
};

} // namespace musaport
