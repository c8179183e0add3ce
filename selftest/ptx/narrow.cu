// mma with fp6, fp4 and block scales, as asm for sm_120a or ported. The layouts follow from the
// ISA's text, and the values come from the toolkit's conversions. tests/cutlass/ checks both
// against CUTLASS's. Scales are near 1, so every sum is exact.

#include "self_check.h"

#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

enum Format { e4m3, e3m2, e2m3, e2m1, packedE2m1 };

struct Operand {
  Format format;
  unsigned seed;

  __device__ unsigned room() const { return format == packedE2m1 ? 4 : 8; }
  /// Any number of the narrow formats, and one from 1 to 3.75 in fp8.
  __device__ unsigned code(unsigned line, unsigned k) const {
    const unsigned drawn = noise(seed + 1000 * line + k) >> 9;
    return format == e4m3 ? 0x38 + drawn % 16 : drawn % (format >= e2m1 ? 16 : 64);
  }
  __device__ float value(unsigned line, unsigned k) const {
    const unsigned char bits = code(line, k);
    return __half2float(format == e4m3   ? __nv_cvt_fp8_to_halfraw(bits, __NV_E4M3)
                        : format == e3m2 ? __nv_cvt_fp6_to_halfraw(bits, __NV_E3M2)
                        : format == e2m3 ? __nv_cvt_fp6_to_halfraw(bits, __NV_E2M3)
                                         : __nv_cvt_fp4_to_halfraw(bits, __NV_E2M1));
  }
  /// The register that this thread has of one half of a line.
  __device__ unsigned word(unsigned line, unsigned half) const {
    const unsigned count = 32 / room();
    unsigned all = 0;
    for (unsigned i = 0; i < count; ++i)
      all |= code(line, (4 * half + threadIdx.x % 4) * count + i)
             << (room() * i + (format == e2m1 ? 2 : 0));
    return all;
  }
};

/// Each thread has four scales from 0.5 to 4, of which an instruction picks some.
struct Scales {
  unsigned blocks = 0;
  bool isE4m3 = false;
  unsigned firstByte = 0, holderOfA = 0, holderOfB = 0;

  __device__ int exponent(unsigned lane, unsigned byte, bool isOfB) const {
    return int(noise(8 * lane + 2 * byte + isOfB) >> 11 & 3) - 1;
  }
  __device__ unsigned word(bool isOfB) const {
    unsigned all = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
      const int power = exponent(threadIdx.x % 32, byte, isOfB);
      all |= unsigned(isE4m3 ? (7 + power) << 3 : 127 + power) << 8 * byte;
    }
    return all;
  }
  __device__ float at(unsigned row, unsigned column, unsigned block) const {
    const int power = exponent(row % 8 * 4 + 2 * holderOfA + row / 8, firstByte + block, false) +
                      exponent(column * 4 + holderOfB, firstByte + block, true);
    return blocks == 0 ? 1 : ldexpf(1, power);
  }
};

#define MATRICES " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}"
#define SCALES ", %10, {%12, %13}, %11, {%12, %14}"

#define CHECK(left, right, scaling, text)                                                          \
  {                                                                                                \
    const Operand a{left, 1}, b{right, 2};                                                         \
    const unsigned group = threadIdx.x % 32 / 4, depth = 256 / a.room();                           \
    float d[4]{1, 2, 3, 4};                                                                        \
    asm("mma.sync.aligned." text ";"                                                               \
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                                           \
        : "r"(a.word(group, 0)), "r"(a.word(group + 8, 0)), "r"(a.word(group, 1)),                 \
          "r"(a.word(group + 8, 1)), "r"(b.word(group, 0)), "r"(b.word(group, 1)),                 \
          "r"(scaling.word(false)), "r"(scaling.word(true)), "n"(scaling.firstByte),               \
          "n"(scaling.holderOfA), "n"(scaling.holderOfB));                                         \
    for (unsigned i = 0; i < 4; ++i) {                                                             \
      const unsigned row = group + i / 2 * 8, column = threadIdx.x % 4 * 2 + i % 2;                \
      float sum = i + 1;                                                                           \
      for (unsigned k = 0; k < depth; ++k)                                                         \
        sum += a.value(row, k) * b.value(column, k) *                                              \
               scaling.at(row, column, k * scaling.blocks / depth);                                \
      EXPECT(d[i] == sum);                                                                         \
    }                                                                                              \
  }

__global__ void unscaled() {
  constexpr Scales none;
  CHECK(e2m1, e2m1, none, "m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e2m1.f32" MATRICES)
  CHECK(e3m2, e2m3, none, "m16n8k32.row.col.kind::f8f6f4.f32.e3m2.e2m3.f32" MATRICES)
  CHECK(e4m3, e3m2, none, "m16n8k32.row.col.kind::f8f6f4.f32.e4m3.e3m2.f32" MATRICES)
}

__global__ void scaled() {
  constexpr Scales one{1, false, 3, 1, 2}, two{2, false, 2, 0, 3}, four{4, true, 0, 1, 1};
  CHECK(e2m3, e2m1, one,
        "m16n8k32.row.col.kind::mxf8f6f4.block_scale.scale_vec::1X.f32.e2m3.e2m1.f32.ue8m0" MATRICES
            SCALES)
  CHECK(packedE2m1, packedE2m1, two,
        "m16n8k64.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0" MATRICES SCALES)
  CHECK(packedE2m1, packedE2m1, two,
        "m16n8k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::2X.f32.e2m1.e2m1.f32.ue8m0" MATRICES
            SCALES)
  CHECK(packedE2m1, packedE2m1, four,
        "m16n8k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3" MATRICES
            SCALES)
}

int main() {
  run("unscaled", unscaled, 64);
  run("scaled", scaled, 64);
  std::puts("passed");
}
