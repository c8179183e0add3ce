#pragma once

#include "index/index.h"
#include "kernels/work_list.h"

namespace musaport::kernels {

/// What kernels/ knows of a source, beside its map.
struct AssessedSource {
  FileCauses causes;
  /// The lines of the places of Clang's nodes, by their offsets.
  std::map<std::size_t, unsigned> lines;
};
/// By entry index. It has each file of the index.
using AssessedSources = std::map<std::size_t, AssessedSource>;

/// Gives the kernels in the order of their files and lines, and tells `work` what each reaches.
/// `semantics` is null without the Clang pass.
std::vector<Kernel> findStatuses(const Index &index, const Semantics *semantics,
                                 const AssessedSources &sources, WorkList &work);

} // namespace musaport::kernels
