/* The SDK that both toolkits present themselves as. Their scripts read this file too. */
#ifndef MUSAPORT_SDK_VERSION
#define MUSAPORT_SDK_MAJOR 5
#define MUSAPORT_SDK_MINOR 2
#define MUSAPORT_SDK_VERSION 50200
#endif
