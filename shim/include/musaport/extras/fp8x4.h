#pragma once

/// `v.x` goes to the lowest byte.
template <typename = void>
__host__ __device__ inline __nv_fp8x4_storage_t
__musa_cvt_float4_to_fp8x4(float4 v, __nv_saturation_t saturation,
                           __nv_fp8_interpretation_t format) {
  const __nv_fp8x4_storage_t low = __nv_cvt_float2_to_fp8x2({v.x, v.y}, saturation, format);
  const __nv_fp8x4_storage_t high = __nv_cvt_float2_to_fp8x2({v.z, v.w}, saturation, format);
  return high << 16U | low;
}
