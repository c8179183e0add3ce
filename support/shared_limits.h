/* From musaport: the emulations of PTX's carry flag and named barriers take some of a block's
   shared memory. A program that asks how much a block has gets what is left, so that it can launch
   a kernel with all of it. NVIDIA's cards keep their instructions, and so all their memory. */
#ifndef MUSAPORT_SUPPORT_SHARED_LIMITS_H
#define MUSAPORT_SUPPORT_SHARED_LIMITS_H

#if defined(__NVCC__) && !defined(MUSAPORT_AS)
#define MUSAPORT_SHARED_LEFT(taken, limit) (limit)
#else
#define MUSAPORT_SHARED_LEFT(taken, limit) ((limit) - (taken))
#endif

#ifdef __cplusplus
/* Calls the toolkit's function for a device's attribute. */
extern "C++" template <typename musaport_query_t, typename musaport_attribute_t>
auto musaport_ask_shared_left(int musaport_taken, musaport_query_t musaport_query,
                              int *musaport_limit, musaport_attribute_t musaport_attribute,
                              int musaport_device)
    -> decltype(musaport_query(musaport_limit, musaport_attribute, musaport_device)) {
  const auto musaport_status = musaport_query(musaport_limit, musaport_attribute, musaport_device);
  if (musaport_status == 0)
    *musaport_limit = MUSAPORT_SHARED_LEFT(musaport_taken, *musaport_limit);
  return static_cast<void>(musaport_taken), musaport_status;
}
#endif

#endif
