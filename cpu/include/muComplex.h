/* Complex numbers as pairs, for C and C++. */
#ifndef MU_COMPLEX_H_
#define MU_COMPLEX_H_

#include <vector_functions.h>

typedef float2 muFloatComplex;
typedef float2 muComplex;
typedef double2 muDoubleComplex;

/* clang-format off */
#define MUSAPORT_CPU_COMPLEX(C, Real, f) \
  static MUSAPORT_CPU_ANYWHERE C make_##C(Real real, Real imaginary) { return make_##Real##2(real, imaginary); } \
  static MUSAPORT_CPU_ANYWHERE Real muCreal##f(C a) { return a.x; } \
  static MUSAPORT_CPU_ANYWHERE Real muCimag##f(C a) { return a.y; } \
  static MUSAPORT_CPU_ANYWHERE Real muCabs##f(C a) { return __builtin_hypot##f(a.x, a.y); } \
  static MUSAPORT_CPU_ANYWHERE C muConj##f(C a) { return make_##C(a.x, -a.y); } \
  static MUSAPORT_CPU_ANYWHERE C muCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
  static MUSAPORT_CPU_ANYWHERE C muCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
  static MUSAPORT_CPU_ANYWHERE C muCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
  static MUSAPORT_CPU_ANYWHERE C muCfma##f(C a, C b, C c) { return muCadd##f(muCmul##f(a, b), c); } \
  static MUSAPORT_CPU_ANYWHERE C muCdiv##f(C a, C b) { \
    /* Dividing by the length twice keeps its square from overflowing. */ \
    const Real length = muCabs##f(b); \
    const C turned = muCmul##f(a, make_##C(b.x / length, -b.y / length)); \
    return make_##C(turned.x / length, turned.y / length); \
  }
MUSAPORT_CPU_COMPLEX(muFloatComplex, float, f)
MUSAPORT_CPU_COMPLEX(muDoubleComplex, double, )
#undef MUSAPORT_CPU_COMPLEX

static MUSAPORT_CPU_ANYWHERE muComplex make_muComplex(float real, float imaginary) { return make_float2(real, imaginary); }
static MUSAPORT_CPU_ANYWHERE muDoubleComplex muComplexFloatToDouble(muFloatComplex a) { return make_double2(a.x, a.y); }
static MUSAPORT_CPU_ANYWHERE muFloatComplex muComplexDoubleToFloat(muDoubleComplex a) { return make_float2((float)a.x, (float)a.y); }
/* clang-format on */

#endif
