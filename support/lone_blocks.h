// From musaport: this port's PTX takes each block for a cluster by itself. So a launch that asks
// for larger clusters gets no configuration, and fails. NVIDIA's cards keep their clusters.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_LONE_BLOCKS_H)
#define MUSAPORT_SUPPORT_LONE_BLOCKS_H

#include "guards.h"

#if defined(MUSAPORT_ON_SHIM) && !defined(MUSAPORT_AS)
#define MUSAPORT_IN_LONE_BLOCKS(...) __VA_ARGS__
#define MUSAPORT_DRIVER_IN_LONE_BLOCKS(...) __VA_ARGS__
#else
#define MUSAPORT_IN_LONE_BLOCKS(...)                                                               \
  musaport_in_lone_blocks(musaLaunchAttributeClusterDimension, __VA_ARGS__)
#define MUSAPORT_DRIVER_IN_LONE_BLOCKS(...)                                                        \
  musaport_in_lone_blocks(MU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, __VA_ARGS__)

#include <stdio.h>

#include "enter.h"

// The runtime and the driver name an attribute's value differently.
template <typename Attribute>
auto musaport_cluster_of(const Attribute &attribute) -> decltype(attribute.val.clusterDim) {
  return attribute.val.clusterDim;
}
template <typename Attribute>
auto musaport_cluster_of(const Attribute &attribute) -> decltype(attribute.value.clusterDim) {
  return attribute.value.clusterDim;
}

template <typename Id, typename Configuration>
Configuration *musaport_in_lone_blocks(Id id, Configuration *launch) {
  for (unsigned i = 0; launch != nullptr && i < launch->numAttrs; ++i) {
    const auto cluster = musaport_cluster_of(launch->attrs[i]);
    if (launch->attrs[i].id == id && cluster.x * cluster.y * cluster.z > 1) {
      fputs("musaport: a cluster of several blocks has no port to MUSA\n", stderr);
      return nullptr;
    }
  }
  return launch;
}

#include "leave.h"
#endif
#endif
