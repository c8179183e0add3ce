#pragma once

#include "rules/rule_set.h"
#include "scan/scanner.h"

#include <optional>

namespace musaport {

struct ExcludedLines {
  /// Sorted and apart.
  std::vector<Span> spans;
  /// A MUSIFY_EXCL_START that has no MUSIFY_EXCL_STOP.
  std::optional<std::size_t> unclosed;
};

/// The lines under MUSIFY_EXCL_LINE, and from MUSIFY_EXCL_START to MUSIFY_EXCL_STOP.
ExcludedLines findExcludedLines(const SourceText &source, const ScannedFile &file);

/// The definitions by which a project maps CUDA's names to another vendor's. Sorted and apart.
std::vector<Span> findAliasDefinitions(const ScannedFile &file, const RuleSet &rules);

/// The branches whose opening directive `isChosen` picks. Sorted and apart.
std::vector<Span> findBranches(const ScannedFile &file, bool (*isChosen)(const Directive &));

/// The branches under `#if 0`, and those that only a vendor's own macros select, MUSA's included.
/// Sorted and apart.
std::vector<Span> findVendorBranches(const ScannedFile &file);

} // namespace musaport
