#include <musa_fp6.h>
