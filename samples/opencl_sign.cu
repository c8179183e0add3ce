// OpenCL's sign(), which neither CUDA nor MUSA has, for half, float, double and their vectors:
// 1 above zero, -1 below, each zero for itself, and 0 for NaN.
#include "common/check.cuh"

#include <cuda_fp16.h>

#include <cmath>

template <typename T>
__device__ T signOfScalar(T x) {
  const T zero(0);
  return x > zero ? T(1) : x < zero ? T(-1) : x == zero ? x : zero;
}

__device__ __half sign(__half x) {
  return signOfScalar(x);
}
__device__ float sign(float x) {
  return signOfScalar(x);
}
__device__ double sign(double x) {
  return signOfScalar(x);
}
__device__ __half2 sign(__half2 v) {
  return {sign(v.x), sign(v.y)};
}
__device__ float2 sign(float2 v) {
  return {sign(v.x), sign(v.y)};
}
__device__ float3 sign(float3 v) {
  return {sign(v.x), sign(v.y), sign(v.z)};
}
__device__ float4 sign(float4 v) {
  return {sign(v.x), sign(v.y), sign(v.z), sign(v.w)};
}
__device__ double2 sign(double2 v) {
  return {sign(v.x), sign(v.y)};
}
__device__ double3 sign(double3 v) {
  return {sign(v.x), sign(v.y), sign(v.z)};
}

// The widths that OpenCL has and CUDA does not.
template <typename T, int Lanes>
struct Vector {
  T lanes[Lanes];
};

template <typename T, int Lanes>
__device__ Vector<T, Lanes> sign(Vector<T, Lanes> v) {
  for (T &lane : v.lanes)
    lane = sign(lane);
  return v;
}

template <typename V>
__global__ void applySign(V *values) {
  values[threadIdx.x] = sign(values[threadIdx.x]);
}

struct Case {
  double x, want;
};

// 0x1p-24 is half's smallest subnormal. Eleven cases, so that each visits every lane.
constexpr int caseCount = 11;
constexpr Case cases[caseCount]{{2.5, 1},     {0x1p-24, 1}, {INFINITY, 1},  {0.0, 0.0},
                                {-0.0, -0.0}, {-2.5, -1},   {-0x1p-24, -1}, {-INFINITY, -1},
                                {NAN, 0.0},   {-NAN, 0.0},  {0.5, 1}};

static std::size_t wrong = 0;
static std::size_t total = 0;

template <typename T, typename V>
void checkSign() {
  std::vector<T> values(caseCount * sizeof(V) / sizeof(T));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<T>(cases[i % caseCount].x);
  DeviceBuffer<T> buffer(values);
  applySign<<<1, caseCount>>>(reinterpret_cast<V *>(buffer.data()));
  values = buffer.download();
  for (std::size_t i = 0; i < values.size(); ++i, ++total) {
    const double got = static_cast<float>(values[i]);
    const double want = cases[i % caseCount].want;
    wrong += got != want || std::signbit(got) != std::signbit(want);
  }
}

template <typename T, typename... Vectors>
void checkAllWidths() {
  (checkSign<T, Vectors>(), ...);
  checkSign<T, T>();
  checkSign<T, Vector<T, 8>>();
  checkSign<T, Vector<T, 16>>();
}

int main() {
  skipWithoutGpu();
  checkAllWidths<__half, __half2, Vector<__half, 3>, Vector<__half, 4>>();
  checkAllWidths<float, float2, float3, float4>();
  checkAllWidths<double, double2, double3, Vector<double, 4>>();
  return verdict("opencl_sign", wrong, total);
}
