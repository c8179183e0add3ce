#pragma once

// A port either takes MUTLASS in place of CUTLASS, or ports a copy of CUTLASS like any other code
// (pipeline/cutlass_choice.h). This file finds the copies inside a tree, and brings in one from
// outside it.

#include "base/tree.h"

namespace musaport {

/// How a port treats CUTLASS.
struct CutlassOptions {
  /// Whether CUTLASS itself is ported.
  bool isPorted = false;
  /// The copy that --cutlass names, or empty.
  std::string folder;
};

/// The folder that holds cutlass/cutlass.h, given that folder or a checkout. Throws UserError.
std::filesystem::path findCutlassHeaders(const std::filesystem::path &folder);

/// The headers and the licence of a copy outside the inputs, as entries below `root`'s
/// carriedCutlassFolderName. Throws UserError.
std::vector<Entry> listCarriedCutlass(const std::filesystem::path &folder,
                                      const std::filesystem::path &root);

/// Sets Entry::cutlass for each copy in the tree. Its headers are ported only if `portsHeaders`.
void markCutlassCopies(Tree &tree, bool portsHeaders);

/// Whether the tree has a copy that is not ported, and that the user has not excluded.
bool hasCopyOfCutlass(const Tree &tree);

} // namespace musaport
