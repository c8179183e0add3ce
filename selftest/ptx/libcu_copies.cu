// libcu++'s bulk copies and the barrier that they complete on, as written or ported. The expected
// values follow from libcu++'s manual.

#include "self_check.h"

#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include <new>
#include <utility>

#pragma nv_diag_suppress static_var_with_dynamic_init

using Barrier = cuda::barrier<cuda::thread_scope_block>;
namespace bulk = cuda::device::experimental;

constexpr int threads = 128;
constexpr int blocks = 3;

// Each block has two tensors of 8 elements in each of 5 dimensions. The maps of lower rank cover
// their start.
constexpr int side = 8;
constexpr int volume = side * side * side * side * side;
__device__ __align__(128) unsigned sources[blocks][volume];
__device__ __align__(128) unsigned targets[blocks][volume];
__device__ CUtensorMap sourceMaps[blocks][5];
__device__ CUtensorMap targetMaps[blocks][5];

// A box has 4 elements in the first dimension and 2 in each other. Its corner differs in each.
__host__ __device__ int cornerOf(int dimension) {
  return dimension == 0 ? 4 : dimension + 1;
}

__device__ int placeOf(int inBox, int rank) {
  int place = cornerOf(0) + inBox % 4;
  for (int d = 1, stride = side; d < rank; ++d, stride *= side)
    place += (cornerOf(d) + (inBox >> (d + 1)) % 2) * stride;
  return place;
}

__global__ void fill() {
  for (int i = threadIdx.x; i < volume; i += threads) {
    sources[blockIdx.x][i] = blockIdx.x * volume + i;
    targets[blockIdx.x][i] = 0;
  }
  EXPECT(blockDim.x == threads);
}

__device__ void start(Barrier &bar, int count) {
  if (threadIdx.x == 0) {
    init(&bar, count);
    bulk::fence_proxy_async_shared_cta();
  }
  __syncthreads();
}

__device__ void loadBox(int rank, unsigned *box, Barrier &bar) {
  const CUtensorMap *map = &sourceMaps[blockIdx.x][rank - 1];
  if (rank == 1)
    bulk::cp_async_bulk_tensor_1d_global_to_shared(box, map, 4, bar);
  if (rank == 2)
    bulk::cp_async_bulk_tensor_2d_global_to_shared(box, map, 4, 2, bar);
  if (rank == 3)
    bulk::cp_async_bulk_tensor_3d_global_to_shared(box, map, 4, 2, 3, bar);
  if (rank == 4)
    bulk::cp_async_bulk_tensor_4d_global_to_shared(box, map, 4, 2, 3, 4, bar);
  if (rank == 5)
    bulk::cp_async_bulk_tensor_5d_global_to_shared(box, map, 4, 2, 3, 4, 5, bar);
}

__device__ void storeBox(int rank, const unsigned *box) {
  const CUtensorMap *map = &targetMaps[blockIdx.x][rank - 1];
  if (rank == 1)
    bulk::cp_async_bulk_tensor_1d_shared_to_global(map, 4, box);
  if (rank == 2)
    bulk::cp_async_bulk_tensor_2d_shared_to_global(map, 4, 2, box);
  if (rank == 3)
    bulk::cp_async_bulk_tensor_3d_shared_to_global(map, 4, 2, 3, box);
  if (rank == 4)
    bulk::cp_async_bulk_tensor_4d_shared_to_global(map, 4, 2, 3, 4, box);
  if (rank == 5)
    bulk::cp_async_bulk_tensor_5d_shared_to_global(map, 4, 2, 3, 4, 5, box);
  bulk::cp_async_bulk_commit_group();
  bulk::cp_async_bulk_wait_group_read<0>();
}

__global__ void moveBoxes() {
  __shared__ __align__(128) unsigned box[64];
  __shared__ Barrier bar;
  start(bar, threads);
  for (int rank = 1; rank <= 5; ++rank) {
    const int count = 2 << rank;
    Barrier::arrival_token token =
        threadIdx.x == 40 ? cuda::device::barrier_arrive_tx(bar, 1, count * 4) : bar.arrive();
    // All have arrived before the copy starts, so only its bytes keep the others waiting.
    __syncthreads();
    if (threadIdx.x == 100)
      loadBox(rank, box, bar);
    bar.wait(std::move(token));
    if (threadIdx.x < count) {
      EXPECT(box[threadIdx.x] == blockIdx.x * volume + placeOf(threadIdx.x, rank));
      box[threadIdx.x] += rank;
    }
    bulk::fence_proxy_async_shared_cta();
    __syncthreads();
    if (threadIdx.x == 0)
      storeBox(rank, box);
    __syncthreads();
  }
}

// The boxes do not meet, since each rank's has left the coordinate 0 in one more dimension.
__global__ void checkBoxes() {
  for (int rank = 1; rank <= 5; ++rank)
    if (threadIdx.x < 2 << rank) {
      const int place = placeOf(threadIdx.x, rank);
      EXPECT(targets[blockIdx.x][place] == blockIdx.x * volume + place + rank);
    }
}

// One thread arrives twice and copies, and the others wait by parity without arriving.
__global__ void moveRows() {
  __shared__ __align__(16) unsigned rows[2][threads];
  __shared__ Barrier bar;
  start(bar, 2);
  const unsigned *source = sources[blockIdx.x];
  if (threadIdx.x == 100) {
    cuda::device::barrier_expect_tx(bar, sizeof rows);
    (void)bar.arrive(2);
    bulk::cp_async_bulk_global_to_shared(rows[0], source, sizeof rows[0], bar);
    cuda::device::memcpy_async_tx(rows[1], source + 512, cuda::aligned_size_t<16>(sizeof rows[1]),
                                  bar);
  }
  bar.wait_parity(false);
  EXPECT(rows[0][threadIdx.x] == source[threadIdx.x]);
  EXPECT(rows[1][threadIdx.x] == source[512 + threadIdx.x]);
  if (threadIdx.x == 0) {
    bulk::cp_async_bulk_shared_to_global(targets[blockIdx.x], rows[1], sizeof rows[1]);
    bulk::cp_async_bulk_commit_group();
    bulk::cp_async_bulk_wait_group_read<0>();
  }
}

__global__ void checkRows() {
  EXPECT(targets[blockIdx.x][threadIdx.x] == sources[blockIdx.x][512 + threadIdx.x]);
}

// After the first phase, only the first two warps count.
__global__ void shareWithPtx() {
  __shared__ unsigned seen[threads];
  __shared__ Barrier bar;
  if (threadIdx.x == 0)
    new (&bar) Barrier(threads);
  __syncthreads();
  EXPECT(Barrier::max() == 0xFFFFF);
  if (threadIdx.x >= 64)
    return bar.arrive_and_drop();
  bar.arrive_and_wait();
  seen[threadIdx.x] = noise(threadIdx.x);
  const auto object = unsigned(__cvta_generic_to_shared(cuda::device::barrier_native_handle(bar)));
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(object) : "memory");
  bar.wait_parity(true);
  EXPECT(seen[63 - threadIdx.x] == noise(63 - threadIdx.x));
}

__device__ cuda::barrier<cuda::thread_scope_device> wider[blocks];

// What else the port must still offer, once it has its own barrier.
__global__ void copyPlainly() {
  __shared__ unsigned rows[5][threads];
  __shared__ Barrier bar;
  const auto block = cooperative_groups::this_thread_block();
  const unsigned *source = sources[blockIdx.x];
  const unsigned own = threadIdx.x;
  if (own == 0)
    init(&wider[blockIdx.x], threads);
  start(bar, threads);
  cuda::memcpy_async(block, rows[0], source, sizeof rows[0], bar);
  cuda::memcpy_async(&rows[1][own], &source[own], cuda::aligned_size_t<4>(4), bar);
  bar.arrive_and_wait();
  cuda::memcpy_async(block, rows[2], source, sizeof rows[2], wider[blockIdx.x]);
  wider[blockIdx.x].arrive_and_wait();
  cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(block, rows[3], source, sizeof rows[3], pipeline);
  cuda::memcpy_async(&rows[4][own], &source[own], sizeof(unsigned), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  __syncthreads();
  for (const unsigned *row : rows)
    EXPECT(row[threads - 1 - own] == source[threads - 1 - own]);
}

template <typename Tensors, typename Maps>
void encodeMaps(const Tensors &tensors, Maps &maps) {
  void *function = nullptr;
  void *first = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
  cudaGetSymbolAddress(&first, tensors);
  const cuuint64_t sizes[] = {side, side, side, side, side};
  const cuuint64_t strides[] = {4 * 8, 4 * 64, 4 * 512, 4 * 4096};
  const cuuint32_t box[] = {4, 2, 2, 2, 2};
  const cuuint32_t steps[] = {1, 1, 1, 1, 1};
  CUtensorMap encoded[blocks][5];
  for (int block = 0; block < blocks; ++block)
    for (int rank = 1; rank <= 5; ++rank)
      if (reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function)(
              &encoded[block][rank - 1], CU_TENSOR_MAP_DATA_TYPE_UINT32, rank,
              static_cast<unsigned *>(first) + block * volume, sizes, strides, box, steps,
              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
              CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
        std::printf("no map of rank %d\n", rank);
        std::exit(1);
      }
  cudaMemcpyToSymbol(maps, encoded, sizeof encoded);
}

int main() {
  run("fill", fill, threads);
  encodeMaps(sources, sourceMaps);
  encodeMaps(targets, targetMaps);
  run("moveBoxes", moveBoxes, threads);
  run("checkBoxes", checkBoxes, threads);
  run("moveRows", moveRows, threads);
  run("checkRows", checkRows, threads);
  run("shareWithPtx", shareWithPtx, threads);
  run("copyPlainly", copyPlainly, threads);
  std::puts("passed");
}
