/* From musaport: host code that asks for a compute capability gets that of the NVIDIA card which
   guards.h names, so that it picks the kernels and launch shapes that the guards have chosen.
   It includes none of the toolkit's headers, since a program may test which of them it has. */
#ifndef MUSAPORT_SUPPORT_CARD_H
#define MUSAPORT_SUPPORT_CARD_H

#include "guards.h"

#if defined(MUSAPORT_ON_SHIM) && !defined(MUSAPORT_AS)

/* An NVIDIA card answers for itself. */
#define MUSAPORT_CARD(...) __VA_ARGS__
#define MUSAPORT_KERNEL_CARD(...) __VA_ARGS__
#define musaport_device_attribute musaDeviceGetAttribute
#define musaport_driver_attribute muDeviceGetAttribute
#define musaport_compute_capability muDeviceComputeCapability
#define musaport_function_attribute muFuncGetAttribute
#define musaport_kernel_attribute muKernelGetAttribute

#else

#if defined(__MUSACC__) && defined(__cplusplus)
#define MUSAPORT_CARD_FUNCTION __attribute__((host)) __attribute__((device)) inline
#elif defined(__cplusplus)
#define MUSAPORT_CARD_FUNCTION inline
#else
#define MUSAPORT_CARD_FUNCTION static __inline__
#endif

struct musaport_card {
  int major, minor, ptxVersion, binaryVersion;
#ifdef __cplusplus
  MUSAPORT_CARD_FUNCTION const musaport_card *operator->() const { return this; }
#endif
};

/* The card for a device's own capability. What no MUSA card reports stays: a query that has failed
   leaves 0, and a program may have stored one of NVIDIA's numbers itself. */
MUSAPORT_CARD_FUNCTION struct musaport_card musaport_card_for(int musaport_major,
                                                              int musaport_minor) {
  const int musaport_own = musaport_major * 100 + musaport_minor * 10;
#ifdef MUSAPORT_AS
  const int musaport_level = musaport_major > 0 ? MUSAPORT_LEVEL_FOR(MUSAPORT_AS) : 0;
#else
  const int musaport_level =
      musaport_major >= 2 && musaport_major < 6 ? MUSAPORT_LEVEL_FOR(musaport_own) : 0;
#endif
  struct musaport_card musaport_shown;
  musaport_shown.major = musaport_level != 0 ? musaport_level / 100 : musaport_major;
  musaport_shown.minor = musaport_level != 0 ? musaport_level / 10 % 10 : musaport_minor;
  musaport_shown.ptxVersion = (musaport_level != 0 ? musaport_level : musaport_own) / 10;
  musaport_shown.binaryVersion = musaport_shown.ptxVersion;
  return musaport_shown;
}

/* The card of a device, and of the current one. `ask` is the runtime's or the driver's function for
   a device's attributes. */
#define MUSAPORT_CARD_OF(ask, major_attribute, minor_attribute, device)                            \
  __extension__({                                                                                  \
    int musaport_own_major = 0, musaport_own_minor = 0;                                            \
    (void)ask(&musaport_own_major, major_attribute, device);                                       \
    (void)ask(&musaport_own_minor, minor_attribute, device);                                       \
    musaport_card_for(musaport_own_major, musaport_own_minor);                                     \
  })
#define MUSAPORT_CURRENT_CARD(current, ask, major_attribute, minor_attribute)                      \
  __extension__({                                                                                  \
    int musaport_current = 0;                                                                      \
    (void)current(&musaport_current);                                                              \
    MUSAPORT_CARD_OF(ask, major_attribute, minor_attribute, musaport_current);                     \
  })

#define MUSAPORT_ASK_DEVICE(ask, major_attribute, minor_attribute, value, attribute, device)       \
  __extension__({                                                                                  \
    int *const musaport_value = (value);                                                           \
    const __typeof__(attribute) musaport_attribute = (attribute);                                  \
    const int musaport_device = (device);                                                          \
    const __typeof__(ask(0, musaport_attribute, 0)) musaport_status =                              \
        ask(musaport_value, musaport_attribute, musaport_device);                                  \
    if (musaport_status == 0 &&                                                                    \
        (musaport_attribute == major_attribute || musaport_attribute == minor_attribute)) {        \
      const struct musaport_card musaport_shown =                                                  \
          MUSAPORT_CARD_OF(ask, major_attribute, minor_attribute, musaport_device);                \
      *musaport_value =                                                                            \
          musaport_attribute == major_attribute ? musaport_shown.major : musaport_shown.minor;     \
    }                                                                                              \
    musaport_status;                                                                               \
  })
#define musaport_device_attribute(value, attribute, device)                                        \
  MUSAPORT_ASK_DEVICE(musaDeviceGetAttribute, musaDevAttrComputeCapabilityMajor,                   \
                      musaDevAttrComputeCapabilityMinor, value, attribute, device)
#define musaport_driver_attribute(value, attribute, device)                                        \
  MUSAPORT_ASK_DEVICE(muDeviceGetAttribute, MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,          \
                      MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, value, attribute, device)

#define musaport_compute_capability(major_part, minor_part, device)                                \
  __extension__({                                                                                  \
    int *const musaport_major = (major_part), *const musaport_minor = (minor_part);                \
    const MUresult musaport_status =                                                               \
        muDeviceComputeCapability(musaport_major, musaport_minor, device);                         \
    if (musaport_status == 0) {                                                                    \
      const struct musaport_card musaport_shown =                                                  \
          musaport_card_for(*musaport_major, *musaport_minor);                                     \
      *musaport_major = musaport_shown.major;                                                      \
      *musaport_minor = musaport_shown.minor;                                                      \
    }                                                                                              \
    musaport_status;                                                                               \
  })

/* What MUSA gives as a kernel's versions is unknown, so the device is asked instead. */
#define MUSAPORT_ASK_KERNEL(ask, value, attribute, ...)                                            \
  __extension__({                                                                                  \
    int *const musaport_value = (value);                                                           \
    const MUfunction_attribute musaport_attribute = (attribute);                                   \
    const MUresult musaport_status = ask(musaport_value, musaport_attribute, __VA_ARGS__);         \
    if (musaport_status == 0 && (musaport_attribute == MU_FUNC_ATTRIBUTE_PTX_VERSION ||            \
                                 musaport_attribute == MU_FUNC_ATTRIBUTE_BINARY_VERSION))          \
      *musaport_value = MUSAPORT_CURRENT_CARD(muCtxGetDevice, muDeviceGetAttribute,                \
                                              MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,        \
                                              MU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)        \
                            .ptxVersion;                                                           \
    musaport_status;                                                                               \
  })
#define musaport_function_attribute(...) MUSAPORT_ASK_KERNEL(muFuncGetAttribute, __VA_ARGS__)
#define musaport_kernel_attribute(...) MUSAPORT_ASK_KERNEL(muKernelGetAttribute, __VA_ARGS__)

#define MUSAPORT_RUNTIME_CARD                                                                      \
  MUSAPORT_CURRENT_CARD(musaGetDevice, musaDeviceGetAttribute, musaDevAttrComputeCapabilityMajor,  \
                        musaDevAttrComputeCapabilityMinor)

/* These two go around the x of `x.major` or `x->major`, and of `x.ptxVersion`. One that is not the
   toolkit's comes out as it is. */
#ifdef __cplusplus
#define MUSAPORT_CARD(...) ::musaport_device_card((__VA_ARGS__), 0)
#define MUSAPORT_KERNEL_CARD(...) ::musaport_kernel_card((__VA_ARGS__), MUSAPORT_RUNTIME_CARD, 0)

extern "C++" {
/* For an overload that needs a member which only the toolkit's struct has. The result is const, so
   that std::tie and other references take its members. */
template <typename musaport_member_t>
struct musaport_if {
  typedef const musaport_card type;
};

template <typename musaport_t>
MUSAPORT_CARD_FUNCTION auto musaport_device_card(musaport_t &&musaport_object, int) ->
    typename musaport_if<decltype(musaport_object.totalConstMem)>::type {
  return musaport_card_for(musaport_object.major, musaport_object.minor);
}
template <typename musaport_t>
MUSAPORT_CARD_FUNCTION auto musaport_device_card(musaport_t &&musaport_pointer, int) ->
    typename musaport_if<decltype(musaport_pointer->totalConstMem)>::type {
  return musaport_card_for(musaport_pointer->major, musaport_pointer->minor);
}
template <typename musaport_t>
MUSAPORT_CARD_FUNCTION constexpr musaport_t musaport_device_card(musaport_t &&musaport_object,
                                                                 long) {
  return static_cast<musaport_t &&>(musaport_object);
}
template <typename musaport_t>
auto musaport_kernel_card(musaport_t &&musaport_object, musaport_card musaport_current, int) ->
    typename musaport_if<decltype(musaport_object.localSizeBytes)>::type {
  return (void)musaport_object, musaport_current;
}
template <typename musaport_t>
auto musaport_kernel_card(musaport_t &&musaport_pointer, musaport_card musaport_current, int) ->
    typename musaport_if<decltype(musaport_pointer->localSizeBytes)>::type {
  return (void)musaport_pointer, musaport_current;
}
template <typename musaport_t>
musaport_t musaport_kernel_card(musaport_t &&musaport_object, musaport_card, long) {
  return static_cast<musaport_t &&>(musaport_object);
}
}
#else
/* C has no overloads. Both choices of these built-ins must compile, whichever is taken. */
#define MUSAPORT_IF_POINTER(x, then, otherwise)                                                    \
  __builtin_choose_expr(__builtin_classify_type(x) == __builtin_classify_type(""), then, otherwise)
#define MUSAPORT_OBJECT(x) MUSAPORT_IF_POINTER(x, *MUSAPORT_IF_POINTER(x, x, ""), x)
#define MUSAPORT_IF_A(type, x, then, otherwise)                                                    \
  __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(MUSAPORT_OBJECT(x)), struct type), \
                        then, otherwise)
#define MUSAPORT_SHOWN(type, x, card)                                                              \
  MUSAPORT_IF_A(type, x,                                                                           \
                MUSAPORT_IF_POINTER(x, (__extension__(struct musaport_card[]){card}), card), x)

#define MUSAPORT_CARD(...)                                                                         \
  MUSAPORT_SHOWN(musaDeviceProp, (__VA_ARGS__), __extension__({                                    \
                   const __auto_type musaport_own =                                                \
                       MUSAPORT_IF_A(musaDeviceProp, (__VA_ARGS__),                                \
                                     MUSAPORT_OBJECT((__VA_ARGS__)), musaport_card_for(0, 0));     \
                   musaport_card_for(musaport_own.major, musaport_own.minor);                      \
                 }))
#define MUSAPORT_KERNEL_CARD(...)                                                                  \
  MUSAPORT_SHOWN(musaFuncAttributes, (__VA_ARGS__), ((void)(__VA_ARGS__), MUSAPORT_RUNTIME_CARD))
#endif

#endif
#endif
