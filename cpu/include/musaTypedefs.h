/* The types of pointers to the functions of the driver API are not modelled. */
#include <musa.h>
