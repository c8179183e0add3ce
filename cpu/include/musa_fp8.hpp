#include <musa_fp8.h>
