/* torch_musa's names over PyTorch's CUDA back end. */
#ifndef MUSAPORT_TORCH_H
#define MUSAPORT_TORCH_H

#include <musaport/after_cuda.h>
#include <musaport/generated/torch_names.h>

namespace c10 {
namespace cuda {}
namespace musa {
using namespace ::c10::cuda;
} // namespace musa
} // namespace c10

namespace at {
namespace cuda {}
namespace musa {
using namespace ::at::cuda;
} // namespace musa
} // namespace at

#endif
