/* MUSA code includes this for __half. What else it holds is unknown. */
#include <musa_fp16.h>
