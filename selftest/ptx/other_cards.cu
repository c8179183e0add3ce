// Instructions that only cards before sm_70, or from sm_100 on, have. So these run only ported.

#include "self_check.h"

#include <initializer_list>

/// Without .sync, the lanes that are active take part.
__global__ void withoutMasks() {
  const unsigned lane = threadIdx.x % 32;
  if (lane >= 20)
    return;
  unsigned below = 0, across = 0, isInRange = 0, votes = 0, all = 0;
  asm volatile("{ .reg .pred p; shfl.up.b32 %0|p, %2, 3, 0; selp.u32 %1, 1, 0, p; }"
               : "=r"(below), "=r"(isInRange)
               : "r"(threadIdx.x));
  asm volatile("shfl.bfly.b32 %0, %1, 1, 31;" : "=r"(across) : "r"(threadIdx.x));
  EXPECT(below == threadIdx.x - (lane >= 3 ? 3 : 0) && isInRange == (lane >= 3));
  EXPECT(across == (threadIdx.x ^ 1));
  if (lane % 4 == 0) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 8; vote.ballot.b32 %0, p;\n"
                 "  setp.lt.u32 p, %2, 17; vote.all.pred p, p; selp.u32 %1, 1, 0, p; }"
                 : "=r"(votes), "=r"(all)
                 : "r"(lane));
    EXPECT(votes == 0x11011 && all == 1);
  }
}

__global__ void floatReductions() {
  const float nan = __uint_as_float(0xFFC00001);
  for (const bool hasNan : {false, true}) {
    const float own = hasNan && threadIdx.x == 9 ? nan : 11.5F - float(threadIdx.x);
    float got[5];
    asm volatile("redux.sync.min.f32 %0, %5, -1; redux.sync.max.f32 %1, %5, -1;\n"
                 "redux.sync.min.abs.f32 %2, %5, -1; redux.sync.max.abs.f32 %3, %5, -1;\n"
                 "redux.sync.min.NaN.f32 %4, %5, -1;"
                 : "=&f"(got[0]), "=&f"(got[1]), "=&f"(got[2]), "=&f"(got[3]), "=&f"(got[4])
                 : "f"(own));
    EXPECT(got[0] == -19.5F && got[1] == 11.5F && got[2] == 0.5F && got[3] == 19.5F);
    EXPECT(hasNan ? got[4] != got[4] : got[4] == -19.5F);
  }
  float zero = threadIdx.x == 5 ? -0.0F : 0.0F;
  float onlyNan = nan;
  asm volatile("redux.sync.min.f32 %0, %0, -1; redux.sync.max.f32 %1, %1, -1;"
               : "+f"(zero), "+f"(onlyNan));
  EXPECT(__float_as_uint(zero) == 0x80000000 && onlyNan != onlyNan);
}

__global__ void bulkStore() {
  __shared__ unsigned long long words[5];
  for (unsigned long long &word : words)
    word = ~0ULL;
  asm volatile("st.bulk.weak [%0], 24, 0;" ::"l"(words + 1) : "memory");
  EXPECT(words[0] == ~0ULL && (words[1] | words[2] | words[3]) == 0 && words[4] == ~0ULL);
}

int main() {
  run("withoutMasks", withoutMasks, 160);
  run("floatReductions", floatReductions, 32);
  run("bulkStore", bulkStore, 1);
  std::puts("passed");
}
