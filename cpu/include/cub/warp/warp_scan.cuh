#include <musaport_cpu/cub/collectives.h>
