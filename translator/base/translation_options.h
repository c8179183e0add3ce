#pragma once

#include "base/target.h"

namespace musaport {

struct TranslationOptions {
  /// The card that findings are for. The built-in rules make the same edits for every card.
  Target target = defaultTarget;
  bool keepExtensions = false;
  bool lowersPtx = true;
  bool portsBuildFiles = true;
  /// Puts the support headers' text where their includes would stand, so that no file is added.
  bool inlinesSupport = false;
  /// For `header`: the text is to stay as it is, under an alias header.
  bool aliases = false;
  bool polyfills = false;
  /// Whether the semantic pass runs. A manifest records it, since its fixes can change the code.
  bool isSemantic = false;
  /// Gathers what only `check` reports: uses, includes, kernels, and the findings' contexts.
  bool assesses = false;
};

} // namespace musaport
