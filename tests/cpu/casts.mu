// Casts that overflow, and the host's floating-point mode. nvcc casts through 32 bits to a narrower
// integer, and PTX's cvt saturates.

#include "expect.muh"

#include <cfenv>
#include <climits>
#include <cmath>
#include <cstdint>

/// The values are arguments, so that no compiler folds the casts.
template <typename Float>
__global__ void overflow(Float one, Float nan) {
  EXPECT(static_cast<int8_t>(one * 128) == -128 && static_cast<int8_t>(one * 200) == -56);
  EXPECT(static_cast<int8_t>(one * 1e20F) == -1 && static_cast<int8_t>(one * -1e20F) == 0);
  EXPECT(static_cast<uint8_t>(one * 300) == 44 && static_cast<uint8_t>(one * -3) == 0);
  EXPECT(static_cast<int16_t>(one * 40000) == -25536 && static_cast<uint16_t>(one * 70000) == 4464);
  EXPECT(static_cast<int>(one * 3e9F) == INT_MAX && static_cast<int>(one * -3e9F) == INT_MIN);
  EXPECT(static_cast<unsigned>(one * 5e9F) == UINT_MAX && static_cast<unsigned>(-one) == 0);
  EXPECT(static_cast<long long>(one * 1e20F) == LLONG_MAX);

  const unsigned word = sizeof(Float) == 8 ? 0x80000000 : 0;
  EXPECT(static_cast<unsigned>(static_cast<int>(nan)) == word &&
         static_cast<unsigned>(nan) == word);
  EXPECT(static_cast<long long>(nan) == LLONG_MIN);
  EXPECT(static_cast<unsigned long long>(nan) == 1ULL << 63);
}

void castsOverflow() {
  overflow<<<1, 1>>>(1.F, NAN);
  overflow<<<1, 1>>>(1., static_cast<double>(NAN));
}

__global__ void roundToNearest(float one, float little) {
  EXPECT(one + little == one && rintf(one + one / 2 + one) == 2);
}

void roundUpwards(void *) {
  std::fesetround(FE_UPWARD);
}

void hostsRoundingStaysOnTheHost() {
  std::fesetround(FE_UPWARD);
  roundToNearest<<<64, 1>>>(1, 1e-10F);
  FINISH();
  std::fesetround(FE_TONEAREST);
  musaLaunchHostFunc(nullptr, roundUpwards, nullptr);
  roundToNearest<<<64, 1>>>(1, 1e-10F);
}

int main() {
  return runChecks(hostsRoundingStaysOnTheHost, castsOverflow);
}
