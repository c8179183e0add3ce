// What device code and libmusart agree on. The device headers call the functions that are marked
// `__device__`, and mcc generates the calls of the others.
#pragma once

#include <musaport_cpu/attributes.h>
#include <vector_types.h>

namespace musaport::cpu {

/// Shuffles and votes span this many threads on every target, whatever warpSize says.
constexpr unsigned lanesPerGroup = 32;
constexpr unsigned maxBlockThreads = 1024;
/// Where dynamic shared memory starts in a block's arena. A sanitizer watches the bytes before it.
constexpr unsigned dynamicSharedOffset = 1024;
/// How many addresses a card's shared memory can have.
constexpr unsigned sharedAddressesOfCard = 1 << 18;

struct alignas(16) ThreadPosition {
  uint3 index;
  /// A kernel's entry runs the threads of a row one after another, up to this x. It is 0 for a
  /// thread that has had to wait, because another fiber has taken over the rest of its row.
  unsigned rowEnd;
};

/// The device thread that a host thread is running, in the thread-local `musaportRunning`.
struct Running {
  ThreadPosition thread;
  uint3 blockIndex;
  uint3 blockSize;
  uint3 gridSize;
  char *sharedArena;
  /// What the thread's last wait gave.
  unsigned long result;
};

/// The switch to another fiber that a waiting thread must make, or none if `context` is null. The
/// kernel jumps there itself. If the runtime did, it would return into another thread's call, and
/// the processor would mispredict that return every time, which doubles the cost of a barrier.
struct Handover {
  void *context;
  /// Where the fiber that is woken stores the context of the one that left.
  void **store;
};

/// What a thread waits for, and the result that it then gets.
enum class Wait : unsigned char {
  /// For its block. The result counts the threads whose `value` is not 0.
  barrier,
  /// For the `mask` threads from the rank `detail >> 32` on. The result is the value of the one
  /// that the lower half of `detail` names, counted from the first.
  tile,
  /// For the lanes of `mask`, as are the next two. The result is the value of the lane `detail`, or
  /// 0 if that lane does not take part: sums that pass on NVIDIA's cards count on that.
  shuffle,
  /// The result has a bit for each lane whose value is not 0.
  ballot,
  /// Fills the array at `detail` with each lane's value. The result is the lanes that took part.
  gather,
  /// For the lanes that are on their way to the same place, which are the result.
  activeMask,
  /// The same without a result. It keeps a warp in step where code counts on that.
  step
};

constexpr bool isExchange(Wait wait) {
  return wait == Wait::shuffle || wait == Wait::ballot || wait == Wait::gather;
}

/// Whose code stands at a site.
enum class Author : unsigned char {
  user,
  /// A header that a port carries. It makes the user's accesses, but its waits are its own.
  support,
  /// A library of the toolkit or of the system. Some read what they will not use, on purpose.
  library
};

/// A line of source at which a fault can be reported.
struct Site {
  /// Such as "a.mu:12 (a.cu:11 in the original)".
  const char *place;
  /// A bit for each kind of fault that has been reported here.
  unsigned reported;
  Author author;
};

/// A kernel's entry on fibers. Its argument points to each of the kernel's arguments.
using RunRow = void (*)(void **);

enum class Operation : unsigned char { add, multiply, divide, fusedMultiplyAdd, squareRoot };
enum class TextureShape : unsigned char { linear, line, plane, volume, lines, planes, cube };

} // namespace musaport::cpu

extern "C" {

/// `parameters` has the size and the alignment of each, and then 0. `maxThreads` is from
/// __launch_bounds__, or 0.
void musaportAddKernel(const void *hostStub, const char *name, musaport::cpu::RunRow runRow,
                       const unsigned *parameters, unsigned staticSharedBytes, unsigned maxThreads,
                       unsigned arch);
void musaportAddVariable(const void *hostShadow, void *storage, unsigned long size);
/// Gives a static shared variable its place in every block's arena, unless `*offset` has one.
/// Its offset ends in `lowBits`, unless they are 0; see musaportWholeSharedAddress.
void musaportAddShared(unsigned *offset, unsigned size, unsigned alignment, unsigned lowBits);
/// Notes that a kernel uses the variable with this offset, which must have its place already.
void musaportAddSharedUse(const void *hostStub, const unsigned *offset, unsigned size);

/// These follow each such access on fibers, so that a loop that waits lets the others run.
void musaportAfterVolatile(const void *address, unsigned long value);
void musaportAfterAtomic(const void *address, unsigned long value);
void musaportAfterFence(void);
/// A wait on fibers is the first of these, and then the second with its result.
musaport::cpu::Handover musaportWait(musaport::cpu::Wait wait, unsigned mask, unsigned long value,
                                     unsigned long detail, musaport::cpu::Site *site);
musaport::cpu::Handover musaportJump(void *context, void **store);
/// Stands for Wait::activeMask on fibers.
unsigned musaportActiveMask(void);

__device__ void musaportYield(void);
/// Stands for the time that an asynchronous copy takes: every other thread gets a turn.
__device__ void musaportAwaitMemory(void);
/// One thread of each block calls this.
__device__ void musaportSyncBlocks(void);
__device__ int musaportIsCooperative(void);

/// A thread's copies are made when it finishes them, and never if its block ends first.
__device__ void musaportStartCopy(unsigned rank, void *to, const void *from, unsigned size);
__device__ void musaportFinishCopies(unsigned rank);

[[noreturn]] __device__ void musaportExitThread(void);
[[noreturn]] __device__ void musaportTrap(void);
[[noreturn]] __device__ void musaportAssertFail(const char *condition, const char *file,
                                                unsigned line, const char *function);
__device__ void *musaportDeviceMalloc(unsigned long size);
__device__ void musaportDeviceFree(void *pointer);
__device__ long long musaportClock(void);
__device__ char *musaportSharedArena(void);
__device__ int musaportIsShared(const void *pointer);
/// A card's shared addresses have 18 bits, and a matrix descriptor keeps no more. The model's have
/// more, so this finds the one in the running kernel's memory that ends in these bits.
__device__ unsigned musaportWholeSharedAddress(unsigned lowBits);

/// `mode` is a musaRoundMode.
__device__ float musaportRoundedFloat(musaport::cpu::Operation operation, int mode, float a,
                                      float b, float c);
__device__ double musaportRoundedDouble(musaport::cpu::Operation operation, int mode, double a,
                                        double b, double c);

/// Writes four channels, each as a float's bits or as an integer, as the texture's format says.
__device__ void musaportSampleTexture(unsigned long long texture, musaport::cpu::TextureShape shape,
                                      float x, float y, float z, long index, unsigned *channels);
/// The address of `size` bytes of a surface, or null where they lie outside and read as zero.
__device__ void *musaportSurfaceAddress(unsigned long long surface, int xBytes, int y, int z,
                                        unsigned size, int boundaryMode);
}

// Functions that the C library lacks, or has with a larger error than CUDA allows.
// clang-format off
#define MUSAPORT_CPU_UNARY_MATH(X) \
  X(Acosh) X(Asinh) X(Atanh) X(BesselI0) X(Cbrt) X(Cosh) X(Cospi) X(Erf) X(Erfc) X(Erfcinv) \
  X(Erfcx) X(Erfinv) X(Exp10) X(Lgamma) X(Log10) X(Rcbrt) X(Rsqrt) X(Sinh) X(Sinpi) X(Tanh) X(Tgamma)
// clang-format on
extern "C" {
#define MUSAPORT_CPU_DECLARE(name)                                                                 \
  __device__ double musaport##name(double x) __attribute__((const));
MUSAPORT_CPU_UNARY_MATH(MUSAPORT_CPU_DECLARE)
#undef MUSAPORT_CPU_DECLARE
__device__ double musaportNorm(int count, const double *values, int isReciprocal);
}
