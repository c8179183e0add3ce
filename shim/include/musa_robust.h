#error "the musaport shim cannot provide <musa_robust.h>: it needs Moore Threads hardware"
