/* Of muFFT, the CPU model has batches of one-dimensional complex transforms. */
#ifndef _MUFFT_H_
#define _MUFFT_H_

#include <muComplex.h>
#include <musa_runtime.h>

typedef struct mufftHandle_t *mufftHandle;
typedef float2 mufftComplex;
typedef double2 mufftDoubleComplex;
typedef float mufftReal;
typedef double mufftDoubleReal;

#define MUFFT_FORWARD (-1)
#define MUFFT_INVERSE 1
typedef enum mufftType_t { MUFFT_C2C = 0x29, MUFFT_Z2Z = 0x69 } mufftType;
typedef enum mufftResult_t {
  MUFFT_SUCCESS,
  MUFFT_INVALID_PLAN,
  MUFFT_ALLOC_FAILED,
  MUFFT_INVALID_TYPE,
  MUFFT_INVALID_VALUE,
  MUFFT_INTERNAL_ERROR,
  MUFFT_EXEC_FAILED,
  MUFFT_SETUP_FAILED,
  MUFFT_INVALID_SIZE
} mufftResult;

#ifdef __cplusplus
extern "C" {
#endif

mufftResult mufftPlan1d(mufftHandle *plan, int size, mufftType type, int batch);
mufftResult mufftSetStream(mufftHandle plan, musaStream_t stream);
mufftResult mufftExecC2C(mufftHandle plan, mufftComplex *in, mufftComplex *out, int direction);
mufftResult mufftExecZ2Z(mufftHandle plan, mufftDoubleComplex *in, mufftDoubleComplex *out,
                         int direction);
mufftResult mufftDestroy(mufftHandle plan);

#ifdef __cplusplus
}
#endif

#include <musaport_cpu/lacking_fft.h>

#endif
