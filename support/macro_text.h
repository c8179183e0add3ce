// From musaport: for an asm statement whose text comes from macros. Its port has code for each text
// that musaport has seen them give, and compares the texts while it is compiled.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MACRO_TEXT_H)
#define MUSAPORT_SUPPORT_MACRO_TEXT_H

#include "exports.h"

#include "enter.h"

MUSAPORT_CONSTEXPR(same_text)(const char *one, const char *other) {
  while (*one != 0 && *one == *other)
    ++one, ++other;
  return *one == *other;
}

#include "leave.h"
#endif
