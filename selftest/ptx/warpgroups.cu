// wgmma and clusters of one block, as asm or ported. The layouts follow from the ISA's text;
// tests/cutlass/ checks them against CuTe's. Elements are small whole numbers, so all sums are
// exact.

#include "self_check.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

enum Format { f16, bf16, tf32, e4m3, e5m2, s8, u8, b1 };

struct Operand {
  Format format;
  unsigned seed;
  /// The bytes that its swizzle spans, or 16 for none.
  unsigned span = 16;
  bool isTransposed = false;

  __device__ unsigned bits() const {
    return format == b1 ? 1 : format == tf32 ? 32 : format <= bf16 ? 16 : 8;
  }
  __device__ int value(unsigned line, unsigned k) const {
    const int drawn = noise(seed + 1000 * line + k) >> 8 & 255;
    return format == b1   ? drawn % 2
           : format == u8 ? drawn
           : format == s8 ? drawn - 128
                          : drawn % 7 - 3;
  }
  __device__ unsigned encoded(unsigned line, unsigned k) const {
    const float x = value(line, k);
    return format == f16    ? __half_as_ushort(__float2half_rn(x))
           : format == bf16 ? __bfloat16_as_ushort(__float2bfloat16_rn(x))
           : format == tf32 ? __float_as_uint(x)
           : format == e4m3 ? __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3)
           : format == e5m2 ? __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2)
                            : value(line, k) & 255;
  }
  /// The 32 bits of a line from a byte on.
  __device__ unsigned word(unsigned line, unsigned byte) const {
    unsigned all = 0;
    for (unsigned bit = 0; bit < 32; bit += bits())
      all |= encoded(line, (8 * byte + bit) / bits()) << bit;
    return all;
  }

  /// Lays out up to 64 lines, and gives the descriptor.
  __device__ unsigned long long place(unsigned char *memory) const {
    const unsigned leading = isTransposed && span > 16 ? 16 * span : 128;
    const unsigned stride = span == 16 ? 256 : 8 * span;
    for (unsigned i = threadIdx.x; i < 64 * 16; i += blockDim.x) {
      const unsigned line = i / 16, byte = i % 16 * 2, k = i % 16, perRow = span / 2;
      const unsigned plain =
          !isTransposed ? line / 8 * stride + line % 8 * span + byte / span * leading + byte % span
          : span == 16
              ? line / 8 * stride + k / 8 * leading + k % 8 * 16 + line % 8 * 2
              : line / perRow * leading + k / 8 * stride + k % 8 * span + line % perRow * 2;
      *reinterpret_cast<unsigned short *>(memory + (plain ^ plain / 128 % (span / 16) * 16)) =
          word(line, byte & ~3) >> 8 * (byte & 2);
    }
    const unsigned long long mode = span == 128 ? 1 : span == 64 ? 2 : span == 32 ? 3 : 0;
    return (__cvta_generic_to_shared(memory) >> 4 & 0x3FFF) | leading >> 4 << 16 |
           static_cast<unsigned long long>(stride >> 4) << 32 | mode << 62;
  }
};

/// One product of 64 rows and 16 columns. Each warpgroup of the block makes the same.
struct Product {
  Operand a, b;
  unsigned long long ofA, ofB;
  unsigned fragment[4];
  unsigned addressOfB;

  __device__ Product(Operand left, Operand right) : a(left), b(right) {
    __shared__ __align__(1024) unsigned char memory[2][8192];
    __syncthreads();
    ofA = a.place(memory[0]);
    ofB = b.place(memory[1]);
    addressOfB = unsigned(__cvta_generic_to_shared(memory[1]));
    for (unsigned i = 0; i < 4; ++i)
      fragment[i] = a.word(rowOf(2 * i), i / 2 * 16 + threadIdx.x % 4 * 4);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
  }

  static __device__ unsigned rowOf(unsigned i) {
    return threadIdx.x / 32 % 4 * 16 + threadIdx.x % 32 / 4 + i / 2 % 2 * 8;
  }
  /// That of the thread's sum number `i`.
  __device__ long long plain(unsigned i) const {
    long long sum = 0;
    for (unsigned k = 0; k < 256 / a.bits(); ++k)
      sum += a.value(rowOf(i), k) * b.value(i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2, k);
    return sum;
  }
};

#define EIGHT "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SHARED ", %8, %9"
#define HELD ", {%10, %11, %12, %13}, %9"
#define WGMMA(text)                                                                                \
  "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." text                                   \
  "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"

/// The sums start at 5, and must end as `before` and `sign` times the product.
#define FLOATS(left, right, text, before, sign)                                                    \
  {                                                                                                \
    const Product p(left, right);                                                                  \
    float d[8]{5, 5, 5, 5, 5, 5, 5, 5};                                                            \
    asm volatile(WGMMA(text)                                                                       \
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),         \
                   "+f"(d[6]), "+f"(d[7])                                                          \
                 : "l"(p.ofA), "l"(p.ofB), "r"(p.fragment[0]), "r"(p.fragment[1]),                 \
                   "r"(p.fragment[2]), "r"(p.fragment[3])                                          \
                 : "memory");                                                                      \
    for (unsigned i = 0; i < 8; ++i)                                                               \
      EXPECT(d[i] == before + sign * p.plain(i));                                                  \
  }

/// The sums start near the end of their range.
#define INTEGERS(left, right, text, saturates)                                                     \
  {                                                                                                \
    const Product p(left, right);                                                                  \
    constexpr int s = 0x7FFFFFC0;                                                                  \
    int d[8]{s, s, s, s, s, s, s, s};                                                              \
    asm volatile(WGMMA(text)                                                                       \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]),         \
                   "+r"(d[6]), "+r"(d[7])                                                          \
                 : "l"(p.ofA), "l"(p.ofB), "r"(p.fragment[0]), "r"(p.fragment[1]),                 \
                   "r"(p.fragment[2]), "r"(p.fragment[3])                                          \
                 : "memory");                                                                      \
    for (unsigned i = 0; i < 8; ++i)                                                               \
      EXPECT(d[i] == int(saturates && p.plain(i) > 63 ? 0x7FFFFFFF : s + p.plain(i)));             \
  }

__global__ void layouts() {
  for (unsigned span = 16; span <= 128; span *= 2) {
    const Operand a{f16, 1, span}, b{f16, 2, 2048 / span};
    const Operand turnedA{f16, 3, span, true}, turnedB{f16, 4, span, true};
    FLOATS(a, b, "m64n16k16.f32.f16.f16 " EIGHT SHARED ", 1, 1, 1, 0, 0", 5, 1)
    FLOATS(turnedA, b, "m64n16k16.f32.f16.f16 " EIGHT SHARED ", 0, -1, 1, 1, 0", 0, -1)
    FLOATS(a, turnedB, "m64n16k16.f32.f16.f16 " EIGHT HELD ", 1, -1, -1, 1", 5, 1)
  }
}

__global__ void floatFormats() {
  const Operand brain{bf16, 1, 32}, wide{tf32, 2, 64}, fine{e4m3, 3, 128}, coarse{e5m2, 4};
  FLOATS(brain, brain, "m64n16k16.f32.bf16.bf16 " EIGHT SHARED ", 1, 1, -1, 0, 0", 5, -1)
  FLOATS(wide, wide, "m64n16k8.f32.tf32.tf32 " EIGHT SHARED ", 1, 1, 1", 5, 1)
  FLOATS(wide, wide, "m64n16k8.f32.tf32.tf32 " EIGHT HELD ", 0, 1, 1", 0, 1)
  FLOATS(fine, coarse, "m64n16k32.f32.e4m3.e5m2 " EIGHT SHARED ", 1, -1, 1", 5, -1)
  FLOATS(coarse, fine, "m64n16k32.f32.e5m2.e4m3 " EIGHT HELD ", 1, 1, 1", 5, 1)
}

__global__ void integerFormats() {
  const Operand withSign{s8, 1, 32}, without{u8, 2}, bits{b1, 3, 64}, otherBits{b1, 4};
  INTEGERS(withSign, without, "m64n16k32.s32.s8.u8 " EIGHT SHARED ", 1", false)
  INTEGERS(without, withSign, "m64n16k32.s32.u8.s8.satfinite " EIGHT HELD ", 1", true)
  INTEGERS(bits, otherBits, "m64n16k256.s32.b1.b1.and.popc " EIGHT SHARED ", 1", false)
}

/// Sums in fp16, the narrowest shape, and a predicate that says whether to keep them.
__global__ void halfSums() {
  const Product p({f16, 5, 64}, {f16, 6});
  for (int keeps = 0; keeps < 2; ++keeps) {
    unsigned d[2]{0x45004500, 0x45004500};
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %4, 0;" WGMMA(
                     "m64n8k16.f16.f16.f16 {%0, %1}, %2, %3, p, 1, 1, 0, 0") "}"
                 : "+r"(d[0]), "+r"(d[1])
                 : "l"(p.ofA), "l"(p.ofB), "r"(keeps)
                 : "memory");
    for (unsigned i = 0; i < 4; ++i)
      EXPECT(__half2float(__ushort_as_half(d[i / 2] >> i % 2 * 16)) == 5 * keeps + p.plain(i));
  }
}

/// After its wait, one thread may overwrite what all four warps have multiplied.
__global__ void waitsForAllWarps() {
  const Product p({s8, 7}, {s8, 8});
  int d[4]{};
  asm volatile(WGMMA("m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %5, 0")
               : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
               : "l"(p.ofA), "l"(p.ofB)
               : "memory");
  if (threadIdx.x % 96 == 0)
    asm volatile(
        "st.volatile.shared.u32 [%0], 0x55555555;" ::"r"(p.addressOfB + threadIdx.x / 96 * 16));
  for (unsigned i = 0; i < 4; ++i)
    EXPECT(d[i] == p.plain(i));
}

__global__ void __cluster_dims__(1, 1, 1) loneBlocks() {
  __shared__ unsigned slots[96];
  unsigned rank, blocks, cluster, clusters, mapped, owner, seen;
  asm("mov.u32 %0, %%cluster_ctarank; mov.u32 %1, %%cluster_nctaid.x;" : "=r"(rank), "=r"(blocks));
  asm("mov.u32 %0, %%clusterid.x; mov.u32 %1, %%nclusterid.x;" : "=r"(cluster), "=r"(clusters));
  EXPECT(rank == 0 && blocks == 1 && cluster == blockIdx.x && clusters == 3);
  const auto other = unsigned(__cvta_generic_to_shared(slots + 95 - threadIdx.x));
  asm("mapa.shared::cluster.u32 %0, %2, %3; getctarank.shared::cluster.u32 %1, %0;"
      : "=r"(mapped), "=r"(owner)
      : "r"(other), "r"(rank));
  for (unsigned round = 0; round < 6; ++round) {
    if (round % 2 == 0)
      slots[threadIdx.x] = round + threadIdx.x;
    asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
    if (round % 2 == 0) {
      asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(seen) : "r"(mapped));
      EXPECT(owner == 0 && seen == round + 95 - threadIdx.x);
    }
  }
}

int main() {
  run("layouts", layouts, 256);
  run("floatFormats", floatFormats, 128);
  run("integerFormats", integerFormats, 128);
  run("halfSums", halfSums, 128);
  run("waitsForAllWarps", waitsForAllWarps, 128);
  run("loneBlocks", loneBlocks, 96);
  std::puts("passed");
}
