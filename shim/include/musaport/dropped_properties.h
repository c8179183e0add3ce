/* Gives cudaDeviceProp back the members that CUDA 13 has dropped and MUSA has. They take the last
   of its reserved words, so musaDeviceProp stays CUDA's own type, with CUDA's layout in C and C++.

   It is read before and after CUDA's headers. While those declare the struct, a macro for its last
   member, which CUDA 12 lacks, adds the others and closes it. The reserved words that CUDA declares
   next go to a spare struct, which is marked as built in like the first, since nvcc declares those
   twice for the host compiler otherwise. */
#undef hostNumaMultinodeIpcSupported

/* driver_types.h defines this just after the struct. */
#ifndef CUDA_IPC_HANDLE_SIZE
#define MUSAPORT_HAS_SPARE_PROPERTIES
/* clang-format off */
#define hostNumaMultinodeIpcSupported                                                              \
    hostNumaMultinodeIpcSupported;                                                                 \
    int reserved[48];                                                                              \
    int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled,          \
        maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;        \
  };                                                                                               \
  struct __device_builtin__ musaportSpareProperties {                                              \
    int first
/* clang-format on */
#endif
