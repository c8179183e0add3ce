// Tensor maps and their tiled copies, as asm or ported. The expected bytes follow from the text of
// the ISA and of the driver's reference, and are worked out here with plain loops.

#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

constexpr unsigned boxRoom = 8192;
constexpr unsigned tensorRoom = 1 << 16;

struct Corner {
  int x[5];
};

enum class Step { load, store, add, min, max, inc, dec, bitAnd, bitOr, bitXor };

#define AT_1 "{%3}"
#define AT_2 "{%3, %4}"
#define AT_3 "{%3, %4, %5}"
#define AT_4 "{%3, %4, %5, %6}"
#define AT_5 "{%3, %4, %5, %6, %7}"

__device__ void load(int rank, unsigned box, const CUtensorMap *map, unsigned barrier, Corner at) {
#define LOAD(n)                                                                                    \
  if (rank == n)                                                                                   \
  asm volatile("cp.async.bulk.tensor." #n "d.shared::cluster.global.mbarrier::complete_tx::bytes " \
               "[%0], [%1, " AT_##n "], [%2];" ::"r"(box),                                         \
               "l"(map), "r"(barrier), "r"(at.x[0]), "r"(at.x[1]), "r"(at.x[2]), "r"(at.x[3]),     \
               "r"(at.x[4])                                                                        \
               : "memory")
  LOAD(1);
  LOAD(2);
  LOAD(3);
  LOAD(4);
  LOAD(5);
}

__device__ void store(int rank, Step step, unsigned box, const CUtensorMap *map, Corner at) {
#define STORE(n)                                                                                   \
  if (step == Step::store && rank == n)                                                            \
  asm volatile("cp.async.bulk.tensor." #n "d.global.shared::cta.tile.bulk_group "                  \
               "[%1, " AT_##n "], [%0];" ::"r"(box),                                               \
               "l"(map), "r"(0), "r"(at.x[0]), "r"(at.x[1]), "r"(at.x[2]), "r"(at.x[3]),           \
               "r"(at.x[4])                                                                        \
               : "memory")
#define REDUCE(n, wanted, operation)                                                               \
  if (step == Step::wanted && rank == n)                                                           \
  asm volatile("cp.reduce.async.bulk.tensor." #n "d.global.shared::cta." operation ".bulk_group "  \
               "[%1, " AT_##n "], [%0];" ::"r"(box),                                               \
               "l"(map), "r"(0), "r"(at.x[0]), "r"(at.x[1]), "r"(at.x[2]), "r"(at.x[3]),           \
               "r"(at.x[4])                                                                        \
               : "memory")
  STORE(1);
  STORE(2);
  STORE(3);
  STORE(4);
  STORE(5);
  REDUCE(1, add, "add");
  REDUCE(2, add, "add");
  REDUCE(3, add, "add");
  REDUCE(4, add, "add");
  REDUCE(5, add, "add");
  REDUCE(2, min, "min");
  REDUCE(2, max, "max");
  REDUCE(2, inc, "inc");
  REDUCE(2, dec, "dec");
  REDUCE(2, bitAnd, "and");
  REDUCE(2, bitOr, "or");
  REDUCE(2, bitXor, "xor");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

/// `bytes` are those of the box in shared memory, before and after.
__global__ void copy(const __grid_constant__ CUtensorMap map, int rank, Step step, Corner at,
                     unsigned char *bytes, unsigned size) {
  __shared__ __align__(1024) unsigned char memory[boxRoom];
  __shared__ unsigned long long object;
  const auto box = unsigned(__cvta_generic_to_shared(memory));
  const auto barrier = unsigned(__cvta_generic_to_shared(&object));
  for (unsigned i = threadIdx.x; i < boxRoom; i += blockDim.x)
    memory[i] = bytes[i];
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 1; prefetch.tensormap [%1];" ::"r"(barrier),
                 "l"(&map));
  asm volatile("fence.proxy.async.shared::cta;");
  __syncthreads();
  if (step != Step::load) {
    if (threadIdx.x == 0)
      store(rank, step, box, &map, at);
    return;
  }
  // The phase must wait for the bytes, though its one arrival is there.
  if (threadIdx.x == 40) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(size));
    load(rank, box, &map, barrier, at);
  }
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0;"
               "@!p bra again; }" ::"r"(barrier)
               : "memory");
  for (unsigned i = threadIdx.x; i < boxRoom; i += blockDim.x)
    bytes[i] = memory[i];
}

struct Case {
  CUtensorMapDataType type;
  unsigned width;
  std::vector<cuuint64_t> sizes;
  std::vector<cuuint32_t> box;
  Corner at;
  /// 0 for none, or else the bytes that it spans.
  unsigned swizzle = 0;
  std::vector<cuuint32_t> steps = {1, 1, 1, 1, 1};
  bool fillsWithNan = false;
};

decltype(&cuTensorMapEncodeTiled) encode;
unsigned char *tensor;
unsigned char *bytes;
std::minstd_rand draw(1);

/// Rows are padded, so that no stride equals a size.
std::vector<cuuint64_t> stridesOf(const Case &c) {
  std::vector<cuuint64_t> strides{c.width, (c.sizes[0] * c.width + 31) / 16 * 16};
  for (std::size_t i = 1; i < c.sizes.size(); ++i)
    strides.push_back(strides[i] * (c.sizes[i] + 1));
  return strides;
}

CUresult makeMap(CUtensorMap &map, const Case &c, void *address) {
  const auto swizzle = c.swizzle == 32    ? CU_TENSOR_MAP_SWIZZLE_32B
                       : c.swizzle == 64  ? CU_TENSOR_MAP_SWIZZLE_64B
                       : c.swizzle == 128 ? CU_TENSOR_MAP_SWIZZLE_128B
                                          : CU_TENSOR_MAP_SWIZZLE_NONE;
  return encode(&map, c.type, c.sizes.size(), address, c.sizes.data(), stridesOf(c).data() + 1,
                c.box.data(), c.steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                CU_TENSOR_MAP_L2_PROMOTION_NONE,
                c.fillsWithNan ? CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
                               : CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

/// Each element of the box: its offset in shared memory, and that in the tensor or -1.
std::vector<std::pair<unsigned, long>> placesOf(const Case &c) {
  std::vector<long> offsets{0};
  for (std::size_t i = c.sizes.size(); i-- > 0;) {
    std::vector<long> longer;
    for (const long outer : offsets)
      for (long index = c.at.x[i]; index < c.at.x[i] + long(c.box[i]); index += c.steps[i])
        longer.push_back(outer < 0 || index < 0 || index >= long(c.sizes[i])
                             ? -1
                             : outer + index * long(stridesOf(c)[i]));
    offsets = longer;
  }
  std::vector<std::pair<unsigned, long>> places;
  for (const long offset : offsets) {
    const unsigned plain = places.size() * c.width;
    const unsigned chunks = std::max(c.swizzle, 16U) / 16;
    const unsigned chunk = plain / 16 % chunks;
    places.push_back({plain - 16 * chunk + 16 * (chunk ^ (plain / 128 % chunks)), offset});
  }
  return places;
}

template <typename T>
T joined(Step step, T a, T b) {
  if (step == Step::add)
    return a + b;
  return (step == Step::min ? b < a : b > a) ? b : a;
}

template <>
unsigned joined(Step step, unsigned a, unsigned b) {
  const unsigned results[]{
      a + b, std::min(a, b), std::max(a, b), a >= b ? 0 : a + 1, a == 0 || a > b ? b : a - 1,
      a & b, a | b,          a ^ b};
  return results[int(step) - int(Step::add)];
}

/// `T` holds an element, and `Math` computes with one.
template <typename T, typename Math = T>
void check(int line, Step step, const Case &c) {
  const auto fill = [](unsigned char *memory, unsigned size) {
    for (T *place = reinterpret_cast<T *>(memory); size > 0; size -= sizeof(T))
      *place++ = T(Math(int(draw() % 200) - 100));
  };
  fill(tensor, tensorRoom);
  fill(bytes, boxRoom);
  std::vector<unsigned char> wantedTensor(tensor, tensor + tensorRoom);
  std::vector<unsigned char> wantedBox(bytes, bytes + boxRoom);
  const auto places = placesOf(c);
  CUtensorMap map;
  bool isRight = makeMap(map, c, tensor) == CUDA_SUCCESS;
  copy<<<1, 64>>>(map, int(c.sizes.size()), step, c.at, bytes, places.size() * c.width);
  isRight &= cudaDeviceSynchronize() == cudaSuccess;
  for (const auto &[inBox, inTensor] : places) {
    T &shared = reinterpret_cast<T &>(wantedBox[inBox]);
    T &global = reinterpret_cast<T &>(wantedTensor[std::max(inTensor, 0L)]);
    if (step == Step::load && inTensor < 0 && c.fillsWithNan) {
      shared = reinterpret_cast<T &>(bytes[inBox]);
      isRight &= Math(shared) != Math(shared);
    } else if (step == Step::load) {
      shared = inTensor < 0 ? T(Math(0)) : global;
    } else if (inTensor >= 0) {
      global = step == Step::store ? shared : T(joined(step, Math(global), Math(shared)));
    }
  }
  if (isRight && std::memcmp(wantedBox.data(), bytes, boxRoom) == 0 &&
      std::memcmp(wantedTensor.data(), tensor, tensorRoom) == 0)
    return;
  std::printf("line %d, step %d: FAILED\n", line, int(step));
  std::exit(1);
}

void checkShapes(Step step) {
  constexpr auto u32 = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  // A store may not start before the tensor.
  const int before = step == Step::load ? -1 : 0;
  check<unsigned>(__LINE__, step, {u32, 4, {50}, {32}, {24}});
  check<unsigned>(__LINE__, step, {u32, 4, {12, 9}, {16, 12}, {4 * before, 2 * before}});
  check<unsigned>(__LINE__, step, {u32, 4, {12, 5, 4}, {8, 4, 3}, {8, 2, before}});
  check<unsigned>(__LINE__, step, {u32, 4, {8, 3, 4, 3}, {4, 2, 3, 2}, {4, 2, 1, 2}});
  check<unsigned>(__LINE__, step, {u32, 4, {8, 3, 2, 3, 4}, {8, 2, 2, 2, 3}, {0, before, 1, 0, 2}});
  for (const unsigned span : {32, 64, 128})
    check<unsigned>(__LINE__, step, {u32, 4, {40, 20}, {span / 4, 24}, {16, 1}, span});
}

void checkTypes(Step step) {
  check<__half, float>(__LINE__, step,
                       {CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, {40, 9}, {32, 8}, {16, 4}, 64});
  if (step == Step::add)
    check<float>(__LINE__, step, {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, {12, 9}, {8, 8}, {8, 4}});
  check<int>(__LINE__, step, {CU_TENSOR_MAP_DATA_TYPE_INT32, 4, {12, 9}, {8, 8}, {8, 4}});
  check<unsigned long long>(__LINE__, step,
                            {CU_TENSOR_MAP_DATA_TYPE_UINT64, 8, {12, 9}, {8, 8}, {8, 4}});
}

int main() {
  if (cudaMallocManaged(&tensor, tensorRoom) != cudaSuccess)
    return 77;
  cudaMallocManaged(&bytes, boxRoom);
  cudaDriverEntryPointQueryResult found = cudaDriverEntryPointSymbolNotFound;
  if (cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void **>(&encode),
                                       12000, cudaEnableDefault, &found) != cudaSuccess ||
      found != cudaDriverEntryPointSuccess)
    return 1;

  for (const Step step : {Step::load, Step::store, Step::add})
    checkShapes(step);
  for (const Step step : {Step::load, Step::store, Step::add, Step::min, Step::max})
    checkTypes(step);
  constexpr auto u32 = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  for (const Step step : {Step::inc, Step::dec, Step::bitAnd, Step::bitOr, Step::bitXor})
    check<unsigned>(__LINE__, step, {u32, 4, {12, 9}, {8, 8}, {8, 4}});
  check<unsigned char>(__LINE__, Step::load,
                       {CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, {144, 9}, {128, 12}, {32, 0}, 128});
  check<unsigned>(__LINE__, Step::load, {u32, 4, {8, 20, 9}, {8, 8, 7}, {0, 14, 1}, 0, {1, 2, 3}});
  check<float>(__LINE__, Step::load,
               {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, {12, 9}, {8, 8}, {8, 4}, 0, {1, 1}, true});
  check<__half, float>(
      __LINE__, Step::load,
      {CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, {16, 9}, {16, 8}, {8, 4}, 0, {1, 1}, true});

  // An address that is not aligned, a row of less than 16 bytes, one longer than its swizzle, and
  // NaN for an integer.
  CUtensorMap map;
  if (makeMap(map, {u32, 4, {8}, {4}}, tensor + 4) == CUDA_SUCCESS ||
      makeMap(map, {u32, 4, {8}, {2}}, tensor) == CUDA_SUCCESS ||
      makeMap(map, {u32, 4, {32, 8}, {16, 8}, {}, 32}, tensor) == CUDA_SUCCESS ||
      makeMap(map, {u32, 4, {8}, {4}, {}, 0, {1}, true}, tensor) == CUDA_SUCCESS)
    return std::puts("a wrong map was encoded"), 1;
  std::puts("passed");
}
