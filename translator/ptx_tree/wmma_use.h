#pragma once

#include "index/semantics.h"
#include "index/source_file.h"

namespace musaport {

/// A place that names a type such as `wmma::fragment<wmma::matrix_a, 16, 16, 16, half, ...>`.
struct WmmaFragment {
  std::size_t offset;
  /// "16x16x16", with any extent that is no known constant as it is written.
  std::string shape;
  bool isShapeKnown;
};

std::vector<WmmaFragment> findWmmaFragments(const SourceFile &file);

/// Whether the fragment is, or must be, of a shape that the target is not known to have.
bool needsEmulation(const WmmaFragment &fragment, const Target &target);

bool includesWmma(const Directive &directive);

/// The files that get support/wmma.h in place of <mma.h>, and those that are compiled with
/// them. A unit cannot have both headers, so one fragment decides for all that share a unit with
/// it. Units that are written for MUSA's own wmma too are left alone. Empty if there are none.
/// `semantics` adds the shapes that Clang has seen.
llvm::BitVector findWmmaEmulation(const Survey &survey, const Semantics *semantics = nullptr);

} // namespace musaport
