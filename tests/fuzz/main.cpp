// libFuzzer's entry point; run.sh sets its two variables.

#include "targets.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  musaport::test::fuzz(std::getenv("FUZZ_TARGET"), {data, size}, std::getenv("FUZZ_SCRATCH"));
  return 0;
}
