#error "the musaport shim cannot provide <musa_burst.h>: it needs Moore Threads hardware"
