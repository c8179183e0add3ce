/* From musaport: MUSA has no dependent launch. A port starts no kernel before the last has ended,
   so there is nothing to wait for. NVIDIA's cards keep their overlap and their calls. */
#ifndef MUSAPORT_SUPPORT_DEPENDENT_LAUNCH_H
#define MUSAPORT_SUPPORT_DEPENDENT_LAUNCH_H

#include "guards.h"

#if defined(MUSAPORT_ON_SHIM) && !defined(MUSAPORT_AS)
#define musaport_wait_for_earlier_kernels musaGridDependencySynchronize
#define musaport_let_next_kernel_start musaTriggerProgrammaticLaunchCompletion
#define musaport_overlap_attribute musaLaunchAttributeProgrammaticStreamSerialization
#define musaport_driver_overlap_attribute MU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION
#else
#define musaport_overlap_attribute musaLaunchAttributeIgnore
#define musaport_driver_overlap_attribute MU_LAUNCH_ATTRIBUTE_IGNORE
#define musaport_wait_for_earlier_kernels() ((void)0)
#define musaport_let_next_kernel_start() ((void)0)
#endif

#endif
