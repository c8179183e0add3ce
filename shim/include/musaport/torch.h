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

/* PyTorch asks CUDA for a card's properties, so they lack those of dropped_properties.h. Its header
   for them is the one that brings cuSPARSE. */
#if defined(CUSPARSE_H_) && CUDART_VERSION >= 13000 && !defined(MUSAPORT_TORCH_PROPERTIES)
#define MUSAPORT_TORCH_PROPERTIES
#include <musaport/extras/device_properties.h>

namespace at {
namespace cuda {
cudaDeviceProp *getDeviceProperties(signed char device);
} // namespace cuda
namespace musa {

template <typename = void>
MUSAPORT_OUT_OF_LINE cudaDeviceProp *getDeviceProperties(signed char device) {
  int index = device;
  if (index < 0)
    cudaGetDevice(&index);
  cudaDeviceProp *properties = cuda::getDeviceProperties(static_cast<signed char>(index));
  // Extensions ask before each launch, and the clock rate, which is filled in last, is slow to get.
  if (musaportDroppedProperties(properties)[0] == 0)
    musaportFillProperties(properties, index);
  return properties;
}

template <typename = void>
MUSAPORT_OUT_OF_LINE cudaDeviceProp *getCurrentDeviceProperties() {
  return musa::getDeviceProperties<>(-1);
}

} // namespace musa
} // namespace at
#endif
