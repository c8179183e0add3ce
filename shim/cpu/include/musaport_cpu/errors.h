/* The error codes. MUSA's driver keeps CUDA's numbers for the common ones, and so do these. */
#ifndef MUSAPORT_CPU_ERRORS

/* clang-format off */
#define MUSAPORT_CPU_ERRORS(X) \
  X(musaSuccess, 0, "no error") \
  X(musaErrorInvalidValue, 1, "invalid argument") \
  X(musaErrorMemoryAllocation, 2, "out of memory") \
  X(musaErrorInitializationError, 3, "initialization error") \
  X(musaErrorMusartUnloading, 4, "the runtime is shutting down") \
  X(musaErrorInvalidConfiguration, 9, "invalid configuration argument") \
  X(musaErrorInvalidPitchValue, 12, "invalid pitch argument") \
  X(musaErrorInvalidSymbol, 13, "invalid device symbol") \
  X(musaErrorInvalidHostPointer, 16, "invalid host pointer") \
  X(musaErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(musaErrorInvalidTexture, 18, "invalid texture") \
  X(musaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor") \
  X(musaErrorInvalidMemcpyDirection, 21, "invalid copy direction") \
  X(musaErrorInvalidFilterSetting, 26, "linear filtering needs a texture that is read as floats") \
  X(musaErrorInvalidNormSetting, 27, "only 8-bit and 16-bit integers can be read as normalized floats") \
  X(musaErrorInsufficientDriver, 35, "the driver is too old") \
  X(musaErrorDevicesUnavailable, 46, "the devices are busy") \
  X(musaErrorMissingConfiguration, 52, "the launch has no configuration") \
  X(musaErrorInvalidDeviceFunction, 98, "invalid device function") \
  X(musaErrorNoDevice, 100, "no MUSA-capable device is detected") \
  X(musaErrorInvalidDevice, 101, "invalid device ordinal") \
  X(musaErrorNoKernelImageForDevice, 209, "no kernel image is available for the device") \
  X(musaErrorUnsupportedLimit, 215, "the limit is not supported") \
  X(musaErrorPeerAccessUnsupported, 217, "peer access is not supported") \
  X(musaErrorInvalidResourceHandle, 400, "invalid resource handle") \
  X(musaErrorIllegalState, 401, "the operation is not allowed in this state") \
  X(musaErrorSymbolNotFound, 500, "named symbol not found") \
  X(musaErrorNotReady, 600, "device not ready") \
  X(musaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  X(musaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  X(musaErrorLaunchTimeout, 702, "the launch timed out") \
  X(musaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
  X(musaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled") \
  X(musaErrorSetOnActiveProcess, 708, "the device is already in use") \
  X(musaErrorAssert, 710, "device-side assert triggered") \
  X(musaErrorHostMemoryAlreadyRegistered, 712, "the memory is already registered") \
  X(musaErrorHostMemoryNotRegistered, 713, "the memory is not registered") \
  X(musaErrorIllegalInstruction, 715, "an illegal instruction was encountered") \
  X(musaErrorMisalignedAddress, 716, "misaligned address") \
  X(musaErrorLaunchFailure, 719, "unspecified launch failure") \
  X(musaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch") \
  X(musaErrorNotPermitted, 800, "operation not permitted") \
  X(musaErrorNotSupported, 801, "operation not supported") \
  X(musaErrorStreamCaptureUnsupported, 900, "operation not permitted while the stream is capturing") \
  X(musaErrorStreamCaptureInvalidated, 901, "the capture was invalidated") \
  X(musaErrorGraphExecUpdateFailure, 910, "the graph cannot be updated") \
  X(musaErrorUnknown, 999, "unknown error")
/* clang-format on */

#define MUSAPORT_CPU_ENUMERATOR(name, number, text) name = number,
typedef enum musaError { MUSAPORT_CPU_ERRORS(MUSAPORT_CPU_ENUMERATOR) } musaError_t;
#undef MUSAPORT_CPU_ENUMERATOR

#endif
