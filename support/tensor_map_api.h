// From musaport: CUDA's names for tensor maps, which MUSA does not have. Maps that are encoded
// here serve only the port's lowered PTX. NVIDIA's cards keep their own maps.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_TENSOR_MAP_API_H)
#define MUSAPORT_SUPPORT_TENSOR_MAP_API_H

#include "guards.h"
#include "tensor_map.h"

#include <musa.h>

#if defined(MUSAPORT_ON_SHIM) && !defined(MUSAPORT_AS)
#define MUSAPORT_ENTRY_POINT(lookup, ...) lookup(__VA_ARGS__)
#else

#include <stdio.h>
#include <string.h>

extern "C++" {

#ifndef MUSAPORT_ON_SHIM
typedef struct CUtensorMap_st {
  alignas(64) muuint64_t opaque[16];
} CUtensorMap;

typedef enum CUtensorMapDataType_enum {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
} CUtensorMapDataType;

typedef enum CUtensorMapInterleave_enum {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;

typedef enum CUtensorMapSwizzle_enum {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B
} CUtensorMapSwizzle;

typedef enum CUtensorMapL2promotion_enum {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;

typedef enum CUtensorMapFloatOOBfill_enum {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;
#else
// NVIDIA's headers have declared the types, and functions that must not be called.
#define cuTensorMapEncodeTiled musaport_cuTensorMapEncodeTiled
#define cuTensorMapEncodeIm2col musaport_cuTensorMapEncodeIm2col
#define cuTensorMapReplaceAddress musaport_cuTensorMapReplaceAddress
#endif

inline MUresult musaport_refuse_tensor_map() {
  fputs("musaport: this tensor map is not emulated. It has im2col, interleaving, packed elements, "
        "or a swizzle other than one of 32, 64 or 128 bytes that each row fills\n",
        stderr);
  return MUSA_ERROR_NOT_SUPPORTED;
}

inline MUresult cuTensorMapEncodeTiled(
    CUtensorMap *musaport_map, CUtensorMapDataType musaport_type, muuint32_t musaport_rank,
    void *musaport_address, const muuint64_t *musaport_sizes, const muuint64_t *musaport_strides,
    const muuint32_t *musaport_box, const muuint32_t *musaport_steps,
    CUtensorMapInterleave musaport_interleave, CUtensorMapSwizzle musaport_swizzle,
    CUtensorMapL2promotion, CUtensorMapFloatOOBfill musaport_fill) {
  const musaport::Encoding musaport_outcome =
      musaport::encode_tensor_map(musaport_map, musaport_type, musaport_rank, musaport_address,
                                  musaport_sizes, musaport_strides, musaport_box, musaport_steps,
                                  musaport_interleave, musaport_swizzle, musaport_fill);
  return musaport_outcome == musaport::Encoding::notEmulated ? musaport_refuse_tensor_map()
         : musaport_outcome == musaport::Encoding()          ? MUSA_SUCCESS
                                                             : MUSA_ERROR_INVALID_VALUE;
}

inline MUresult cuTensorMapEncodeIm2col(CUtensorMap *, CUtensorMapDataType, muuint32_t, void *,
                                        const muuint64_t *, const muuint64_t *, const int *,
                                        const int *, muuint32_t, muuint32_t, const muuint32_t *,
                                        CUtensorMapInterleave, CUtensorMapSwizzle,
                                        CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  return musaport_refuse_tensor_map();
}

inline MUresult cuTensorMapReplaceAddress(CUtensorMap *musaport_map, void *musaport_address) {
  if (musaport_map == nullptr || reinterpret_cast<muuint64_t>(musaport_address) % 16 != 0)
    return MUSA_ERROR_INVALID_VALUE;
  // A map starts with its address.
  memcpy(static_cast<void *>(musaport_map), &musaport_address, sizeof musaport_address);
  return MUSA_SUCCESS;
}

#ifndef MUSAPORT_ON_SHIM
typedef decltype(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled,
    PFN_cuTensorMapEncodeTiled_v12000;
typedef decltype(&cuTensorMapEncodeIm2col) PFN_cuTensorMapEncodeIm2col,
    PFN_cuTensorMapEncodeIm2col_v12000;
typedef decltype(&cuTensorMapReplaceAddress) PFN_cuTensorMapReplaceAddress,
    PFN_cuTensorMapReplaceAddress_v12000;
#endif

/// One of those three functions by its name, or null.
inline void *musaport_tensor_map_function(const char *musaport_name) {
  if (strstr(musaport_name, "cuTensorMapEncodeTiled") != nullptr)
    return reinterpret_cast<void *>(&cuTensorMapEncodeTiled);
  if (strstr(musaport_name, "cuTensorMapEncodeIm2col") != nullptr)
    return reinterpret_cast<void *>(&cuTensorMapEncodeIm2col);
  if (strstr(musaport_name, "cuTensorMapReplaceAddress") != nullptr)
    return reinterpret_cast<void *>(&cuTensorMapReplaceAddress);
  return nullptr;
}

// A lookup's last argument may be the place for its outcome, where 0 is success.
template <typename musaport_any_t>
void musaport_report_success(musaport_any_t) {}
template <typename musaport_outcome_t>
void musaport_report_success(musaport_outcome_t *musaport_outcome) {
  if (musaport_outcome != nullptr)
    *musaport_outcome = musaport_outcome_t();
}

template <typename... musaport_rest_t>
int musaport_give_function(const char *musaport_name, void **musaport_function,
                           musaport_rest_t... musaport_rest) {
  *musaport_function = musaport_tensor_map_function(musaport_name);
  const int musaport_each[]{0, (musaport_report_success(musaport_rest), 0)...};
  return musaport_each[0];
}

} // extern "C++"

#define MUSAPORT_ENTRY_POINT(lookup, name, ...)                                                    \
  (musaport_tensor_map_function(name) == nullptr                                                   \
       ? lookup(name, __VA_ARGS__)                                                                 \
       : static_cast<decltype(lookup(name, __VA_ARGS__))>(                                         \
             musaport_give_function(name, __VA_ARGS__)))

#endif
#endif
