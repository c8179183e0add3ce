/* Generated from rules/ by generate-shim. Do not edit. */
#define THRUST_DEVICE_SYSTEM_MUSA THRUST_DEVICE_SYSTEM_CUDA
#define musa_category cuda_category
