#include <musa_pipeline.h>
