// Whole statements: operands, registers, predicates and macros. It runs as it is and after porting.

#include <cstdint>
#include <cstdio>

#define EXPECT(condition) failedLine = (condition) ? failedLine : __LINE__

#define ADD(to, a, b) asm("add.u32 %0, %1, %2;" : "=r"(to) : "r"(a), "r"(b))
#define SPREAD(low, high, x) asm("mov.b32 {%0, %1}, %2;" : "=h"(low), "=h"(high) : "r"(x))
#define SCALED(a, b) asm("mul.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
#define TWICE(statement)                                                                           \
  statement;                                                                                       \
  statement

enum class State : int { Idle, Busy = 7 };

__device__ int failedLine;

template <int A, int B>
__device__ unsigned sum() {
  return A + B;
}

__device__ void evaluatesOperandsOnce() {
  unsigned calls = 0, slots[3] = {5, 6, 7}, x;
  asm("mul.lo.u32 %0, %1, %1;" : "=r"(x) : "r"(++calls + 2));
  EXPECT(x == 9 && calls == 1);
#ifndef AS_WRITTEN // nvcc evaluates a "+" operand twice.
  int next = 0;
  asm("add.u32 %0, %0, %0;" : "+r"(slots[next++]));
  EXPECT(slots[0] == 10 && slots[1] == 6 && next == 1);
#endif
  asm("mov.u32 %0, 3;" : "=r"(x) : "r"(calls++));
  EXPECT(x == 3 && calls == 2);
  asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; selp.u32 %0, %2, 4, p; }"
      : "=r"(x)
      : "r"(x), "r"(calls++));
  EXPECT(x == 4 && calls == 3);
  asm("add.u32 %0, %1, 1;" : "=r"(x) : "r"(sum<1, 2>()));
  EXPECT(x == 4);
}

__device__ void readsInputsBeforeWriting() {
  unsigned a = 1, b = 2, slots[3] = {};
  asm("mov.u32 %0, %3; mov.u32 %1, %2;" : "=r"(a), "=r"(b) : "r"(a), "r"(b));
  EXPECT(a == 2 && b == 1);
  asm("mov.b64 {%0, %1}, %2;" : "=r"(b), "=r"(slots[b]) : "l"(0x900000002ULL));
  EXPECT(b == 2 && slots[1] == 9 && slots[2] == 0);
#ifdef __clang__ // Clang takes a tied operand, and nvcc does not.
  asm("add.u32 %0, %0, %2;" : "=r"(a) : "0"(40U), "r"(b));
  EXPECT(a == 42);
#endif
}

__device__ void keepsUsersNamesApart() {
  unsigned ptx_t = 3, t = 4, x;
  asm("{ .reg .u32 t; add.u32 t, %1, %2; { .reg .u32 t; mov.u32 t, 100; } shl.b32 %0, t, 1; }"
      : "=r"(x)
      : "r"(ptx_t), "r"(t));
  EXPECT(x == 14);
  asm("{ .reg .b32 %%t<2>; mov.b32 %%t0, 6; mov.b32 %%t1, 7; mul.lo.s32 %0, %%t0, %%t1; }"
      : "=r"(x));
  EXPECT(x == 42);
}

__device__ void obeysPredicates(unsigned *memory) {
  for (unsigned isSet = 0; isSet < 2; ++isSet) {
    unsigned x = 1, y = 2, z = 3;
    memory[0] = 8;
    memory[1] = 9;
    asm volatile("{\n"
                 "  .reg .pred p; // Both branches.\n"
                 "  setp.ne.u32 p, %3, 0;\n"
                 "  @p ld.global.v2.u32 {%0, %1}, [%4];\n"
                 "  @!p mov.u32 %2, 0;\n"
                 "}"
                 : "+r"(x), "+r"(y), "+r"(z) /* kept */
                 : "r"(isSet), "l"(isSet != 0 ? memory : nullptr)
                 : "memory");
    EXPECT(isSet != 0 ? x == 8 && y == 9 && z == 3 : x == 1 && y == 2 && z == 0);
  }
}

__device__ void worksInMacros(bool isFalse) {
  unsigned x = 0, y = 0;
  unsigned short low = 0, high = 0;
  float product;
  if (isFalse)
    SPREAD(low, high, 0x11112222U);
  else
    ADD(x, 1U | 4U, 2U & 3U);
  EXPECT(x == 7 && low == 0);
  SPREAD(low, high, x++ + 0x50000);
  EXPECT(low == 7 && high == 5 && x == 8);
  SCALED(1.0F + 2.0F, 5.0F - 1.0F)
  EXPECT(product == 12);
  TWICE(asm("{ .reg .u32 a, b; mov.u32 a, 2; mov.u32 b, 3; mad.lo.u32 %0, %0, a, b; }" : "+r"(y)));
  EXPECT(y == 9);
  if (isFalse)
    asm("mov.b32 {%0, %1}, %2;" : "=h"(low), "=h"(high) : "r"(0));
  else
    low = 1;
  EXPECT(low == 1 && high == 5);
}

__device__ void takesEachBranchsOwnOperands(unsigned a, unsigned b) {
  unsigned x = 0;
  asm(
#ifdef NOT_DEFINED
      "add.u32 %0, %1, %2;"
      : "=r"(x)
      : "r"(a),
#else
      "sub.u32 %0, %1, %2;"
      : "=r"(x)
      : "r"(b),
#endif
        "n"(1));
  EXPECT(x == b - 1 && a != b);
}

__device__ void takesEnumsAndPointers(unsigned *memory) {
  State state;
  unsigned *next;
  asm("mov.b32 %0, %1;" : "=r"(state) : "r"(State::Busy));
  asm("add.u64 %0, %1, 4;" : "=l"(next) : "l"(memory));
  EXPECT(state == State::Busy && next == memory + 1);
}

__device__ void packsAndUnpacks() {
  unsigned word, low, high;
  unsigned short half;
  double real;
  asm("{ .reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %1; mov.b32 %0, {d, c, b, a}; }"
      : "=r"(word)
      : "r"(0x01020384));
  EXPECT(word == 0x84030201);
  asm("mov.b32 {_, %0}, %1;" : "=h"(half) : "r"(word));
  EXPECT(half == 0x8403);
  asm("mov.b32 %0, {%1, %2};" : "=r"(word) : "h"(short(-2)), "h"(short(1)));
  EXPECT(word == 0x1FFFE);
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(-2.0));
  asm("mov.b64 %0, {%1, %2};" : "=d"(real) : "r"(low), "r"(high ^ 0x80000000));
  EXPECT(high == 0xC0000000 && real == 2);
  asm("mov.b32 %0, 0f3FC00000;" : "=r"(word));
  asm("add.f64 %0, %1, 0.25;" : "=d"(real) : "d"(real));
  EXPECT(word == 0x3FC00000 && real == 2.25);
}

template <unsigned Table>
__device__ void takesConstants(unsigned *memory) {
  unsigned x;
  asm("lop3.b32 %0, %1, %2, %3, %4;"
      : "=r"(x)
      : "r"(0xF0U), "n"(0xC0 | 0x0C), "n"(0xAA), "n"(Table | 2));
  EXPECT((x & 0xFF) == (Table | 2));
  asm("lop3.b32 %0, %1, 0xCC, 0xAA, (0xF0 ^ 0xCC) | 0x01;" : "=r"(x) : "r"(0xF0U));
  EXPECT((x & 0xFF) == 0x3D);
  asm volatile("st.u32 [%0 + %1], 5; st.u32 [%0+-4], 6;"
               :
               : "l"(memory + 1), "n"(sizeof(int))
               : "memory");
  EXPECT(memory[2] == 5 && memory[0] == 6);
}

__device__ void carries() {
  unsigned low, middle, high;
  asm("add.cc.u32 %0, %3, 1; addc.cc.u32 %1, %3, 0; addc.u32 %2, 7, 0;"
      : "=r"(low), "=r"(middle), "=r"(high)
      : "r"(~0U));
  EXPECT(low == 0 && middle == 0 && high == 8);
  asm("sub.cc.u32 %0, %0, 1; subc.cc.u32 %1, %1, 0; subc.u32 %2, %2, 0;"
      : "+r"(low), "+r"(middle), "+r"(high));
  EXPECT(low == ~0U && middle == ~0U && high == 7);
}

__device__ void reachesMemoryOfAnyType(unsigned *memory) {
  float *reals = reinterpret_cast<float *>(memory);
  unsigned x;
  int widened;
  reals[0] = 1;
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(reals) : "memory");
  asm volatile("ld.global.s8 %0, [%1+2];" : "=r"(widened) : "l"(reinterpret_cast<uint64_t>(reals)));
  EXPECT(x == 0x3F800000 && widened == -128);
  asm volatile("{ .reg .u64 a; cvta.to.global.u64 a, %0; st.global.u8 [a+3], %1; }"
               :
               : "l"(reals), "r"(0x140)
               : "memory");
  EXPECT(reals[0] == 4);
}

__device__ void reachesSharedMemory() {
  __shared__ __align__(16) unsigned tile[4];
  unsigned address, x, y;
  unsigned *generic;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(address) : "l"(tile));
  asm volatile("st.shared.v2.u32 [%0+8], {%1, %2};" : : "r"(address), "r"(3), "r"(4) : "memory");
  asm volatile("atom.shared.add.u32 %0, [%1+8], 10;" : "=r"(x) : "r"(address) : "memory");
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(y) : "r"(address + 12) : "memory");
  asm("cvta.shared.u64 %0, %1;" : "=l"(generic) : "l"(uint64_t(address)));
  EXPECT(x == 3 && y == 4 && tile[2] == 13 && generic == tile);
}

/// This kernel needs a block of 96 threads.
__global__ void checkBarriers() {
  __shared__ unsigned ranks[96];
  const unsigned rank = threadIdx.x + 16 * threadIdx.y + 48 * threadIdx.z;
  unsigned count, all, any, mask = 0, thread, threads;
  ranks[rank] = rank;
  asm volatile("membar.gl; fence.acq_rel.sys; bar.sync 0;" ::: "memory");
  const unsigned opposite = ranks[95 - rank];
  asm volatile("{ .reg .pred p, q; setp.lt.u32 p, %3, 40; bar.red.popc.u32 %0, 0, p; "
               "bar.red.and.pred q, 0, !p; selp.u32 %1, 1, 0, q; "
               "bar.red.or.pred q, 0, p; selp.u32 %2, 1, 0, q; }"
               : "=r"(count), "=r"(all), "=r"(any)
               : "r"(rank));
  ranks[rank] = 2 * rank;
  asm volatile("bar.warp.sync -1;" ::: "memory");
  const unsigned neighbour = ranks[rank ^ 1];
  if (rank % 32 == 3)
    asm volatile("activemask.b32 %0;" : "=r"(mask));
  asm("mov.u32 %0, %%tid.y; mov.u32 %1, %%ntid.z;" : "=r"(thread), "=r"(threads));
  if (opposite != 95 - rank || neighbour != 2 * (rank ^ 1) || count != 40 || all != 0 || any != 1 ||
      mask != (rank % 32 == 3 ? 8 : 0) || thread != threadIdx.y || threads != 2)
    failedLine = __LINE__;
}

#define POINTER_CONSTRAINT "l"
#define LOAD(hint, to, from)                                                                       \
  asm volatile("ld." #hint ".u32 %0, [%1];" : "=r"(to) : POINTER_CONSTRAINT(from))

__device__ void takesTextFromThePreprocessor(unsigned *cell) {
  unsigned x;
  *cell = 5;
  __threadfence();
  LOAD(volatile, x, cell);
  asm("{ .reg .u32 t; add.u32 t, %0, 1;"
#if defined(NOT_DEFINED) /* never */
      "mul.lo.u32 t, t, 100;"
#elif __CUDA_ARCH__ >= 700
      "mul.lo.u32 t, t, 10;"
#endif
      "mov.u32 %0, t; }"
      : "+r"(x));
  asm("add.u32 %0, %0, 1;"
#ifdef NOT_DEFINED
      "add.u32 %0, %0, 1;"
#endif
      : "+r"(x));
  EXPECT(x == 61);
}

__device__ __noinline__ void leaveIf(bool holds) {
  if (holds)
    asm volatile("exit;");
}

__global__ void checkExit() {
  __shared__ unsigned warps[2];
  unsigned warp;
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
  warps[threadIdx.x / 32] = warp;
  __syncthreads();
  leaveIf(threadIdx.x != 7);
  if (threadIdx.x != 7 || warps[0] == warps[1])
    failedLine = __LINE__;
}

__device__ __align__(16) unsigned buffer[4];

__global__ void checkAll(bool isFalse) {
  evaluatesOperandsOnce();
  readsInputsBeforeWriting();
  keepsUsersNamesApart();
  takesEachBranchsOwnOperands(3, 9);
  obeysPredicates(buffer);
  worksInMacros(isFalse);
  takesEnumsAndPointers(buffer);
  packsAndUnpacks();
  takesConstants<0xE8>(buffer);
  carries();
  reachesMemoryOfAnyType(buffer);
  reachesSharedMemory();
  takesTextFromThePreprocessor(buffer);
}

int main() {
  int line = -1;
  if (cudaGetDevice(&line) != cudaSuccess || cudaFree(nullptr) != cudaSuccess)
    return 77;
  line = -1;
  checkAll<<<1, 1>>>(false);
  checkBarriers<<<1, dim3(16, 3, 2)>>>();
  checkExit<<<1, 64>>>();
  cudaMemcpyFromSymbol(&line, failedLine, sizeof line);
  std::printf(line == 0 ? "statements passed\n" : "FAILED at line %d\n", line);
  return line == 0 ? 0 : 1;
}
