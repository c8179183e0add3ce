// CUB's block and warp primitives. On a GPU this runs with NVIDIA's own CUB.

#include "expect.muh"

#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/cub.cuh>

constexpr int threads = 64;
constexpr int items = 3;
constexpr int valid = 100;
__device__ int numbers[threads * items];
__device__ int stored[threads * items];

template <cub::BlockLoadAlgorithm Loading, cub::BlockStoreAlgorithm Storing>
__global__ void transfer(bool isStriped) {
  using Load = cub::BlockLoad<int, threads, items, Loading>;
  using Store = cub::BlockStore<int, threads, items, Storing>;
  __shared__ typename Load::TempStorage loading;
  __shared__ typename Store::TempStorage storing;
  const int rank = threadIdx.x;
  for (int i = rank; i < threads * items; i += threads) {
    numbers[i] = 1000 + i;
    stored[i] = -2;
  }
  __syncthreads();
  int own[items];
  Load(loading).Load(numbers, own, valid + 5, -1);
  for (int i = 0; i < items; ++i) {
    const int place = isStriped ? i * threads + rank : rank * items + i;
    EXPECT(own[i] == (place < valid + 5 ? 1000 + place : -1));
  }
  Store(storing).Store(stored, own, valid);
  __syncthreads();
  for (int i = rank; i < threads * items; i += threads)
    EXPECT(stored[i] == (i < valid ? 1000 + i : -2));
}

struct Larger {
  __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};

__global__ void blocks() {
  const int rank = threadIdx.y * 16 + threadIdx.x;
  using Reduce = cub::BlockReduce<int, 16, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>;
  using Scan = cub::BlockScan<int, 16, cub::BLOCK_SCAN_RAKING, 4>;
  __shared__ Reduce::TempStorage reducing[4];
  __shared__ Scan::TempStorage scanning[3];
  int pair[]{rank, 1};
  const int sum = Reduce(reducing[0]).Sum(rank);
  const int partial = Reduce(reducing[1]).Sum(rank, 10);
  const int ofPairs = Reduce(reducing[2]).Sum(pair);
  const int largest = Reduce(reducing[3]).Reduce(rank * 7 % 64, Larger());
  EXPECT(rank != 0 || (sum == 2016 && partial == 45 && ofPairs == 2080 && largest == 63));
  int inclusive, exclusive, total, highest;
  Scan(scanning[0]).InclusiveSum(rank, inclusive);
  Scan(scanning[1]).ExclusiveSum(2, exclusive, total);
  Scan(scanning[2]).ExclusiveScan(rank, highest, 5, Larger());
  EXPECT(inclusive == rank * (rank + 1) / 2 && exclusive == 2 * rank && total == 128);
  EXPECT(highest == (rank > 6 ? rank - 1 : 5));
}

__global__ void warps() {
  const int rank = threadIdx.x;
  __shared__ cub::WarpReduce<int, 8>::TempStorage reducing[8];
  __shared__ cub::WarpScan<int>::TempStorage scanning[2];
  const int sum = cub::WarpReduce<int, 8>(reducing[rank / 8]).Sum(rank);
  EXPECT(rank % 8 != 0 || sum == 8 * rank + 28);
  int inclusive, total;
  cub::WarpScan<int>(scanning[rank / 32]).InclusiveSum(3, inclusive, total);
  EXPECT(inclusive == 3 * (rank % 32 + 1) && total == 96);
}

int main() {
  return runChecks([] {
    transfer<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_TRANSPOSE><<<1, threads>>>(false);
    transfer<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE>
        <<<1, threads>>>(false);
    transfer<cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_STRIPED><<<1, threads>>>(true);
    blocks<<<1, dim3(16, 4)>>>();
    warps<<<1, threads>>>();
  });
}
