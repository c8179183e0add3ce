/* musaGetDeviceProperties, which also fills in the members of dropped_properties.h. */
#ifndef MUSAPORT_DEVICE_PROPERTIES_H
#define MUSAPORT_DEVICE_PROPERTIES_H
#pragma GCC system_header

/* A function of the shim's that stands for one of CUDA's is called just as that one is, so that
   `verify` finds the same code around the call. */
#ifdef __clang__
#define MUSAPORT_OUT_OF_LINE __attribute__((noinline))
#else
#define MUSAPORT_OUT_OF_LINE __attribute__((noipa))
#endif

#ifdef MUSAPORT_HAS_SPARE_PROPERTIES
/* A CUDA with a struct of another size must not build. */
typedef char
    musaportPropertiesFit[sizeof(struct musaportSpareProperties) == 57 * sizeof(int) ? 1 : -1];
#endif

/* It goes by their place, since a file that read CUDA's headers before the shim's lacks their
 * names. */
static __inline__ __attribute__((always_inline)) int *
musaportDroppedProperties(struct cudaDeviceProp *properties) {
  return (int *)(properties + 1) - 8;
}

static __inline__ __attribute__((always_inline)) cudaError_t
musaportFillProperties(struct cudaDeviceProp *properties, int device) {
  int *member = musaportDroppedProperties(properties);
  cudaError_t status = cudaSuccess;
  /* The last member is about a kind of launch that CUDA 13 does not have. */
  member[7] = 0;
#define MUSAPORT_ASK(index, attribute)                                                             \
  if (status == cudaSuccess)                                                                       \
  status = cudaDeviceGetAttribute(member + index, attribute, device)
  MUSAPORT_ASK(6, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  MUSAPORT_ASK(5, cudaDevAttrMaxTexture1DLinearWidth);
  MUSAPORT_ASK(4, cudaDevAttrKernelExecTimeout);
  MUSAPORT_ASK(3, cudaDevAttrGpuOverlap);
  MUSAPORT_ASK(2, cudaDevAttrComputeMode);
  MUSAPORT_ASK(1, cudaDevAttrMemoryClockRate);
  MUSAPORT_ASK(0, cudaDevAttrClockRate);
#undef MUSAPORT_ASK
  return status;
}

#ifdef __cplusplus
extern "C"
#else
static
#endif
    __inline__ MUSAPORT_OUT_OF_LINE
        cudaError_t musaportGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  const cudaError_t status = cudaGetDeviceProperties(properties, device);
  return status == cudaSuccess ? musaportFillProperties(properties, device) : status;
}

#undef musaGetDeviceProperties
#define musaGetDeviceProperties musaportGetDeviceProperties

#endif
