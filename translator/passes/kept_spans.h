#pragma once

#include "rules/rule_set.h"
#include "scan/scanner.h"

namespace musaport {

/// The definitions by which a project maps CUDA's names to another vendor's. Sorted and apart.
std::vector<Span> findAliasDefinitions(const ScannedFile &file, const RuleSet &rules);

/// The branches whose opening directive `isChosen` picks. Sorted and apart.
std::vector<Span> findBranches(const ScannedFile &file, bool (*isChosen)(const Directive &));

/// The branches under `#if 0`, and those that only a vendor's own macros select, MUSA's included.
/// Sorted and apart.
std::vector<Span> findVendorBranches(const ScannedFile &file);

/// The whole conditionals that test a project's own macro for MUSA, and the vendor branches. Sorted
/// and apart.
std::vector<Span> findBackEndChoices(const ScannedFile &file);

} // namespace musaport
