// torch.ops.example.row_norm divides each row of a matrix by its root mean square.

#include <ATen/Dispatch.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAGuard.h>
#include <cub/block/block_reduce.cuh>
#include <torch/library.h>

constexpr int threads = 64;

template <typename T>
__global__ void normalize(const T *input, T *output, int64_t columns) {
  using Reduce = cub::BlockReduce<float, threads>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ float scale;
  const T *row = input + blockIdx.x * columns;
  float squares = 0;
  for (int64_t i = threadIdx.x; i < columns; i += threads)
    squares += float(row[i]) * float(row[i]);
  squares = Reduce(storage).Sum(squares);
  if (threadIdx.x == 0)
    scale = rsqrtf(squares / columns);
  __syncthreads();
  for (int64_t i = threadIdx.x; i < columns; i += threads)
    output[blockIdx.x * columns + i] = float(row[i]) * scale;
}

at::Tensor rowNormOnCard(const at::Tensor &matrix) {
  TORCH_CHECK(matrix.is_cuda() && matrix.dim() == 2, "row_norm takes a matrix on the card");
  const at::cuda::CUDAGuard guard(matrix.device());
  const at::Tensor input = matrix.contiguous();
  at::Tensor output = at::empty_like(input);
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "row_norm", [&] {
    normalize<<<input.size(0), threads, 0, at::cuda::getCurrentCUDAStream()>>>(
        input.data_ptr<scalar_t>(), output.data_ptr<scalar_t>(), input.size(1));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return output;
}

at::Tensor rowNormOnCpu(const at::Tensor &matrix) {
  return matrix * matrix.square().mean(1, true).rsqrt();
}

TORCH_LIBRARY(example, library) {
  library.def("row_norm(Tensor matrix) -> Tensor");
}

TORCH_LIBRARY_IMPL(example, CUDA, library) {
  library.impl("row_norm", rowNormOnCard);
}

TORCH_LIBRARY_IMPL(example, CPU, library) {
  library.impl("row_norm", rowNormOnCpu);
}
