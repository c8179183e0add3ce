#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include <driver_types.h>

static inline struct musaPitchedPtr make_musaPitchedPtr(void *pointer, size_t pitch, size_t width,
                                                        size_t height) {
  struct musaPitchedPtr pitched = {pointer, pitch, width, height};
  return pitched;
}

static inline struct musaPos make_musaPos(size_t x, size_t y, size_t z) {
  struct musaPos position = {x, y, z};
  return position;
}

static inline struct musaExtent make_musaExtent(size_t width, size_t height, size_t depth) {
  struct musaExtent extent = {width, height, depth};
  return extent;
}

#endif
