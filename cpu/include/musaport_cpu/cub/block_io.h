// BlockLoad and BlockStore. Every algorithm but the striped one gives each thread adjacent items.
#pragma once

#include <musaport_cpu/cub/common.h>

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace model {

/// The algorithms that transpose have CUB's need for shared memory and its barriers, since a
/// program may count on either.
template <typename T, int Threads, int Items, int Algorithm>
struct BlockTransfer {
  static constexpr bool transposes = Algorithm >= BLOCK_LOAD_TRANSPOSE;
  using TempStorage =
      Slots<T, !transposes                                         ? 1
               : Algorithm == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED ? 32 * Items
                                                                   : Threads * Items>;

  __device__ BlockTransfer() {}
  __device__ explicit BlockTransfer(TempStorage &) {}

protected:
  static __device__ int placeOf(int item) {
    return Algorithm == BLOCK_LOAD_STRIPED ? item * Threads + threadRank()
                                           : threadRank() * Items + item;
  }
  static __device__ void meet() {
    if (Algorithm == BLOCK_LOAD_WARP_TRANSPOSE)
      __syncwarp();
    else if (transposes)
      __syncthreads();
  }
};

} // namespace model

template <typename T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1>
struct BlockLoad : model::BlockTransfer<T, X * Y * Z, Items, Algorithm> {
  using model::BlockTransfer<T, X * Y * Z, Items, Algorithm>::BlockTransfer;

  template <typename Iterator>
  __device__ void Load(Iterator from, T (&items)[Items], int valid = X * Y * Z * Items) {
    for (int i = 0; i < Items; ++i)
      if (this->placeOf(i) < valid)
        items[i] = from[this->placeOf(i)];
    this->meet();
  }
  template <typename Iterator, typename Filler>
  __device__ void Load(Iterator from, T (&items)[Items], int valid, Filler filler) {
    for (T &item : items)
      item = filler;
    Load(from, items, valid);
  }
};

template <typename T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT,
          int Y = 1, int Z = 1>
struct BlockStore : model::BlockTransfer<T, X * Y * Z, Items, Algorithm> {
  using model::BlockTransfer<T, X * Y * Z, Items, Algorithm>::BlockTransfer;

  template <typename Iterator>
  __device__ void Store(Iterator to, T (&items)[Items], int valid = X * Y * Z * Items) {
    this->meet();
    for (int i = 0; i < Items; ++i)
      if (this->placeOf(i) < valid)
        to[this->placeOf(i)] = items[i];
  }
};

} // namespace cub
