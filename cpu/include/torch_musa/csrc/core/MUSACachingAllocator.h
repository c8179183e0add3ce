#include <musaport_cpu/torch/device.h>
