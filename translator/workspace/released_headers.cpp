#include "workspace/released_headers.h"

#include "workspace/manifest.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {

bool isReleasedSupportHeader(llvm::StringRef bytes) {
  // The headers of 0.1.0.
  constexpr std::array digests{
      "a59b440fcf3e329e", // bf16.h
      "fb2fbe1db0346a1a", // bits.h
      "0f3f87d3cfe5823f", // directed.h
      "d08638d767d1719d", // floats.h
      "4fa6a6a675ca0828", // fp16.h
      "beceae84dcf00ef0", // fp4.h
      "342c564353b238d1", // fp6.h
      "585f81306ec7c729", // fp8.h
      "e547aebf437ee373", // guards.h
      "a5deef6b7e3d89e3", // integers.h
      "fe0c5e7c20be2cc0", // memory_access.h
      "c8e1d4555f0bb519", // polyfill.h
      "2f3baca603934aaf", // polyfill_constants.h
      "d3de73d05690c7a4", // polyfill_fp16.h
      "f4e34e66213f6b16", // polyfill_fp8.h
      "2236c1dfbdbc4b30", // warp.h
  };
  return llvm::is_contained(digests, digestOfBytes(bytes));
}

} // namespace musaport
