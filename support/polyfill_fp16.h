// From musaport: the fp16 overloads of functions that the MUSA Math API Reference lists for bf16
// only. Other arguments go to the function itself, so that one call in a template serves both.
#if defined(__MUSACC__) && !defined(MUSAPORT_SUPPORT_POLYFILL_FP16_H)
#define MUSAPORT_SUPPORT_POLYFILL_FP16_H

#include "fp16.h"

#include "enter.h"

MUSAPORT_DEVICE __half musaport_hfma_relu(__half a, __half b, __half c) {
  return musaport::relu(__hfma(a, b, c));
}
MUSAPORT_DEVICE __half2 musaport_hfma2_relu(__half2 a, __half2 b, __half2 c) {
  return musaport::relu(__hfma2(a, b, c));
}
MUSAPORT_DEVICE __half2 musaport_h2tanh(__half2 a) {
  return __halves2half2(htanh(__low2half(a)), htanh(__high2half(a)));
}
MUSAPORT_DEVICE __half2 musaport_h2tanh_approx(__half2 a) {
  return __halves2half2(htanh_approx(__low2half(a)), htanh_approx(__high2half(a)));
}
MUSAPORT_INLINE unsigned musaport_heq2_mask(__half2 a, __half2 b) {
  return ~__hneu2_mask(a, b);
}
MUSAPORT_INLINE unsigned musaport_hequ2_mask(__half2 a, __half2 b) {
  return ~__hne2_mask(a, b);
}

template <typename T>
MUSAPORT_DEVICE T musaport_hfma_relu(T a, T b, T c) {
  return __hfma_relu(a, b, c);
}
template <typename T>
MUSAPORT_DEVICE T musaport_hfma2_relu(T a, T b, T c) {
  return __hfma2_relu(a, b, c);
}
template <typename T>
MUSAPORT_DEVICE T musaport_h2tanh(T a) {
  return h2tanh(a);
}
template <typename T>
MUSAPORT_DEVICE T musaport_h2tanh_approx(T a) {
  return h2tanh_approx(a);
}
template <typename T>
MUSAPORT_INLINE unsigned musaport_heq2_mask(T a, T b) {
  return __heq2_mask(a, b);
}
template <typename T>
MUSAPORT_INLINE unsigned musaport_hequ2_mask(T a, T b) {
  return __hequ2_mask(a, b);
}

#include "leave.h"
#endif
