// Polyfills in a kernel, against the host's own arithmetic and known values. Those of fp8 are among
// the conversions of tests/cpu/conversions.cu.

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <random>

__managed__ int failedLine;

#define EXPECT(condition) failedLine = (condition) ? failedLine : __LINE__

template <typename T>
bool same(T a, T b) {
  return (a != a && b != b) || std::memcmp(&a, &b, sizeof a) == 0;
}
__device__ bool near(double a, double b) {
  return std::abs(a - b) <= std::abs(b) * 1e-15;
}

/// The volatile copies keep the arithmetic between the two changes of mode.
template <typename T, typename Compute, typename... Operands>
T inMode(int mode, Compute compute, volatile Operands... operands) {
  std::fesetround(mode);
  const volatile T result = compute(operands...);
  std::fesetround(FE_TONEAREST);
  return result;
}

struct Case {
  double a, b;
  float2 x, y;
  double quotient, reciprocal, root;
  float fused, sum, product, fusedPair;
};

#define ROUNDING_KERNEL(name, ddiv, drcp, dsqrt, ffma, fadd2, fmul2, ffma2)                        \
  __global__ void name(Case *cases) {                                                              \
    Case &c = cases[blockIdx.x * blockDim.x + threadIdx.x];                                        \
    c.quotient = ddiv(c.a, c.b);                                                                   \
    c.reciprocal = drcp(c.b);                                                                      \
    c.root = dsqrt(c.a);                                                                           \
    c.fused = ffma(c.x.x, c.y.x, c.x.y);                                                           \
    c.sum = fadd2(c.x, c.y).y;                                                                     \
    c.product = fmul2(c.x, c.y).x;                                                                 \
    c.fusedPair = ffma2(c.x, c.y, c.x).y;                                                          \
  }
ROUNDING_KERNEL(toNearest, __ddiv_rn, __drcp_rn, __dsqrt_rn, __fmaf_ieee_rn, __fadd2_rn, __fmul2_rn,
                __ffma2_rn)
ROUNDING_KERNEL(toZero, __ddiv_rz, __drcp_rz, __dsqrt_rz, __fmaf_ieee_rz, __fadd2_rz, __fmul2_rz,
                __ffma2_rz)
ROUNDING_KERNEL(downwards, __ddiv_rd, __drcp_rd, __dsqrt_rd, __fmaf_ieee_rd, __fadd2_rd, __fmul2_rd,
                __ffma2_rd)
ROUNDING_KERNEL(upwards, __ddiv_ru, __drcp_ru, __dsqrt_ru, __fmaf_ieee_ru, __fadd2_ru, __fmul2_ru,
                __ffma2_ru)

void rounds(void (*kernel)(Case *), int mode) {
  constexpr int count = 100000;
  std::mt19937_64 engine(4);
  Case *cases = nullptr;
  cudaMallocManaged(&cases, count * sizeof(Case));
  for (int i = 0; i < count; ++i)
    cases[i] = {std::bit_cast<double>(engine() >> (i % 8 == 0 ? engine() % 64 : 0)),
                std::bit_cast<double>(engine() << (i % 3 == 0 ? engine() % 64 : 0)),
                std::bit_cast<float2>(engine()), std::bit_cast<float2>(engine())};
  kernel<<<count / 100, 100>>>(cases);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  const auto fused = [](float x, float y, float z) { return std::fma(x, y, z); };
  for (int i = 0; i < count; ++i) {
    const Case &c = cases[i];
    EXPECT(same(c.quotient, inMode<double>(mode, std::divides(), c.a, c.b)));
    EXPECT(same(c.reciprocal, inMode<double>(mode, std::divides(), 1.0, c.b)));
    EXPECT(same(c.root, inMode<double>(mode, [](double v) { return std::sqrt(v); }, c.a)));
    EXPECT(same(c.fused, inMode<float>(mode, fused, c.x.x, c.y.x, c.x.y)));
    EXPECT(same(c.sum, inMode<float>(mode, std::plus(), c.x.y, c.y.y)));
    EXPECT(same(c.product, inMode<float>(mode, std::multiplies(), c.x.x, c.y.x)));
    EXPECT(same(c.fusedPair, inMode<float>(mode, fused, c.x.y, c.y.y, c.x.y)));
  }
  cudaFree(cases);
}

__global__ void computes() {
  const unsigned low = 0x89ABCDEF, high = 0x01234567;
  EXPECT(__funnelshift_l(low, high, 40) == 0x23456789 && __funnelshift_lc(low, high, 40) == low);
  EXPECT(__funnelshift_r(low, high, 40) == 0x6789ABCD && __funnelshift_rc(low, high, 40) == high);
  EXPECT(__fns(0xAAAAAAAA, 3, 1) == 3 && __fns(0xAAAAAAAA, 2, -1) == 1 &&
         __fns(0xAAAAAAAA, 2, 0) == ~0U);
  EXPECT(__nv_bswap16(0x1234) == 0x3412 && __nv_bswap32(low) == 0xEFCDAB89 &&
         __nv_bswap64(0x0102030405060708) == 0x0807060504030201);
  EXPECT(__ldlu(&low) == low);
  EXPECT(__powf(2, 10) == 1024 && __log2f(8) == 3 && __log10f(1000) == 3 && __cosf(0) == 1 &&
         __tanhf(50) == 1);
  EXPECT(near(norm3d(2e300, 3e300, 6e300), 7e300) && near(norm4d(1, 2, 2, 4), 5) &&
         near(rhypot(3, 4), 0.2));
  EXPECT(near(rnorm3d(2, 3, 6), 1 / 7.0) && near(rnorm4d(1, 2, 2, 4), 0.2));
}

int main() {
  rounds(toNearest, FE_TONEAREST);
  rounds(toZero, FE_TOWARDZERO);
  rounds(downwards, FE_DOWNWARD);
  rounds(upwards, FE_UPWARD);
  computes<<<1, 1>>>();
  if (cudaDeviceSynchronize() != cudaSuccess || failedLine != 0)
    std::printf("FAILED at line %d\n", failedLine);
}
