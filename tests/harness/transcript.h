#pragma once

#include "harness/scratch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace musaport::test {

/// Runs the commands of a page's `console` blocks as one script, beside a copy of examples/. Each
/// must succeed, and print the lines that the page shows for it, among others and in any order.
void expectTranscript(const fs::path &page, llvm::function_ref<Outcome(const std::string &)> shell);

} // namespace musaport::test
