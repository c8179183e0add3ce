// Memory, streams, events, host functions and the errors of the runtime API.

#include "expect.muh"

#include <atomic>
#include <numeric>
#include <vector>

#define EXPECT_OK(call) EXPECT((call) == musaSuccess)
#define EXPECT_ERROR(call, code) EXPECT((call) == (code) && musaGetLastError() == (code))

__global__ void append(int *digits, int digit) {
  *digits = *digits * 10 + digit;
}

__global__ void __launch_bounds__(64) bounded() {}

__device__ int symbol[4];

void refusesWhatACardWould() {
  int host[8]{};
  int *device = nullptr;
  size_t size = 0;
  EXPECT_ERROR(musaMalloc(&device, size_t{1} << 50), musaErrorMemoryAllocation);
  EXPECT(musaGetLastError() == musaSuccess);
  EXPECT_OK(musaMalloc(&device, 4 << 20));
  EXPECT(reinterpret_cast<size_t>(device) % 256 == 0);
  EXPECT_ERROR(musaMemset(device, 0, 64 << 20), musaErrorInvalidValue);
  EXPECT_ERROR(musaMemcpy(host, device, sizeof host, musaMemcpyHostToDevice),
               musaErrorInvalidValue);
  EXPECT_ERROR(musaMemcpy2D(device, 4, host, 8, 8, 2, musaMemcpyHostToDevice),
               musaErrorInvalidPitchValue);
  EXPECT_ERROR(musaFree(device + 1), musaErrorInvalidValue);
  EXPECT_OK(musaFree(device));
  EXPECT_ERROR(musaFree(device), musaErrorInvalidValue);
  EXPECT_ERROR(musaSetDevice(100), musaErrorInvalidDevice);
  EXPECT_ERROR(musaMemcpyToSymbol(symbol, host, sizeof host), musaErrorInvalidValue);
  EXPECT_ERROR(musaGetSymbolSize(&size, host), musaErrorInvalidSymbol);
  EXPECT(musaGetSymbolSize(&size, symbol) == musaSuccess && size == sizeof symbol);
  EXPECT_ERROR(musaHostUnregister(host), musaErrorHostMemoryNotRegistered);
  bounded<<<1, 65>>>();
  EXPECT(musaPeekAtLastError() != musaSuccess && musaGetLastError() != musaSuccess);
}

void copiesRowsAndSlices() {
  std::vector<char> source(5 * 4 * 3), back(3 * 2 * 2);
  std::iota(source.begin(), source.end(), 0);
  musaPitchedPtr volume;
  EXPECT_OK(musaMalloc3D(&volume, make_musaExtent(5, 4, 3)));
  musaMemcpy3DParms copy{};
  copy.srcPtr = make_musaPitchedPtr(source.data(), 5, 5, 4);
  copy.dstPtr = volume;
  copy.extent = make_musaExtent(5, 4, 3);
  copy.kind = musaMemcpyDefault;
  EXPECT_OK(musaMemcpy3D(&copy));
  EXPECT_OK(
      musaMemset2D(static_cast<char *>(volume.ptr) + 10 * volume.pitch, volume.pitch, 99, 3, 1));
  copy.srcPtr = volume;
  copy.srcPos = make_musaPos(2, 1, 1);
  copy.dstPtr = make_musaPitchedPtr(back.data(), 3, 3, 2);
  copy.extent = make_musaExtent(3, 2, 2);
  EXPECT_OK(musaMemcpy3D(&copy));
  EXPECT(back == std::vector<char>{27, 28, 29, 32, 33, 34, 47, 48, 49, 99, 53, 54});
  EXPECT_OK(musaMemcpy2D(back.data(), 6, volume.ptr, volume.pitch, 2, 2, musaMemcpyDeviceToHost));
  EXPECT(back[1] == 1 && back[2] == 29 && back[6] == 5 && back[7] == 6);
  EXPECT_OK(musaFree(volume.ptr));
}

musaMemoryType typeOf(const void *pointer) {
  musaPointerAttributes attributes{};
  musaPointerGetAttributes(&attributes, pointer);
  return attributes.type;
}

void knowsEachKindOfMemory() {
  std::vector<int> pageable(4096);
  int *pinned = nullptr, *ordered = nullptr, *mapped = nullptr;
  EXPECT_OK(musaMallocHost(&pinned, sizeof(int)));
  EXPECT_OK(musaMallocAsync(&ordered, sizeof(int), nullptr));
  EXPECT(typeOf(pinned) == musaMemoryTypeHost && typeOf(ordered) == musaMemoryTypeDevice);
  EXPECT(typeOf(managedZeros<int>(2) + 1) == musaMemoryTypeManaged &&
         typeOf(&pageable[1]) == musaMemoryTypeUnregistered);
  // Pageable memory is read before the call returns.
  pageable[0] = 4;
  EXPECT_OK(musaMemcpyAsync(ordered, pageable.data(), sizeof(int), musaMemcpyHostToDevice));
  pageable[0] = 9;
  append<<<1, 1>>>(ordered, 2);
  EXPECT_OK(musaMemcpyAsync(pinned, ordered, sizeof(int), musaMemcpyDeviceToHost));
  EXPECT_OK(musaFreeAsync(ordered, nullptr));
  EXPECT_OK(musaHostRegister(pageable.data(), 4096, musaHostRegisterMapped));
  EXPECT_OK(musaHostGetDevicePointer(&mapped, pageable.data(), 0));
  append<<<1, 1>>>(mapped, 1);
  FINISH();
  EXPECT(*pinned == 42 && pageable[0] == 91);
  EXPECT_OK(musaHostUnregister(pageable.data()));
  EXPECT_OK(musaFreeHost(pinned));
}

void holdUntilSet(void *flag) {
  while (!*static_cast<std::atomic<bool> *>(flag)) {
  }
}

void ordersStreams() {
  musaStream_t held, waiting, free;
  musaEvent_t start, reached;
  int *digits = nullptr;
  musaMallocHost(&digits, 2 * sizeof(int));
  digits[0] = digits[1] = 0;
  append<<<1, 1>>>(digits, 0); // A card may load a kernel only when all streams are idle.
  FINISH();
  musaStreamCreate(&held);
  musaStreamCreateWithFlags(&waiting, musaStreamNonBlocking);
  musaStreamCreateWithFlags(&free, musaStreamNonBlocking);
  musaEventCreate(&start);
  musaEventCreate(&reached);
  std::atomic<bool> isReleased = false;
  musaEventRecord(start, held);
  musaLaunchHostFunc(held, holdUntilSet, &isReleased);
  append<<<1, 1, 0, held>>>(digits, 1);
  append<<<1, 1>>>(digits,
                   2); // The default stream waits for a blocking one, which then waits for it.
  append<<<1, 1, 0, held>>>(digits, 3);
  musaEventRecord(reached, held);
  musaStreamWaitEvent(waiting, reached);
  append<<<1, 1, 0, waiting>>>(digits, 4);
  append<<<1, 1, 0, free>>>(digits + 1, 5);
  musaStreamSynchronize(free);
  float milliseconds = -1;
  const bool isHeld = digits[0] == 0 && digits[1] == 5 &&
                      musaStreamQuery(waiting) == musaErrorNotReady &&
                      musaEventQuery(reached) == musaErrorNotReady &&
                      musaEventElapsedTime(&milliseconds, start, reached) == musaErrorNotReady;
  isReleased = true;
  musaStreamSynchronize(waiting);
  musaGetLastError();
  EXPECT(isHeld && digits[0] == 1234);
  EXPECT(musaEventElapsedTime(&milliseconds, start, reached) == musaSuccess && milliseconds > 0);
  EXPECT_OK(musaStreamDestroy(held));
  EXPECT_OK(musaEventDestroy(start));
}

void describesKernels() {
  musaFuncAttributes attributes;
  int few = 0, many = 0, grid = 0, block = 0;
  EXPECT(musaFuncGetAttributes(&attributes, bounded) == musaSuccess &&
         attributes.maxThreadsPerBlock == 64);
  EXPECT_OK(musaOccupancyMaxActiveBlocksPerMultiprocessor(&many, append, 128, 0));
  EXPECT_OK(musaOccupancyMaxActiveBlocksPerMultiprocessor(&few, append, 128, 27 << 10));
  EXPECT(few >= 1 && few < many);
  EXPECT(musaOccupancyMaxPotentialBlockSize(&grid, &block, bounded) == musaSuccess && block == 64 &&
         grid > 0);
}

__global__ void sampleTextures(musaTextureObject_t smooth, musaTextureObject_t bytes,
                               musaSurfaceObject_t surface) {
  // The array holds 10 * y + x, in 4 columns and 2 rows.
  EXPECT(tex2D<float>(smooth, 1.5F / 4, 0.25F) == 1 && tex2D<float>(smooth, 0.5F, 0.5F) == 6.5F);
  EXPECT(tex2D<float>(smooth, 1, 0.75F) == 11.5F && tex2D<float>(smooth, 0.125F, 7) == 10);
  const float4 texel = tex1Dfetch<float4>(bytes, 1);
  EXPECT(texel.x == 1 && texel.y == 0 && fabsf(texel.z - 0.2F) < 1e-6F &&
         tex1Dfetch<float4>(bytes, 2).x == 0);
  EXPECT(surf2Dread<float>(surface, 8, 1) == 12 &&
         surf2Dread<float>(surface, 16, 1, musaBoundaryModeZero) == 0);
  surf2Dwrite(-1.0F, surface, 12, 0);
}

void readsTextures() {
  float values[2][4]{{0, 1, 2, 3}, {10, 11, 12, 13}};
  const musaChannelFormatDesc format = musaCreateChannelDesc<float>();
  musaResourceDesc array{musaResourceTypeArray}, linear{musaResourceTypeLinear};
  musaTextureDesc filtered{{musaAddressModeWrap, musaAddressModeClamp}, musaFilterModeLinear},
      normalized{};
  musaTextureObject_t smooth, bytes;
  musaSurfaceObject_t surface;
  EXPECT_OK(musaMallocArray(&array.res.array.array, &format, 4, 2, musaArraySurfaceLoadStore));
  EXPECT_OK(
      musaMemcpy2DToArray(array.res.array.array, 0, 0, values, 16, 16, 2, musaMemcpyHostToDevice));
  uchar4 *texels = managedZeros<uchar4>(3);
  texels[1] = texels[2] = {255, 0, 51, 0};
  linear.res.linear = {texels, musaCreateChannelDesc<uchar4>(), 2 * sizeof(uchar4)};
  filtered.normalizedCoords = 1;
  normalized.readMode = musaReadModeNormalizedFloat;
  EXPECT_OK(musaCreateTextureObject(&smooth, &array, &filtered, nullptr));
  EXPECT_OK(musaCreateTextureObject(&bytes, &linear, &normalized, nullptr));
  EXPECT_OK(musaCreateSurfaceObject(&surface, &array));
  sampleTextures<<<1, 1>>>(smooth, bytes, surface);
  FINISH();
  EXPECT_OK(musaMemcpy2DFromArray(values, 16, array.res.array.array, 0, 0, 16, 2,
                                  musaMemcpyDeviceToHost));
  EXPECT(values[0][3] == -1 && values[1][3] == 13);
}

int main() {
  return runChecks(refusesWhatACardWould, copiesRowsAndSlices, knowsEachKindOfMemory, ordersStreams,
                   describesKernels, readsTextures);
}
