/* All of Thrust's CUDA back end reads this header, so thrust::musa exists wherever thrust::cuda
   does, although <thrust/execution_policy.h> keeps its name. */
#pragma once
#pragma GCC system_header
#include_next <thrust/system/cuda/config.h>

#include <musaport/before_cuda.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {}
namespace musa = cuda;
namespace system {
namespace cuda {}
namespace musa = cuda;
} // namespace system
THRUST_NAMESPACE_END
