/* From musaport: MUSA has no dependent launch. A port starts no kernel before the last has ended,
   so there is nothing to wait for. NVIDIA's cards keep their calls. */
#ifndef MUSAPORT_SUPPORT_DEPENDENT_LAUNCH_H
#define MUSAPORT_SUPPORT_DEPENDENT_LAUNCH_H

#if defined(__NVCC__) && !defined(MUSAPORT_AS)
#define musaport_wait_for_earlier_kernels musaGridDependencySynchronize
#define musaport_let_next_kernel_start musaTriggerProgrammaticLaunchCompletion
#else
#define musaport_wait_for_earlier_kernels() ((void)0)
#define musaport_let_next_kernel_start() ((void)0)
#endif

#endif
