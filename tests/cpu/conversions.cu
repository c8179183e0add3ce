// Each conversion that NVIDIA's headers implement for the host. nvcc builds this file as it is into
// a library of expected results. Ported, it runs the same expressions in a kernel, and compares.

#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <cstdio>
#include <cstring>
#include <vector>

using Word = unsigned long long;

template <typename T>
__host__ __device__ T fromWord(Word word) {
  T value;
  memcpy(static_cast<void *>(&value), &word, sizeof value);
  return value;
}

template <typename T>
__host__ __device__ Word toWord(T value) {
  Word word = 0;
  memcpy(&word, &value, sizeof value);
  return word;
}

/// Repeatable bits that look random.
__host__ __device__ inline Word scrambled(Word i) {
  const Word x = (i + 1) * 0x9E3779B97F4A7C15;
  const Word y = (x ^ x >> 31) * 0xD6E8FEB86659FD93;
  return y ^ y >> 32;
}

constexpr unsigned all16 = 1 << 16;
/// Every tie of half, bf16 and the smaller formats is a float whose low 12 bits are 0.
constexpr unsigned ties = 1 << 20;

/// Makes input `i` of a type. The first 65,536 of a type of up to 16 bits are all that it has.
struct Input {
  unsigned i;

  template <typename T>
  __host__ __device__ T as() const {
    return fromWord<T>(i % all16 | scrambled(i) << 16);
  }
  /// Each tie with its two neighbours, and then seeded bits.
  __host__ __device__ float real() const {
    return fromWord<float>(i < 3 * ties ? (i / 3 << 12) + i % 3 - 1 : scrambled(i));
  }
  /// There is one NaN, since NVIDIA's code passes a double's sign and payload on to an fp8 NaN.
  __host__ __device__ double wide() const {
    const auto x = fromWord<double>(
        i < 3 * ties ? toWord<double>(Input{i / 3 * 3 + 1}.real()) + i % 3 - 1 : scrambled(i));
    return x != x ? fromWord<double>(~0ULL >> 1) : x;
  }
  /// Twelve leading bits at any place, with the numbers beside them.
  __host__ __device__ Word whole() const {
    return i < 3 * ties
               ? (Word{i / 3 % 4096} << i / 3 / 4096 % 64) * (i / 3 / 4096 / 64 % 2 * 2 - 1ULL) +
                     i % 3 - 1
               : scrambled(i) >> i % 64;
  }
  __host__ __device__ Input other() const {
    return {static_cast<unsigned>(scrambled(i) % (4 * ties))};
  }
};

// clang-format off
#define H in.as<__half>()
#define B in.as<__nv_bfloat16>()
#define H2 in.as<__half2>()
#define B2 in.as<__nv_bfloat162>()
#define F in.real()
#define D in.wide()
#define F2 make_float2(F, in.other().real())
#define D2 make_double2(D, in.other().wide())
#define U static_cast<unsigned>(scrambled(in.i))
#define V static_cast<unsigned>(scrambled(in.i) >> 32)
#define W static_cast<unsigned>(in.other().i * 0x9E3779B1)

#define ALL(...) X(all16, __VA_ARGS__)
#define TIES(...) X(4 * ties, __VA_ARGS__)

#define NARROWS_TO(T) \
  ALL(T(H)) ALL(T(B)) TIES(T(F)) TIES(T(D)) ALL(T(in.as<short>())) ALL(T(in.as<unsigned short>())) \
  TIES(T(int(in.whole()))) TIES(T(in.whole())) TIES(T((long long)in.whole()))
#define WIDENS(x) \
  ALL(float(x)) ALL(double(float(x))) ALL(__half(x)) ALL(__nv_bfloat16(x)) ALL(bool(x)) ALL((signed char)x) \
  ALL((unsigned char)x) ALL(short(x)) ALL((unsigned short)x) ALL(int(x)) ALL(unsigned(x)) ALL((long long)x) ALL(Word(x))
#define FP8(T, Pair, Quad) \
  NARROWS_TO(T) WIDENS(in.as<T>()) ALL(Pair(H2)) ALL(Pair(B2)) ALL(Pair(F2)) ALL(Pair(D2)) \
  ALL(float2(in.as<Pair>())) ALL(__half2(in.as<Pair>())) ALL(Quad(H2, in.other().as<__half2>())) \
  ALL(float4(in.as<Quad>()).y) ALL(float4(in.as<Quad>()).w)
#define TO_FP8(...) \
  TIES(__nv_cvt_float_to_fp8(F, __VA_ARGS__)) TIES(__nv_cvt_double_to_fp8(D, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw_to_fp8(H, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw_to_fp8(B, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw2_to_fp8x2(H2, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw2_to_fp8x2(B2, __VA_ARGS__)) \
  ALL(__nv_cvt_float2_to_fp8x2(F2, __VA_ARGS__)) ALL(__nv_cvt_double2_to_fp8x2(D2, __VA_ARGS__))
#define FROM_FP8(format) \
  ALL(__half(__nv_cvt_fp8_to_halfraw(in.i, format))) ALL(__half2(__nv_cvt_fp8x2_to_halfraw2(in.i, format)))
#define TO_E8M0(...) \
  TIES(__nv_cvt_float_to_e8m0(F, __VA_ARGS__)) TIES(__nv_cvt_double_to_e8m0(D, __VA_ARGS__)) \
  ALL(__nv_cvt_bfloat16raw_to_e8m0(B, __VA_ARGS__)) ALL(__nv_cvt_bfloat162raw_to_e8m0x2(B2, __VA_ARGS__)) \
  ALL(__nv_cvt_float2_to_e8m0x2(F2, __VA_ARGS__)) ALL(__nv_cvt_double2_to_e8m0x2(D2, __VA_ARGS__))
#define TO_FP6(...) \
  TIES(__nv_cvt_float_to_fp6(F, __VA_ARGS__)) TIES(__nv_cvt_double_to_fp6(D, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw_to_fp6(H, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw_to_fp6(B, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw2_to_fp6x2(H2, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw2_to_fp6x2(B2, __VA_ARGS__)) \
  ALL(__nv_cvt_float2_to_fp6x2(F2, __VA_ARGS__)) ALL(__nv_cvt_double2_to_fp6x2(D2, __VA_ARGS__))
#define FP6(format, T, Pair, Quad) \
  TO_FP6(format, cudaRoundNearest) TO_FP6(format, cudaRoundZero) NARROWS_TO(T) WIDENS(fromWord<T>(in.i % 64)) \
  ALL(__half(__nv_cvt_fp6_to_halfraw(in.i % 64, format))) ALL(__half2(__nv_cvt_fp6x2_to_halfraw2(in.i & 0x3F3F, format))) \
  ALL(Pair(H2)) ALL(Quad(B2, in.other().as<__nv_bfloat162>()))
#define TO_FP4(...) \
  TIES(__nv_cvt_float_to_fp4(F, __VA_ARGS__)) TIES(__nv_cvt_double_to_fp4(D, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw_to_fp4(H, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw_to_fp4(B, __VA_ARGS__)) \
  ALL(__nv_cvt_halfraw2_to_fp4x2(H2, __VA_ARGS__)) ALL(__nv_cvt_bfloat16raw2_to_fp4x2(B2, __VA_ARGS__)) \
  ALL(__nv_cvt_float2_to_fp4x2(F2, __VA_ARGS__)) ALL(__nv_cvt_double2_to_fp4x2(D2, __VA_ARGS__))
#define PAIRS(a, b) \
  ALL(__hadd2(a, b)) ALL(__hsub2_sat(a, b)) ALL(__hmul2_rn(a, b)) ALL(__h2div(a, b)) ALL(__heq2(a, a)) \
  ALL(__hneu2(a, b)) ALL(__hne2_mask(a, b)) ALL(__hgeu2_mask(a, b)) ALL(__hltu2(a, b)) ALL(__hble2(a, b)) \
  ALL(__hbgtu2(a, b)) ALL(__hisnan2(a)) ALL(__hisinf(a.x)) ALL(a != b) ALL(__lowhigh2highlow(a)) ALL(__high2float(a))

#define CONVERSIONS \
  NARROWS_TO(__half) NARROWS_TO(__nv_bfloat16) WIDENS(H) WIDENS(B) \
  TIES(__float2half_rn(F)) TIES(__float2half_rz(F)) TIES(__float2half_ru(F)) TIES(__float2half_rd(F)) \
  TIES(__float2bfloat16_rn(F)) TIES(__float2bfloat16_rz(F)) TIES(__float2bfloat16_ru(F)) TIES(__float2bfloat16_rd(F)) \
  TIES(__ll2half_rz(in.whole())) TIES(__ull2half_ru(in.whole())) TIES(__int2half_rd(in.whole())) \
  ALL(__short2half_ru(in.i)) ALL(__ushort2half_rd(in.i)) ALL(__float22half2_rn(F2)) ALL(__float22bfloat162_rn(F2)) \
  PAIRS(H2, in.other().as<__half2>()) PAIRS(B2, in.other().as<__nv_bfloat162>()) \
  FP8(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3) FP8(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2) \
  FP8(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0) FROM_FP8(__NV_E4M3) FROM_FP8(__NV_E5M2) \
  TO_FP8(__NV_NOSAT, __NV_E4M3) TO_FP8(__NV_SATFINITE, __NV_E4M3) TO_FP8(__NV_NOSAT, __NV_E5M2) TO_FP8(__NV_SATFINITE, __NV_E5M2) \
  TO_E8M0(__NV_NOSAT, cudaRoundZero) TO_E8M0(__NV_SATFINITE, cudaRoundZero) \
  TO_E8M0(__NV_NOSAT, cudaRoundPosInf) TO_E8M0(__NV_SATFINITE, cudaRoundPosInf) \
  ALL(__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(in.i))) ALL(__nv_bfloat162(__nv_cvt_e8m0x2_to_bf162raw(in.i))) \
  FP6(__NV_E2M3, __nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3) FP6(__NV_E3M2, __nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2) \
  TO_FP4(__NV_E2M1, cudaRoundNearest) TO_FP4(__NV_E2M1, cudaRoundZero) NARROWS_TO(__nv_fp4_e2m1) \
  WIDENS(fromWord<__nv_fp4_e2m1>(in.i % 16)) ALL(__nv_fp4x2_e2m1(H2)) ALL(__nv_fp4x4_e2m1(H2, in.other().as<__half2>())) \
  ALL(__half(__nv_cvt_fp4_to_halfraw(in.i % 16, __NV_E2M1))) ALL(__half2(__nv_cvt_fp4x2_to_halfraw2(in.i, __NV_E2M1))) \
  ALL(__vimax3_s16x2(U, V, W)) ALL(__vimin3_s16x2_relu(U, V, W)) ALL(__vimax3_u16x2(U, V, W)) ALL(__vimin3_s32(U, V, W)) \
  ALL(__vimax3_s32_relu(U, V, W)) ALL(__vimin3_u32(U, V, W)) ALL(__viaddmax_s16x2(U, V, W)) ALL(__viaddmin_u16x2(U, V, W)) \
  ALL(__viaddmin_s16x2_relu(U, V, W)) ALL(__viaddmax_u32(U, V, W)) ALL(__viaddmin_s32(int(U) / 2, int(V) / 2, W)) \
  ALL(__vimax_s16x2_relu(U, V)) ALL(__vimin_s32_relu(U, V))
// clang-format on

/// Two NaNs are the same whatever their bits, of which MUSA's are unknown.
// clang-format off
__host__ __device__ inline Word canonical(float x) { return x != x ? ~0U : toWord(x); }
__host__ __device__ inline Word canonical(double x) { return x != x ? ~0ULL : toWord(x); }
__host__ __device__ inline Word canonical(__half x) { return __hisnan(x) ? 0xFFFF : toWord(x); }
__host__ __device__ inline Word canonical(__nv_bfloat16 x) { return __hisnan(x) ? 0xFFFF : toWord(x); }
__host__ __device__ inline Word canonical(float2 x) { return canonical(x.x) << 32 | canonical(x.y); }
__host__ __device__ inline Word canonical(__half2 x) { return canonical(x.x) << 32 | canonical(x.y); }
__host__ __device__ inline Word canonical(__nv_bfloat162 x) { return canonical(x.x) << 32 | canonical(x.y); }
template <typename T> __host__ __device__ Word canonical(T x) { return toWord(x); }
// clang-format on

using Convert = Word (*)(Input);

extern "C" __attribute__((visibility("default"))) void
expectedResults(int conversion, Word *results, unsigned count);

#ifdef EXPECTED_RESULTS

void expectedResults(int conversion, Word *results, unsigned count) {
#define X(count, ...) [](Input in) { return canonical(__VA_ARGS__); },
  static const Convert conversions[]{CONVERSIONS};
  for (unsigned i = 0; i < count; ++i)
    results[i] = conversions[conversion]({i});
}

#else

__global__ void convertAll(int conversion, Word *results) {
#define X(count, ...) [](Input in) { return canonical(__VA_ARGS__); },
  static const Convert conversions[]{CONVERSIONS};
#undef X
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = conversions[conversion]({i});
}

int main() {
  struct Row {
    unsigned count;
    const char *text;
  };
#define X(count, ...) {count, #__VA_ARGS__},
  const std::vector<Row> rows{CONVERSIONS};
  Word *results = nullptr;
  cudaMallocManaged(&results, 4 * ties * sizeof(Word));
  std::vector<Word> expected(4 * ties);
  Word inputs = 0;
  size_t passed = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto [count, text] = rows[row];
    convertAll<<<count / 256, 256>>>(row, results);
    expectedResults(row, expected.data(), count);
    if (cudaDeviceSynchronize() != cudaSuccess)
      return 1;
    unsigned i = 0;
    while (i < count && results[i] == expected[i])
      ++i;
    if (i < count)
      std::printf("FAILED %s: input 0x%X gives 0x%llX, not 0x%llX\n", text, i, results[i],
                  expected[i]);
    passed += i == count;
    inputs += count;
  }
  std::printf("%zu of %zu conversions agree, on %llu inputs\n", passed, rows.size(), inputs);
  return passed != rows.size();
}

#endif
