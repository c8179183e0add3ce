/* MUSA names that the shim cannot provide. Each use is a compile error that says why. */
#ifndef MUSAPORT_UNAVAILABLE_H
#define MUSAPORT_UNAVAILABLE_H

#define MUSAPORT_PRAGMA(text) _Pragma(#text)
/* clang-format off */
#define MUSAPORT_NO_VECTORS MUSAPORT_PRAGMA(GCC error "the musaport shim cannot provide MUSA's _bst built-ins: nvcc has no ext_vector_type, and their saturation is unknown. Use __musa_cvt_* or the fp8 types.")
#define MUSAPORT_NO_HARDWARE MUSAPORT_PRAGMA(GCC error "the musaport shim cannot provide this MUSA name: it needs Moore Threads hardware.")
/* clang-format on */

#define __musa_e4m32f16_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_e5m22f16_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_f162e4m3_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_f162e5m2_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_f2e4m3_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_f2e5m2_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_f162f32_rn_bst2 MUSAPORT_NO_VECTORS
#define __musa_e4m32f16_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_e5m22f16_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_f162e4m3_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_f162e5m2_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_f2e4m3_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_f2e5m2_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_f162f32_rn_bst4 MUSAPORT_NO_VECTORS
#define __musa_mul_bhf_bst4_vv MUSAPORT_NO_VECTORS

#define __musa_memcpy_g2s MUSAPORT_NO_HARDWARE
#define __musa_shfl_xor_sync_i32 MUSAPORT_NO_HARDWARE
#define MUtensorDescriptor MUSAPORT_NO_HARDWARE
#define muTensorDescriptorEncode MUSAPORT_NO_HARDWARE

#endif
