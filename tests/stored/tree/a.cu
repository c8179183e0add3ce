#include <nvml.h>

#ifdef __CUDACC_RDC__
#endif

void start() {
  nvmlInit();
  nvmlInit();
}

__device__ void wait() {
  asm volatile("cp.async.wait_all;");
}
