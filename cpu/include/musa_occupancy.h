/* muThrust includes this. The model has none of the calculator that it declares on MUSA. */
#include <musa_runtime.h>
