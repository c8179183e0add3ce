#pragma once

#include "llvm/Support/Process.h"

#include <gtest/gtest.h>

/// Ends a test as skipped where MUSAPORT_SKIP_LONG_TESTS is set, as CI does to stay within half an
/// hour. It suits a slow test whose subject a quicker one covers in part.
#define MUSAPORT_LONG_TEST()                                                                       \
  do {                                                                                             \
    if (llvm::sys::Process::GetEnv("MUSAPORT_SKIP_LONG_TESTS"))                                    \
      GTEST_SKIP() << "a long test, and MUSAPORT_SKIP_LONG_TESTS is set";                          \
  } while (false)
