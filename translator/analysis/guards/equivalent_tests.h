#pragma once

#include "analysis/guards/outline.h"

namespace musaport::guards {

/// A conditional's test of one guard.
struct GuardTest {
  const Guard *guard;
  const Branch *branch;
};

/// The groups of a file's tests that ask the same question, such as `>= 800` and `< 800`. Code
/// under one often counts on the answer to another, so they should get the same answer. Each has
/// two or more.
std::vector<std::vector<GuardTest>> findEquivalentTests(const Outline &outline);

} // namespace musaport::guards
