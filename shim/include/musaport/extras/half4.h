#pragma once

struct alignas(8) __half4 {
  __half x, y, z, w;
};

template <typename = void>
__host__ __device__ inline __half4 __float42half4_rn(float4 v) {
  return {__float2half_rn(v.x), __float2half_rn(v.y), __float2half_rn(v.z), __float2half_rn(v.w)};
}

template <typename = void>
__host__ __device__ inline float4 __half42float4(__half4 v) {
  return {__half2float(v.x), __half2float(v.y), __half2float(v.z), __half2float(v.w)};
}
