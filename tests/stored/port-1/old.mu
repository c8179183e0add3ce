#include "musaport_support/integers.h"
__global__ void old(unsigned *p) {
  /* asm("lop3.b32 %0, %0, %1, %2, 0xCA;" : "+r"(p[0]) : "r"(p[1]), "r"(p[2])); */
  p[0] = musaport::lop3<0xCA>(p[0], p[1], p[2]);
  /* asm("sub.cc.u32 %0, %0, %2; subc.u32 %1, %1, 0;" : "+r"(p[0]), "+r"(p[1]) : "r"(p[2])); */
  {
    unsigned ptx_out0 = p[0];
    unsigned ptx_out1 = p[1];
    const unsigned ptx_in2 = p[2];
    bool ptx_carry = false;
    ptx_out0 = musaport::sub_with_borrow<unsigned>(ptx_out0, ptx_in2, false, ptx_carry);
    ptx_out1 = ptx_out1 - 0u - ptx_carry;
    p[0] = ptx_out0;
    p[1] = ptx_out1;
  }
}
