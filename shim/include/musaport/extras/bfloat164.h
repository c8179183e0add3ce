#pragma once

struct alignas(8) __mt_bfloat164 {
  __nv_bfloat16 x, y, z, w;
};

template <typename = void>
__host__ __device__ inline __mt_bfloat164 __float42bfloat164_rn(float4 v) {
  return {__float2bfloat16_rn(v.x), __float2bfloat16_rn(v.y), __float2bfloat16_rn(v.z),
          __float2bfloat16_rn(v.w)};
}

template <typename = void>
__host__ __device__ inline float4 __bfloat1642float4(__mt_bfloat164 v) {
  return {__bfloat162float(v.x), __bfloat162float(v.y), __bfloat162float(v.z),
          __bfloat162float(v.w)};
}
