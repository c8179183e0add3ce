#include <musa_fp4.h>
