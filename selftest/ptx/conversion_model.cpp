#include "float_model.h"

#include <algorithm>

namespace ptxcheck {
namespace {

Model packModel(const Form &form) {
  return [lane = IntegerType(form.types[0]), word = IntegerType("s32")](Words &w, unsigned) {
    const auto packed = [&](Bits bits) { return lane.bitsOf(lane.clamp(word.valueOf(bits))); };
    w.out[0] =
        lowBits(packed(w.in[1]) | packed(w.in[0]) << lane.width | w.in[2] << (2 * lane.width), 32);
    return true;
  };
}

Model toIntegerModel(const Form &form) {
  const IntegerType to(form.types[0]);
  if (isInteger(form.types[1]))
    return
        [to, from = IntegerType(form.types[1]), saturates = form.has("sat")](Words &w, unsigned) {
          w.out[0] = to.inRegister(
              to.bitsOf(saturates ? to.clamp(from.valueOf(w.in[0])) : from.valueOf(w.in[0])));
          return true;
        };
  return [to, from = formatOf(form.types[1]), mode = roundingOf(form),
          ftz = form.has("ftz")](Words &w, unsigned) {
    const Real x(ftz ? from.flushed(w.in[0]) : w.in[0], from);
    mpfr_rint(x.get(), x.get(), mode);
    Wide value = from.width == 64 || to.width == 64 ? Wide{1} << (to.width - 1) : 0;
    if (!mpfr_nan_p(x.get()))
      value =
          to.clamp(static_cast<Wide>(std::clamp(mpfr_get_ld(x.get(), MPFR_RNDN), -1e30L, 1e30L)));
    w.out[0] = to.inRegister(to.bitsOf(value));
    return true;
  };
}

/// ue8m0 is a bare exponent: 2 to the power of its value less 127, or NaN for 255.
Bits toScale(const Real &x, const Finish &finish) {
  if (mpfr_nan_p(x.get()))
    return 255;
  long field = mpfr_inf_p(x.get()) ? 255 : 0;
  if (mpfr_regular_p(x.get()))
    field = mpfr_get_exp(x.get()) + 126 +
            (finish.mode == MPFR_RNDU && mpfr_min_prec(x.get()) > 1 ? 1 : 0);
  return static_cast<Bits>(std::clamp(field, 0L, finish.satfinite ? 254L : 255L));
}

} // namespace

Model conversionModel(const Form &form) {
  if (form.opcode != "cvt")
    return {};
  if (form.has("pack"))
    return packModel(form);
  const std::string &to = form.types[0];
  const std::string &from = form.types[1];
  if (isInteger(to))
    return toIntegerModel(form);
  const Finish finish(form, to);
  if (isInteger(from))
    return [finish, type = IntegerType(from)](Words &w, unsigned) {
      Real x;
      mpfr_set_ld(x.get(), static_cast<long double>(type.valueOf(w.in[0])), MPFR_RNDN);
      w.out[0] = finish.apply(x);
      return true;
    };
  const bool makesWhole = form.has("rni") || form.has("rzi") || form.has("rmi") || form.has("rpi");
  // On the way to fp16, .ftz has no effect.
  return [=, format = formatOf(from), lanes = to.ends_with("x2") ? 2U : 1U,
          hasTwoSources = form.sources.size() == 2,
          ftz = form.has("ftz") && from == "f32" && to != "f16",
          padding = to == "tf32" ? 13U : 0U](Words &w, unsigned) {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      // The first of two sources goes to the upper half.
      const Bits bits = hasTwoSources ? w.in.at(1 - lane)
                                      : lowBits(w.in[0] >> (lane * format.width), format.width);
      if (format.top == Format::Top::Finite && bits >= 2 * format.signBit())
        return false;
      if (finish.mode == MPFR_RNDNA && format.isNan(bits)) {
        // A NaN just loses its low bits, and .satfinite steps back from whatever is left.
        w.out[0] = ((bits >> padding) - (finish.satfinite ? 1 : 0)) << padding;
        return true;
      }
      Real x(ftz ? format.flushed(bits) : bits, format);
      if (format.fractionBits == 0 && bits != 255)
        mpfr_set_ui_2exp(x.get(), 1, static_cast<long>(bits) - 127, MPFR_RNDN);
      if (makesWhole)
        mpfr_rint(x.get(), x.get(), finish.mode);
      w.out[0] |= (finish.format.fractionBits == 0 ? toScale(x, finish) : finish.apply(x))
                  << (padding + (lane * finish.format.width));
    }
    return true;
  };
}

} // namespace ptxcheck
