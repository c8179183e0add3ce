/* The SDK that both toolkits present themselves as. Their scripts read this file too. */
#ifndef MUSAPORT_SDK_NUMBER
#define MUSAPORT_SDK_MAJOR 5
#define MUSAPORT_SDK_MINOR 2
#define MUSAPORT_SDK_NUMBER 50200
#endif
