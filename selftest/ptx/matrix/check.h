// Runs the kernels that generate.cpp prints, as asm or ported, and compares them with plain
// arithmetic. It prints each form with its shuffles for one thread, in 32-bit words. The inputs
// make every sum exact, so neither the order of the additions nor their rounding matters.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <vector>

/// More than one warp, also where a warp has 128 threads.
constexpr int threadCount = 160;

union Register {
  unsigned r;
  float f;
  double d;
};

struct Thread {
  Register a[8], b[4], c[8], d[8], e[1];
  /// One row of a matrix, which the kernel keeps in shared memory.
  unsigned short row[8];
};

__managed__ unsigned shuffledWords;

template <typename T>
__device__ T countedShuffle(unsigned mask, T value, int lane, int width) {
  if (threadIdx.x == 0)
    shuffledWords += sizeof value / 4;
  return __shfl_sync(mask, value, lane, width);
}
#define __shfl_sync countedShuffle

/// Keeps a thread's row in shared memory while it lasts. The rows are out of order there.
struct SharedRow {
  __device__ explicit SharedRow(Thread &owner) : thread(owner) {
    __shared__ __align__(16) unsigned short rows[threadCount][8];
    place = rows[threadIdx.x * 7 % threadCount];
    memcpy(place, thread.row, sizeof thread.row);
    __syncthreads();
  }
  __device__ ~SharedRow() {
    __syncthreads();
    memcpy(thread.row, place, sizeof thread.row);
  }

  Thread &thread;
  unsigned short *place;
};

#define WITH_REGISTERS                                                                             \
  Thread &r = threads[threadIdx.x];                                                                \
  const SharedRow shared(r);                                                                       \
  unsigned short *const row = shared.place;                                                        \
  const unsigned sharedRow = unsigned(__cvta_generic_to_shared(row))

using Kernel = void (*)(Thread *);
/// A layout gives, for each thread, the index of each of its elements in the matrix, by columns.
using Layout = std::vector<std::vector<int>>;

std::mt19937_64 seeded(1);
int failures = 0;

/// Fills each thread's registers and row with noise, and lets `prepare` set them.
template <typename Prepare>
std::vector<Thread> launch(Kernel kernel, Prepare prepare) {
  std::vector<Thread> threads(threadCount);
  std::generate_n(reinterpret_cast<char *>(threads.data()), threadCount * sizeof(Thread),
                  [] { return char(seeded()); });
  prepare(threads);
  Thread *onDevice = nullptr;
  if (cudaMalloc(&onDevice, threadCount * sizeof(Thread)) != cudaSuccess)
    std::exit(77);
  cudaMemcpy(onDevice, threads.data(), threadCount * sizeof(Thread), cudaMemcpyHostToDevice);
  shuffledWords = 0;
  kernel<<<1, threadCount>>>(onDevice);
  cudaMemcpy(threads.data(), onDevice, threadCount * sizeof(Thread), cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
  return threads;
}

void conclude(const std::string &form, int wrong) {
  std::printf("%s%s %u\n", wrong == 0 ? "" : "FAILED ", form.c_str(), shuffledWords);
  failures += wrong == 0 ? 0 : 1;
}

/// An IEEE-like format, or without exponent bits an integer. tf32 has unused bits at its end.
struct Format {
  int width;
  int exponentBits;
  bool isSigned = true;
  int unusedBits = 0;

  int fractionBits() const { return width - 1 - exponentBits; }
  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  std::uint64_t mask() const { return ~std::uint64_t(0) >> (64 - width); }

  std::uint64_t get(const Register *registers, int i) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &registers[width == 64 ? i : i * width / 32], sizeof bits);
    return bits >> (i * width % 32) & mask();
  }

  void set(Register *registers, int i, std::uint64_t bits) const {
    if (width == 64)
      std::memcpy(&registers[i], &bits, sizeof bits);
    else
      registers[i * width / 32].r ^= unsigned((get(registers, i) ^ bits) << (i * width % 32));
  }

  /// Infinities and NaNs are read as the large numbers that their bits would be.
  double value(std::uint64_t bits) const {
    const bool isNegative = isSigned && bits >> (width - 1) != 0;
    if (exponentBits == 0)
      return double(bits) - (isNegative ? std::ldexp(1, width) : 0);
    const int exponent = int(bits >> fractionBits()) & ((1 << exponentBits) - 1);
    const double fraction =
        std::ldexp(double(bits & (mask() >> (exponentBits + 1))), -fractionBits());
    return (isNegative ? -1 : 1) *
           std::ldexp(fraction + (exponent != 0), std::max(exponent, 1) - bias());
  }

  std::uint64_t one() const {
    return exponentBits == 0 ? 1 : std::uint64_t(bias()) << fractionBits();
  }

  /// Any integer, or one of 1, 1.5, 2 and 3 with a sign.
  std::uint64_t small() const {
    if (exponentBits == 0)
      return seeded() & mask();
    return one() + (seeded() % 4 << (fractionBits() - 1)) + (seeded() % 2 << (width - 1));
  }

  /// Any finite number, subnormal ones included. Only e4m3 has some with the highest exponent.
  std::uint64_t finite() const {
    const std::uint64_t top = ((std::uint64_t(1) << exponentBits) - 1) << fractionBits();
    const std::uint64_t special = exponentBits == 4 ? 0x7F : top;
    for (;;)
      if (const std::uint64_t bits = (seeded() & mask()) >> unusedBits << unusedBits;
          (bits & special) != special)
        return bits;
  }
};

constexpr Format f16{16, 5}, bf16{16, 8}, tf32{32, 8, true, 13}, f32{32, 8}, f64{64, 11};
constexpr Format e4m3{8, 4}, e5m2{8, 5};
constexpr Format s32{32, 0}, s8{8, 0}, u8{8, 0, false}, s4{4, 0}, u4{4, 0, false}, b1{1, 0, false};

std::vector<int> allLanes() {
  std::vector<int> lanes(32);
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}

struct Product {
  std::string form;
  Kernel kernel;
  int m, k;
  Format sum, a, b;
  /// The lanes that make one product. Where they are 8, the next product's are 4 higher.
  std::vector<int> lanes;
  Layout aLayout, bLayout, sumLayout;
  /// Empty for a dense form. For a sparse one, `aLayout` also has the elements that are left out,
  /// and this has those that each thread's metadata is about.
  Layout metadataLayout;

  bool has(const char *modifier) const { return form.find(modifier) != std::string::npos; }
};

/// Calls `visit(product, thread, element, index in the matrix)` for each element of one operand.
template <typename Visit>
void forEachElement(const Product &p, const Layout &layout, std::vector<Thread> &threads,
                    Visit visit) {
  const int perWarp = 32 / int(p.lanes.size());
  for (int product = 0; product < threadCount / 32 * perWarp; ++product)
    for (std::size_t t = 0; t < layout.size(); ++t)
      for (std::size_t i = 0; i < layout[t].size(); ++i)
        visit(product, threads[product / perWarp * 32 + product % perWarp * 4 + p.lanes[t]], int(i),
              layout[t][i]);
}

/// Which half of A's elements a sparse form keeps. Each run of k has four bits of metadata, which
/// name two of its quarters.
struct Sparsity {
  const Product &p;
  bool isSameInAllRows;
  unsigned salt = unsigned(seeded());

  int runLength() const { return p.a.width == 32 ? 2 : p.a.width == 4 ? 8 : 4; }

  unsigned metadata(int product, int index) const {
    const unsigned ordered[]{0x4, 0xE, 0x8, 0xC, 0x9, 0xD};
    std::minstd_rand draw(salt + 7919 * product + 131 * (index / p.m / runLength()) +
                          (isSameInAllRows ? 0 : 524287 * (index % p.m)));
    draw.discard(2);
    return ordered[draw() / 8 % (runLength() == 2 ? 2 : 6)];
  }

  bool keeps(int product, int index) const {
    const unsigned quarter = index / p.m % runLength() * 4 / runLength();
    return p.metadataLayout.empty() || quarter == metadata(product, index) % 4 ||
           quarter == metadata(product, index) / 4;
  }
};

/// With `picks`, A has any numbers, and B picks one of them for each column. Where A is left out, B
/// then has NaN, which must not reach a sum.
int countWrongSums(const Product &p, bool picks) {
  using Matrices = std::vector<std::vector<double>>;
  Matrices a(threadCount / 8, std::vector<double>(p.m * p.k)),
      b = a, c(a.size(), std::vector<double>(p.m * 8));
  const auto addend = [&]() -> std::uint64_t {
    // Integer sums start near the ends of their range, so that some overflow.
    if (p.sum.exponentBits == 0)
      return 0x80000000U + seeded() % 512 - 256;
    return picks ? 0 : p.sum.small();
  };
  const Sparsity sparsity{p, picks};
  std::vector<Thread> threads = launch(p.kernel, [&](std::vector<Thread> &all) {
    int held = 0;
    forEachElement(p, p.aLayout, all, [&](int product, Thread &thread, int i, int index) {
      held = i == 0 ? 0 : held;
      if (!sparsity.keeps(product, index))
        return;
      p.a.set(thread.a, held, picks ? p.a.finite() : p.a.small());
      a[product][index] = p.a.value(p.a.get(thread.a, held++));
    });
    forEachElement(p, p.metadataLayout, all, [&](int product, Thread &thread, int i, int index) {
      u4.set(thread.e, i / sparsity.runLength(), sparsity.metadata(product, index));
    });
    forEachElement(p, p.bLayout, all, [&](int product, Thread &thread, int i, int index) {
      const bool isPicked = index / 8 == (5 * (index % 8) + product) % p.k;
      p.b.set(thread.b, i, !picks ? p.b.small() : isPicked ? p.b.one() : 0);
      b[product][index] = p.b.value(p.b.get(thread.b, i));
      if (picks && !sparsity.keeps(product, index / 8 * p.m))
        p.b.set(thread.b, i, p.b.mask());
    });
    forEachElement(p, p.sumLayout, all, [&](int product, Thread &thread, int i, int index) {
      p.sum.set(thread.c, i, addend());
      c[product][index] = p.sum.value(p.sum.get(thread.c, i));
    });
  });
  int wrong = 0;
  forEachElement(p, p.sumLayout, threads, [&](int product, Thread &thread, int i, int index) {
    double sum = c[product][index];
    for (int k = 0; k < p.k; ++k) {
      const double x = a[product][index % p.m + p.m * k];
      const double y = b[product][index / p.m + 8 * k];
      sum += p.has(".xor") ? double(x != y) : x * y;
    }
    if (p.has(".satfinite"))
      sum = std::clamp(sum, double(INT32_MIN), double(INT32_MAX));
    else if (p.sum.exponentBits == 0)
      sum = s32.value(std::uint32_t(std::int64_t(sum)));
    wrong += sum == p.sum.value(p.sum.get(thread.d, i)) ? 0 : 1;
  });
  return wrong;
}

void check(const Product &p) {
  const int wrong = countWrongSums(p, false);
  conclude(p.form, wrong + (p.a.exponentBits != 0 ? countWrongSums(p, true) : 0));
}

// The layouts of these three instructions give indexes into the rows of a warp's threads, one after
// another.
struct Load {
  std::string form;
  Kernel kernel;
  Layout layout;
};
struct Store : Load {};
struct Transposition : Load {
  Layout transposed;
};

int countUnlikeRows(const std::vector<Thread> &threads, const Layout &layout,
                    Register (Thread::*held)[8]) {
  int wrong = 0;
  for (int t = 0; t < threadCount; ++t)
    for (std::size_t i = 0; i < layout[t % 32].size(); ++i) {
      const int index = layout[t % 32][i];
      wrong += f16.get(threads[t].*held, int(i)) == threads[t / 32 * 32 + index / 8].row[index % 8]
                   ? 0
                   : 1;
    }
  return wrong;
}

void check(const Load &load) {
  conclude(load.form, countUnlikeRows(launch(load.kernel, [](auto &) {}), load.layout, &Thread::d));
}

void check(const Store &store) {
  std::vector<Thread> before;
  const std::vector<Thread> after = launch(store.kernel, [&](auto &threads) { before = threads; });
  int wrong = countUnlikeRows(after, store.layout, &Thread::a);
  // The rows of the threads beyond its matrices must stay.
  for (int t = 0; t < threadCount; ++t)
    if (t % 32 >= 4 * int(store.layout[0].size()))
      wrong += std::memcmp(before[t].row, after[t].row, sizeof before[t].row) == 0 ? 0 : 1;
  conclude(store.form, wrong);
}

void check(const Transposition &move) {
  const auto loadRows = [&](std::vector<Thread> &threads) {
    for (int t = 0; t < threadCount; ++t)
      for (int i = 0; i < 2; ++i) {
        const int index = move.layout[t % 32][i];
        f16.set(threads[t].a, i, threads[t / 32 * 32 + index / 8].row[index % 8]);
      }
  };
  conclude(move.form, countUnlikeRows(launch(move.kernel, loadRows), move.transposed, &Thread::d));
}
