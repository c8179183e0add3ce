// From musaport: gives functions and types the names that lowered PTX uses. Each starts with
// musaport_, so no macro, macro parameter, member or local of the program's can change its meaning.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_EXPORTS_H)
#define MUSAPORT_SUPPORT_EXPORTS_H

#ifdef __MUSACC__
#define MUSAPORT_INLINE __host__ __device__ inline __attribute__((always_inline))
#define MUSAPORT_DEVICE __device__ inline __attribute__((always_inline))
#else
#define MUSAPORT_INLINE inline
#endif

// Stands before an emulation, with the asm statement that it replaces. NVIDIA's cards keep their
// instruction, unless they are to run MUSA's branches.
#if defined(__NVCC__) && !defined(MUSAPORT_AS)
#define MUSAPORT_KEEPS_ASM
#define MUSAPORT_ON_NVIDIA_OR_ELSE(...)                                                            \
  if (true) {                                                                                      \
    __VA_ARGS__;                                                                                   \
  } else
#else
#define MUSAPORT_ON_NVIDIA_OR_ELSE(...)
#endif

// -DMUSAPORT_NATIVE gives matrix products and copies to the units that mp_31 has for them. It is
// off by default, since it has only run on a model of those units, and never on a card.
#if defined(MUSAPORT_NATIVE) && defined(__MUSA_ARCH__) && !defined(__NVCC__)
#if __MUSA_ARCH__ == 310
#define MUSAPORT_USES_MP31_UNITS
#endif
#endif

// Between a name and its arguments, this keeps a function-like macro of that name from expanding.
#define MUSAPORT_NOTHING

// A wrapper serves host and device, since an asm statement may stand in a function that does. Its
// target is looked up only when it is called, so a toolkit may lack the unused ones.
#define MUSAPORT_FORWARD(wrapper, target)                                                          \
  template <typename... Arguments>                                                                 \
  MUSAPORT_INLINE auto wrapper(Arguments... arguments)                                             \
      -> decltype(target MUSAPORT_NOTHING(arguments...)) {                                         \
    return target MUSAPORT_NOTHING(arguments...);                                                  \
  }

#if defined(__NVCC__) && !defined(__CUDA_ARCH__)
#define MUSAPORT_IN_NVCC_HOST_PASS
#endif

#if defined(__MUSACC__) && !defined(MUSAPORT_IN_NVCC_HOST_PASS)
#define MUSAPORT_WRAP(wrapper, target) MUSAPORT_FORWARD(wrapper, target)
#define MUSAPORT_EXPORT_TYPED(name)                                                                \
  template <typename... Types, typename... Arguments>                                              \
  MUSAPORT_INLINE auto musaport_##name(Arguments... arguments)                                     \
      -> decltype(musaport::name<Types...>(arguments...)) {                                        \
    return musaport::name<Types...>(arguments...);                                                 \
  }
// The same for a function that writes to its arguments.
#define MUSAPORT_EXPORT_WRITING(name)                                                              \
  template <typename... Types, typename... Arguments>                                              \
  MUSAPORT_INLINE void musaport_##name(Arguments &&...arguments) {                                 \
    musaport::name<Types...>(arguments...);                                                        \
  }
#define MUSAPORT_TYPE(name, type) using musaport_##name##_t = type;
#else
// A host compiler, or nvcc's host pass, reads device functions but never calls them, so
// placeholders do. A call that does reach one fails to link.
#define MUSAPORT_WRAP(wrapper, target)                                                             \
  template <typename... Types, typename... Arguments>                                              \
  MUSAPORT_INLINE int wrapper(Arguments...) {                                                      \
    extern int musaport_lowered_ptx_needs_a_device_compiler;                                       \
    return musaport_lowered_ptx_needs_a_device_compiler;                                           \
  }
#define MUSAPORT_EXPORT_TYPED(name) MUSAPORT_WRAP(musaport_##name, )
#define MUSAPORT_EXPORT_WRITING(name) MUSAPORT_EXPORT_TYPED(name)
#define MUSAPORT_TYPE(name, type) using musaport_##name##_t = int;
#endif

// Starts the definition of a test that is real for every compiler, and may stand in a
// static_assert.
#define MUSAPORT_CONSTEXPR(name) MUSAPORT_INLINE constexpr bool musaport_##name
// musaport_ftz for musaport::ftz.
#define MUSAPORT_EXPORT(name) MUSAPORT_WRAP(musaport_##name, musaport::name)
// musaport_fabsf for the toolkit's fabsf.
#define MUSAPORT_LIBRARY(name) MUSAPORT_WRAP(musaport_##name, name)
// musaport_popc for the toolkit's __popc.
#define MUSAPORT_INTRINSIC(name) MUSAPORT_WRAP(musaport_##name, __##name)
// The same in each rounding mode.
#define MUSAPORT_ROUNDED(name)                                                                     \
  MUSAPORT_INTRINSIC(name##_rn)                                                                    \
  MUSAPORT_INTRINSIC(name##_rz) MUSAPORT_INTRINSIC(name##_rd) MUSAPORT_INTRINSIC(name##_ru)
// musaport_float4_t and musaport_make_float4.
#define MUSAPORT_VECTOR(name) MUSAPORT_TYPE(name, name) MUSAPORT_LIBRARY(make_##name)

#endif
