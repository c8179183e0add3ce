/* The error codes. MUSA's driver keeps CUDA's numbers for the common ones, and so do these.
   The model gives few of them, but programs name them all in a switch. */
#ifndef MUSAPORT_CPU_ERRORS

/* clang-format off */
#define MUSAPORT_CPU_ERRORS(X) \
  X(musaSuccess, 0, "no error") \
  X(musaErrorInvalidValue, 1, "invalid argument") \
  X(musaErrorMemoryAllocation, 2, "out of memory") \
  X(musaErrorInitializationError, 3, "initialization error") \
  X(musaErrorMusartUnloading, 4, "the runtime is shutting down") \
  X(musaErrorProfilerDisabled, 5, "profiler disabled") \
  X(musaErrorProfilerNotInitialized, 6, "profiler not initialized") \
  X(musaErrorProfilerAlreadyStarted, 7, "profiler already started") \
  X(musaErrorProfilerAlreadyStopped, 8, "profiler already stopped") \
  X(musaErrorInvalidConfiguration, 9, "invalid configuration argument") \
  X(musaErrorInvalidPitchValue, 12, "invalid pitch argument") \
  X(musaErrorInvalidSymbol, 13, "invalid device symbol") \
  X(musaErrorInvalidHostPointer, 16, "invalid host pointer") \
  X(musaErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(musaErrorInvalidTexture, 18, "invalid texture") \
  X(musaErrorInvalidTextureBinding, 19, "invalid texture binding") \
  X(musaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor") \
  X(musaErrorInvalidMemcpyDirection, 21, "invalid copy direction") \
  X(musaErrorAddressOfConstant, 22, "address of constant") \
  X(musaErrorTextureFetchFailed, 23, "texture fetch failed") \
  X(musaErrorTextureNotBound, 24, "texture not bound") \
  X(musaErrorSynchronizationError, 25, "synchronization error") \
  X(musaErrorInvalidFilterSetting, 26, "linear filtering needs a texture that is read as floats") \
  X(musaErrorInvalidNormSetting, 27, "only 8-bit and 16-bit integers can be read as normalized floats") \
  X(musaErrorMixedDeviceExecution, 28, "mixed device execution") \
  X(musaErrorNotYetImplemented, 31, "not yet implemented") \
  X(musaErrorMemoryValueTooLarge, 32, "memory value too large") \
  X(musaErrorStubLibrary, 34, "stub library") \
  X(musaErrorInsufficientDriver, 35, "the driver is too old") \
  X(musaErrorCallRequiresNewerDriver, 36, "call requires newer driver") \
  X(musaErrorInvalidSurface, 37, "invalid surface") \
  X(musaErrorDuplicateVariableName, 43, "duplicate variable name") \
  X(musaErrorDuplicateTextureName, 44, "duplicate texture name") \
  X(musaErrorDuplicateSurfaceName, 45, "duplicate surface name") \
  X(musaErrorDevicesUnavailable, 46, "the devices are busy") \
  X(musaErrorIncompatibleDriverContext, 49, "incompatible driver context") \
  X(musaErrorMissingConfiguration, 52, "the launch has no configuration") \
  X(musaErrorPriorLaunchFailure, 53, "prior launch failure") \
  X(musaErrorLaunchMaxDepthExceeded, 65, "launch max depth exceeded") \
  X(musaErrorLaunchFileScopedTex, 66, "launch file scoped tex") \
  X(musaErrorLaunchFileScopedSurf, 67, "launch file scoped surf") \
  X(musaErrorSyncDepthExceeded, 68, "sync depth exceeded") \
  X(musaErrorLaunchPendingCountExceeded, 69, "launch pending count exceeded") \
  X(musaErrorInvalidDeviceFunction, 98, "invalid device function") \
  X(musaErrorNoDevice, 100, "no MUSA-capable device is detected") \
  X(musaErrorInvalidDevice, 101, "invalid device ordinal") \
  X(musaErrorDeviceNotLicensed, 102, "device not licensed") \
  X(musaErrorSoftwareValidityNotEstablished, 103, "software validity not established") \
  X(musaErrorStartupFailure, 127, "startup failure") \
  X(musaErrorInvalidKernelImage, 200, "invalid kernel image") \
  X(musaErrorDeviceUninitialized, 201, "device uninitialized") \
  X(musaErrorMapBufferObjectFailed, 205, "map buffer object failed") \
  X(musaErrorUnmapBufferObjectFailed, 206, "unmap buffer object failed") \
  X(musaErrorArrayIsMapped, 207, "array is mapped") \
  X(musaErrorAlreadyMapped, 208, "already mapped") \
  X(musaErrorNoKernelImageForDevice, 209, "no kernel image is available for the device") \
  X(musaErrorAlreadyAcquired, 210, "already acquired") \
  X(musaErrorNotMapped, 211, "not mapped") \
  X(musaErrorNotMappedAsArray, 212, "not mapped as array") \
  X(musaErrorNotMappedAsPointer, 213, "not mapped as pointer") \
  X(musaErrorECCUncorrectable, 214, "ECC uncorrectable") \
  X(musaErrorUnsupportedLimit, 215, "the limit is not supported") \
  X(musaErrorDeviceAlreadyInUse, 216, "device already in use") \
  X(musaErrorPeerAccessUnsupported, 217, "peer access is not supported") \
  X(musaErrorInvalidPtx, 218, "invalid ptx") \
  X(musaErrorInvalidGraphicsContext, 219, "invalid graphics context") \
  X(musaErrorMtlinkUncorrectable, 220, "mtlink uncorrectable") \
  X(musaErrorJitCompilerNotFound, 221, "jit compiler not found") \
  X(musaErrorUnsupportedPtxVersion, 222, "unsupported ptx version") \
  X(musaErrorJitCompilationDisabled, 223, "jit compilation disabled") \
  X(musaErrorUnsupportedExecAffinity, 224, "unsupported exec affinity") \
  X(musaErrorInvalidSource, 300, "invalid source") \
  X(musaErrorFileNotFound, 301, "file not found") \
  X(musaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found") \
  X(musaErrorSharedObjectInitFailed, 303, "shared object init failed") \
  X(musaErrorOperatingSystem, 304, "operating system") \
  X(musaErrorInvalidResourceHandle, 400, "invalid resource handle") \
  X(musaErrorIllegalState, 401, "the operation is not allowed in this state") \
  X(musaErrorSymbolNotFound, 500, "named symbol not found") \
  X(musaErrorNotReady, 600, "device not ready") \
  X(musaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  X(musaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  X(musaErrorLaunchTimeout, 702, "the launch timed out") \
  X(musaErrorLaunchIncompatibleTexturing, 703, "launch incompatible texturing") \
  X(musaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
  X(musaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled") \
  X(musaErrorSetOnActiveProcess, 708, "the device is already in use") \
  X(musaErrorContextIsDestroyed, 709, "context is destroyed") \
  X(musaErrorAssert, 710, "device-side assert triggered") \
  X(musaErrorTooManyPeers, 711, "too many peers") \
  X(musaErrorHostMemoryAlreadyRegistered, 712, "the memory is already registered") \
  X(musaErrorHostMemoryNotRegistered, 713, "the memory is not registered") \
  X(musaErrorHardwareStackError, 714, "hardware stack error") \
  X(musaErrorIllegalInstruction, 715, "an illegal instruction was encountered") \
  X(musaErrorMisalignedAddress, 716, "misaligned address") \
  X(musaErrorInvalidAddressSpace, 717, "invalid address space") \
  X(musaErrorInvalidPc, 718, "invalid pc") \
  X(musaErrorLaunchFailure, 719, "unspecified launch failure") \
  X(musaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch") \
  X(musaErrorNotPermitted, 800, "operation not permitted") \
  X(musaErrorNotSupported, 801, "operation not supported") \
  X(musaErrorSystemNotReady, 802, "system not ready") \
  X(musaErrorSystemDriverMismatch, 803, "system driver mismatch") \
  X(musaErrorCompatNotSupportedOnDevice, 804, "compat not supported on device") \
  X(musaErrorMpsConnectionFailed, 805, "mps connection failed") \
  X(musaErrorMpsRpcFailure, 806, "mps rpc failure") \
  X(musaErrorMpsServerNotReady, 807, "mps server not ready") \
  X(musaErrorMpsMaxClientsReached, 808, "mps max clients reached") \
  X(musaErrorMpsMaxConnectionsReached, 809, "mps max connections reached") \
  X(musaErrorStreamCaptureUnsupported, 900, "operation not permitted while the stream is capturing") \
  X(musaErrorStreamCaptureInvalidated, 901, "the capture was invalidated") \
  X(musaErrorStreamCaptureMerge, 902, "stream capture merge") \
  X(musaErrorStreamCaptureUnmatched, 903, "stream capture unmatched") \
  X(musaErrorStreamCaptureUnjoined, 904, "stream capture unjoined") \
  X(musaErrorStreamCaptureIsolation, 905, "stream capture isolation") \
  X(musaErrorStreamCaptureImplicit, 906, "stream capture implicit") \
  X(musaErrorCapturedEvent, 907, "captured event") \
  X(musaErrorStreamCaptureWrongThread, 908, "stream capture wrong thread") \
  X(musaErrorTimeout, 909, "timeout") \
  X(musaErrorGraphExecUpdateFailure, 910, "the graph cannot be updated") \
  X(musaErrorExternalDevice, 911, "external device") \
  X(musaErrorUnknown, 999, "unknown error") \
  X(musaErrorApiFailureBase, 10000, "api failure base")
/* clang-format on */

#define MUSAPORT_CPU_ENUMERATOR(name, number, text) name = number,
typedef enum musaError { MUSAPORT_CPU_ERRORS(MUSAPORT_CPU_ENUMERATOR) } musaError_t;
#undef MUSAPORT_CPU_ENUMERATOR

#endif
