#pragma once

#include "base/card.h"

namespace musaport {

struct TranslationOptions {
  /// The MUSA card that findings are for. Of the edits, only guards that depart from the port's
  /// NVIDIA card depend on it.
  Target target = defaultTarget;
  /// The NVIDIA card that the user has named.
  std::optional<Card> like;
  /// What an earlier port has chosen. It holds, except where `like` says otherwise.
  std::optional<CardChoice> keptCards;
  /// Whether the source is held in a string of the tree. Then no other card than the tree's will
  /// do.
  bool isEmbedded = false;
  bool keepExtensions = false;
  bool lowersPtx = true;
  /// Whether PTX that has no lowering becomes a trap.
  bool trapsUnported = false;
  /// Whether CUTLASS keeps its names, because a copy of it is ported too.
  bool portsCutlass = false;
  bool portsBuildFiles = true;
  /// Puts the support headers' text where their includes would stand, so that no file is added.
  bool inlinesSupport = false;
  /// Whether the text is to stay as it is under an alias header, as `header` wants.
  bool aliases = false;
  bool polyfills = true;
  /// Whether calls that CUDA 13 has changed get MUSA's form. `verify` has them stay CUDA's.
  bool mendsCalls = true;
  /// Whether the Clang pass runs. A manifest records it, since its fixes can change the code.
  bool isSemantic = false;
  /// Gathers what only `check` reports: uses, includes, kernels, and the findings' contexts.
  bool assesses = false;
};

} // namespace musaport
