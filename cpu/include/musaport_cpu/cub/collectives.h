// Reductions and scans over a block or a warp. Values are combined in the order of the threads.
#pragma once

#include <musaport_cpu/cub/common.h>

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace model {

/// Threads that show each other one value each: a block, or an aligned part of a warp.
template <typename T, int Threads, bool IsBlock>
class Team {
public:
  using TempStorage = Slots<T, Threads>;

  __device__ Team() : slots_(ownStorage()) {}
  __device__ explicit Team(TempStorage &storage) : slots_(storage) {}

protected:
  static __device__ int rank() { return IsBlock ? threadRank() : threadRank() % 32 % Threads; }

  /// Combines the values of the first `count` threads, where `count` is each thread's own.
  template <typename Operation>
  __device__ T combine(T own, Operation operation, int count) {
    slots_[rank()] = own;
    meet();
    T result = slots_[0];
    for (int i = 1; i < count && i < Threads; ++i)
      result = operation(result, slots_[i]);
    meet();
    return result;
  }

private:
  static __device__ TempStorage &ownStorage() {
    __shared__ TempStorage storage;
    return storage;
  }
  static __device__ void meet() {
    if constexpr (IsBlock)
      __syncthreads();
    else
      __syncwarp(0xFFFFFFFFU >> (32 - Threads) << (threadRank() % 32 - rank()));
  }

  TempStorage &slots_;
};

/// As in CUB, only the first thread gets the result.
template <typename T, int Threads, bool IsBlock>
struct Reduction : Team<T, Threads, IsBlock> {
  using Team<T, Threads, IsBlock>::Team;

  template <typename Operation>
  __device__ T Reduce(T value, Operation operation, int valid = Threads) {
    return this->combine(value, operation, this->rank() == 0 ? valid : 1);
  }
  template <int Items, typename Operation>
  __device__ T Reduce(T (&values)[Items], Operation operation) {
    T own = values[0];
    for (int i = 1; i < Items; ++i)
      own = operation(own, values[i]);
    return Reduce(own, operation);
  }
  __device__ T Sum(T value, int valid = Threads) { return Reduce(value, cub::Sum(), valid); }
  template <int Items>
  __device__ T Sum(T (&values)[Items]) {
    return Reduce(values, cub::Sum());
  }
};

template <typename T, int Threads, bool IsBlock>
struct Scan : Team<T, Threads, IsBlock> {
  using Team<T, Threads, IsBlock>::Team;

  template <typename Operation>
  __device__ void InclusiveScan(T value, T &result, Operation operation) {
    result = this->combine(value, operation, this->rank() + 1);
  }
  template <typename Operation>
  __device__ void ExclusiveScan(T value, T &result, T initial, Operation operation) {
    const T earlier = this->combine(value, operation, this->rank());
    result = this->rank() == 0 ? initial : T(operation(initial, earlier));
  }
  __device__ void InclusiveSum(T value, T &result) { InclusiveScan(value, result, cub::Sum()); }
  __device__ void ExclusiveSum(T value, T &result) {
    ExclusiveScan(value, result, T(), cub::Sum());
  }
  __device__ void InclusiveSum(T value, T &result, T &total) {
    total = this->combine(value, cub::Sum(), Threads);
    InclusiveSum(value, result);
  }
  __device__ void ExclusiveSum(T value, T &result, T &total) {
    total = this->combine(value, cub::Sum(), Threads);
    ExclusiveSum(value, result);
  }
};

} // namespace model

template <typename T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1>
struct BlockReduce : model::Reduction<T, X * Y * Z, true> {
  using model::Reduction<T, X * Y * Z, true>::Reduction;
};

template <typename T, int Lanes = 32>
struct WarpReduce : model::Reduction<T, Lanes, false> {
  using model::Reduction<T, Lanes, false>::Reduction;
};

template <typename T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
struct BlockScan : model::Scan<T, X * Y * Z, true> {
  using model::Scan<T, X * Y * Z, true>::Scan;
};

template <typename T, int Lanes = 32>
struct WarpScan : model::Scan<T, Lanes, false> {
  using model::Scan<T, Lanes, false>::Scan;
};

} // namespace cub
