// State that spans asm statements, branches, and text from macros. Plain C++ gives what is
// expected.

#include "self_check.h"

using Wide = unsigned __int128;

__device__ unsigned seed() {
  return 64 * (blockIdx.x * 1024 + threadIdx.y * blockDim.x + threadIdx.x);
}

__device__ __forceinline__ unsigned addFirst(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __forceinline__ unsigned addNext(unsigned a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __forceinline__ unsigned addLast(unsigned a, unsigned b) {
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

struct Limbs {
  __device__ explicit Limbs(unsigned from) : at{noise(from), noise(from + 1), noise(from + 2), 0} {}
  __device__ Wide value() const {
    return Wide(at[3]) << 96 | Wide(at[2]) << 64 | Wide(at[1]) << 32 | at[0];
  }

  unsigned at[4];
};

__global__ void carries() {
  const Limbs a(seed());
  const Limbs b(seed() + 8);
  Limbs r = a;
  r.at[0] = addFirst(a.at[0], b.at[0]);
#pragma unroll
  for (int i = 1; i < 3; ++i) {
    // Other threads set their flags meanwhile.
    __syncthreads();
    r.at[i] = addNext(a.at[i], b.at[i]);
  }
  r.at[3] = addLast(0, 0);
  EXPECT(r.value() == a.value() + b.value());

  r = a;
  asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(r.at[0]) : "r"(b.at[0]));
  for (int i = 1; i < 4; ++i)
    asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(r.at[i]) : "r"(b.at[i]));
  EXPECT(r.value() == a.value() - b.value());

  r = a;
  asm volatile("mad.lo.cc.u32 %0, %1, %2, %0;" : "+r"(r.at[0]) : "r"(b.at[0]), "r"(b.at[1]));
  asm volatile("madc.hi.cc.u32 %0, %1, %2, %0;" : "+r"(r.at[1]) : "r"(b.at[0]), "r"(b.at[1]));
  asm volatile("addc.cc.u32 %0, %0, 0; addc.u32 %1, 0, 0;" : "+r"(r.at[2]), "=r"(r.at[3]));
  EXPECT(r.value() == a.value() + Wide(b.at[0]) * b.at[1]);

  // A read leaves the flag as it is, also in a statement that looks complete.
  const unsigned carry = a.at[0] + b.at[0] < a.at[0] ? 1 : 0;
  unsigned sum = a.at[0];
  unsigned inner = 0;
  addFirst(~0U, 1 - carry);
  asm volatile("add.cc.u32 %0, %0, %2; addc.u32 %1, 0, 0;" : "+r"(sum), "=r"(inner) : "r"(b.at[0]));
  const unsigned outer = addLast(0, 0);
  EXPECT(inner == carry && outer == carry);

  // An operand is evaluated before its statement reads the flag.
  addFirst(~0U, 1 - carry);
  asm volatile("addc.u32 %0, %1, 0;" : "=r"(sum) : "r"(addFirst(a.at[0], b.at[0])));
  EXPECT(sum == a.at[0] + b.at[0] + carry);

  // A write that its predicate skips leaves the flag too.
  addFirst(~0U, 1);
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.cc.u32 %0, %0, 0; }"
               : "+r"(sum)
               : "r"(carry));
  EXPECT(addLast(0, 0) == 1 - carry);
}

#define LARGER(result, other)                                                                      \
  do {                                                                                             \
    asm volatile("{ .reg .pred %less;");                                                           \
    asm volatile("setp.lt.u32 %less, %0, %1;" ::"r"(result), "r"(other));                          \
    asm volatile("@%less mov.b32 %0, %1; }" : "+r"(result) : "r"(other));                          \
  } while (0)

__global__ void registers() {
  const Limbs a(seed());
  Limbs r(seed() + 8);
  const bool isOdd = threadIdx.x % 2 != 0;
  const Wide chosen = isOdd ? a.value() : r.value();
  unsigned total = 0;
  unsigned inner = 0;
  asm volatile("{ .reg .pred %odd; .reg .u32 t<2>;");
  asm volatile("setp.ne.u32 %odd, %0, 0; mov.u32 t1, 5;" ::"r"(threadIdx.x % 2));
  for (int i = 0; i < 4; ++i) {
    __syncthreads();
    asm volatile("@%odd mov.b32 %0, %1; add.u32 t1, t1, %1;" : "+r"(r.at[i]) : "r"(a.at[i]));
  }
  asm volatile("{");
  asm volatile(".reg .u32 t1; mov.u32 t1, 9;");
  asm volatile("mov.u32 %0, t1; } mov.u32 %1, t1;" : "=r"(inner), "=r"(total));
  asm volatile("}");
  EXPECT(r.value() == chosen);
  EXPECT(inner == 9 && total == 5 + a.at[0] + a.at[1] + a.at[2]);

  unsigned largest = a.at[0];
  LARGER(largest, a.at[1]);
  LARGER(largest, a.at[2]);
  EXPECT(largest == max(a.at[0], max(a.at[1], a.at[2])));

  const auto halved = [](float x) {
    asm volatile("{ .reg .f32 half; mov.f32 half, 0.5;");
    asm volatile("mul.f32 %0, %0, half; }" : "+f"(x));
    return x;
  };
  EXPECT(halved(float(threadIdx.x)) == float(threadIdx.x) / 2);
}

// Euclid's algorithm, with a branch each way.
#define COMMON_DIVISOR(a, b)                                                                       \
  asm("{ .reg .pred isDone; .reg .u32 rest;\n"                                                     \
      "AGAIN: setp.eq.u32 isDone, %1, 0;\n"                                                        \
      "  @isDone bra DONE;\n"                                                                      \
      "  rem.u32 rest, %0, %1; mov.u32 %0, %1; mov.u32 %1, rest;\n"                                \
      "  bra.uni AGAIN;\n"                                                                         \
      "DONE: }"                                                                                    \
      : "+r"(a), "+r"(b))

__global__ void branches() {
  const unsigned factor = threadIdx.y + 1;
  unsigned a = 35 * factor;
  unsigned b = 21 * factor;
  unsigned c = 4 * factor;
  COMMON_DIVISOR(a, b);
  EXPECT(a == 7 * factor && b == 0);
  COMMON_DIVISOR(a, c);
  EXPECT(a == factor);

  int sign = 9;
  const int x = int(threadIdx.x) - 7;
  asm("{ .reg .pred p; setp.gt.s32 p, %1, 0; @p bra ABOVE%=;\n"
      "  setp.lt.s32 p, %1, 0; @!p bra END%=; mov.s32 %0, -1; bra END%=;\n"
      "ABOVE%=: mov.s32 %0, 1;\n"
      "END%=: }"
      : "+r"(sign)
      : "r"(x));
  EXPECT(sign == (x > 0 ? 1 : x < 0 ? -1 : 9));
}

#ifdef ROUNDS_DOWN
#define ROUNDING ".rmi"
#define SIGN
#else
#define ROUNDING ".rpi"
#define SIGN "neg.s32 %0, %0;"
#endif
#define TEXT_OF(x) #x
#define EXPANDED_TEXT_OF(x) TEXT_OF(x)
#define OFFSET 100

#define DEFINE_OPERATION(name, opcode, type)                                                       \
  __device__ int name(int a, int b) {                                                              \
    asm(#opcode "." type " %0, %0, %1;" : "+r"(a) : "r"(b));                                       \
    return a;                                                                                      \
  }
#define DEFINE_SIGNED(name, opcode) DEFINE_OPERATION(name, opcode, "s32")
DEFINE_OPERATION(unsignedMin, min, "u32")
DEFINE_SIGNED(signedMin, min)
DEFINE_SIGNED(quotient, div)

template <int Index, int Shift>
__device__ unsigned shiftedElement(const unsigned *words) {
  unsigned word = 0;
  asm volatile("ld.u32 %0, [%1 + %2 * 4]; shl.b32 %0, %0, (%3 << 1) - %2; add.s32 %0, %0, %4;"
               : "=r"(word)
               : "l"(words), "n"(Index), "n"(Shift), "n"(-Shift)
               : "memory");
  return word;
}

__device__ const unsigned table[]{3, 5, 7, 9};

__global__ void texts() {
  int whole = 0;
  asm("cvt" ROUNDING ".s32.f32 %0, %1;" SIGN "add.s32 %0, %0, " EXPANDED_TEXT_OF(OFFSET) ";"
      : "=r"(whole)
      : "f"(2.5F));
#ifdef ROUNDS_DOWN
  EXPECT(whole == 102);
#else
  EXPECT(whole == 97);
#endif
  EXPECT(unsignedMin(-6, 2) == 2 && signedMin(-6, 2) == -6 && quotient(-6, 2) == -3);
  EXPECT(shiftedElement<1, 2>(table) == (5 << 3) - 2 &&
         shiftedElement<3, 4>(table) == (9 << 5) - 4);
}

int main() {
  run("carries", carries, dim3(64, 16));
  run("registers", registers, dim3(16, 4));
  run("branches", branches, dim3(16, 4));
  run("texts", texts, 1);
  std::puts("passed");
}
