/* MUSA's umbrella header; CUDA has none. */
#include <musolverDn.h>
