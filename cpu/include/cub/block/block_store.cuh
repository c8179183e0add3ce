#include <musaport_cpu/cub/block_io.h>
