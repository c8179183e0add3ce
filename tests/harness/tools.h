#pragma once

#include "llvm/Support/Process.h"

#include <gtest/gtest.h>

/// Ends a test whose outside tool is missing: as skipped, or as failed where MUSAPORT_NEEDS_TOOLS
/// is set. CI sets it, so that it cannot lose tests in silence.
#define MUSAPORT_MISSING_TOOL(message)                                                             \
  do {                                                                                             \
    if (llvm::sys::Process::GetEnv("MUSAPORT_NEEDS_TOOLS"))                                        \
      FAIL() << (message) << ", and MUSAPORT_NEEDS_TOOLS is set";                                  \
    GTEST_SKIP() << (message);                                                                     \
  } while (false)
