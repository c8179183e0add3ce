/* Texture and surface objects. */
#ifndef __TEXTURE_TYPES_H__
#define __TEXTURE_TYPES_H__

#include <driver_types.h>

typedef unsigned long long musaTextureObject_t;
typedef unsigned long long musaSurfaceObject_t;

enum musaTextureAddressMode {
  musaAddressModeWrap,
  musaAddressModeClamp,
  musaAddressModeMirror,
  musaAddressModeBorder
};
enum musaTextureFilterMode { musaFilterModePoint, musaFilterModeLinear };
enum musaTextureReadMode { musaReadModeElementType, musaReadModeNormalizedFloat };
enum musaSurfaceBoundaryMode { musaBoundaryModeZero, musaBoundaryModeClamp, musaBoundaryModeTrap };
enum musaResourceType {
  musaResourceTypeArray,
  musaResourceTypeLinear = 2,
  musaResourceTypePitch2D
};

struct musaResourceDesc {
  enum musaResourceType resType;
  union {
    struct {
      musaArray_t array;
    } array;
    struct {
      void *devPtr;
      struct musaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      struct musaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct musaTextureDesc {
  enum musaTextureAddressMode addressMode[3];
  enum musaTextureFilterMode filterMode;
  enum musaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned int maxAnisotropy;
};

#endif
