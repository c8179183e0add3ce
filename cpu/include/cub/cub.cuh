#include <musaport_cpu/cub/block_io.h>
#include <musaport_cpu/cub/collectives.h>
