#include <ATen/cuda/CUDAContext.h>
auto stream = at::cuda::getCurrentCUDAStream();
