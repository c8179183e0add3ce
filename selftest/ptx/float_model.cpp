#include "float_model.h"

#include <algorithm>

namespace ptxcheck {

Format formatOf(const std::string &type) {
  using enum Format::Top;
  static const std::map<std::string, Format> formats{{"f16", {5, 10}},
                                                     {"bf16", {8, 7}},
                                                     {"tf32", {8, 10}},
                                                     {"f32", {8, 23}},
                                                     {"f64", {11, 52}},
                                                     {"e5m2", {5, 2}},
                                                     {"e4m3", {4, 3, NanOnly}},
                                                     {"e2m1", {2, 1, Finite}},
                                                     {"e2m3", {2, 3, Finite, 8}},
                                                     {"e3m2", {3, 2, Finite, 8}},
                                                     {"ue8m0", {8, 0, NanOnly, 8}}};
  return formats.at(type.substr(0, type.find("x2")));
}

Bits Format::largest() const {
  return signBit() - 1 - (top == Top::Ieee ? Bits{1} << fractionBits : top == Top::NanOnly ? 1 : 0);
}

bool Format::isNan(Bits bits) const {
  return (bits & (signBit() - 1)) > largest() + (top == Top::Ieee ? 1 : 0);
}

Bits Format::flushed(Bits bits) const {
  return (bits & (signBit() - 1)) >> fractionBits == 0 ? bits & signBit() : bits;
}

Real::Real(Bits bits, const Format &format) : Real() {
  const Bits size = bits & (format.signBit() - 1);
  const auto field = static_cast<long>(size >> format.fractionBits);
  const long bias = (1L << (format.exponentBits - 1)) - 1;
  if (format.isNan(bits))
    mpfr_set_nan(value_);
  else if (size > format.largest())
    mpfr_set_inf(value_, 1);
  else
    mpfr_set_ui_2exp(value_,
                     lowBits(size, format.fractionBits) +
                         (field != 0 ? Bits{1} << format.fractionBits : 0),
                     std::max(field, 1L) - bias - format.fractionBits, MPFR_RNDN);
  mpfr_setsign(value_, value_, (bits & format.signBit()) != 0, MPFR_RNDN);
}

void Real::markInexact(int ternary) {
  if (ternary != 0 && mpfr_min_prec(value_) < precision)
    mpfr_signbit(value_) ? mpfr_nextbelow(value_) : mpfr_nextabove(value_);
}

Bits Real::encode(const Format &format, mpfr_rnd_t mode, bool keepsFinite) const {
  if (mpfr_nan_p(value_))
    return format.signBit() - 1;
  const Bits sign = mpfr_signbit(value_) ? format.signBit() : 0;
  if (mpfr_zero_p(value_))
    return sign;
  const long lowest = 2 - (1L << (format.exponentBits - 1));
  const long exponent = mpfr_inf_p(value_) ? 1L << 20 : std::max(mpfr_get_exp(value_) - 1, lowest);
  Bits size = format.signBit();
  if (exponent - lowest < 1L << format.exponentBits) {
    const Real steps;
    mpfr_mul_2si(steps.get(), value_, format.fractionBits - exponent, MPFR_RNDN);
    mode == MPFR_RNDNA ? mpfr_round(steps.get(), steps.get())
                       : mpfr_rint(steps.get(), steps.get(), mode);
    mpfr_abs(steps.get(), steps.get(), MPFR_RNDN);
    size = (static_cast<Bits>(exponent - lowest) << format.fractionBits) +
           mpfr_get_ui(steps.get(), MPFR_RNDN);
  }
  const bool roundsInwards =
      !mpfr_inf_p(value_) && (mode == MPFR_RNDZ || mode == (sign != 0 ? MPFR_RNDU : MPFR_RNDD));
  return sign | std::min(size, format.largest() + (keepsFinite || roundsInwards ? 0 : 1));
}

mpfr_rnd_t roundingOf(const Form &form) {
  if (form.has("rz") || form.has("rzi"))
    return MPFR_RNDZ;
  if (form.has("rm") || form.has("rmi"))
    return MPFR_RNDD;
  if (form.has("rp") || form.has("rpi"))
    return MPFR_RNDU;
  return form.has("rna") ? MPFR_RNDNA : MPFR_RNDN;
}

Finish::Finish(const Form &form, const std::string &type)
    : format(formatOf(type)), mode(roundingOf(form)),
      ftz(form.has("ftz") && (form.opcode != "cvt" || type == "f32")), sat(form.has("sat")),
      relu(form.has("relu")), satfinite(form.has("satfinite")) {}

Bits Finish::apply(Real &value) const {
  const bool isNan = mpfr_nan_p(value.get());
  if ((sat && isNan) || ((sat || relu) && !isNan && mpfr_signbit(value.get())))
    mpfr_set_zero(value.get(), 1);
  if (sat && mpfr_cmp_ui(value.get(), 1) > 0)
    mpfr_set_ui(value.get(), 1, MPFR_RNDN);
  // An fp32 or fp16 result is rounded to its full precision, whatever its exponent, and then
  // flushed.
  if (ftz && (format.width == 32 || format.fractionBits == 10) && mpfr_regular_p(value.get())) {
    const unsigned scale = format.width == 32 ? 64 : 4;
    const Real scaled;
    mpfr_mul_2si(scaled.get(), value.get(), scale, MPFR_RNDN);
    const Bits rounded = scaled.encode(format, mode);
    if ((rounded & (format.signBit() - 1)) >> format.fractionBits <= scale)
      return rounded & format.signBit();
  }
  const Bits bits = value.encode(format, mode, satfinite);
  return ftz ? format.flushed(bits) : bits;
}

namespace {

using Operation = std::function<int(mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_rnd_t)>;

Operation unary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [=](mpfr_ptr d, mpfr_ptr a, mpfr_ptr, mpfr_ptr, mpfr_rnd_t mode) {
    return function(d, a, mode);
  };
}

Operation binary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [=](mpfr_ptr d, mpfr_ptr a, mpfr_ptr b, mpfr_ptr, mpfr_rnd_t mode) {
    return function(d, a, b, mode);
  };
}

/// MPFR passes over one NaN and puts -0 below +0, as PTX does.
Operation extreme(const Form &form) {
  return [isMin = form.opcode == "min", keepsNan = form.has("NaN"), xorsign = form.has("xorsign")](
             mpfr_ptr d, mpfr_ptr a, mpfr_ptr b, mpfr_ptr, mpfr_rnd_t mode) {
    const bool sign = (mpfr_signbit(a) != 0) != (mpfr_signbit(b) != 0);
    for (mpfr_ptr operand : {a, b})
      mpfr_setsign(operand, operand, !xorsign && mpfr_signbit(operand), mode);
    isMin ? mpfr_min(d, a, b, mode) : mpfr_max(d, a, b, mode);
    if (keepsNan && mpfr_unordered_p(a, b))
      mpfr_set_nan(d);
    return xorsign ? mpfr_setsign(d, d, sign, mode) : 0;
  };
}

Operation operationOf(const Form &form) {
  const std::map<std::string, Operation> operations{
      {"add", binary(mpfr_add)},
      {"sub", binary(mpfr_sub)},
      {"mul", binary(mpfr_mul)},
      {"div", binary(mpfr_div)},
      {"fma", mpfr_fma},
      {"mad", mpfr_fma},
      {"sqrt", unary(mpfr_sqrt)},
      {"abs", unary(mpfr_abs)},
      {"neg", unary(mpfr_neg)},
      {"ex2", unary(mpfr_exp2)},
      {"lg2", unary(mpfr_log2)},
      {"sin", unary(mpfr_sin)},
      {"cos", unary(mpfr_cos)},
      {"tanh", unary(mpfr_tanh)},
      {"min", extreme(form)},
      {"max", extreme(form)},
      {"rcp", [](mpfr_ptr d, mpfr_ptr a, mpfr_ptr, mpfr_ptr,
                 mpfr_rnd_t mode) { return mpfr_ui_div(d, 1, a, mode); }},
      {"rsqrt",
       [](mpfr_ptr d, mpfr_ptr a, mpfr_ptr, mpfr_ptr, mpfr_rnd_t mode) {
         return mpfr_zero_p(a) ? mpfr_ui_div(d, 1, a, mode) : mpfr_rec_sqrt(d, a, mode);
       }},
      {"copysign", [](mpfr_ptr d, mpfr_ptr a, mpfr_ptr b, mpfr_ptr,
                      mpfr_rnd_t mode) { return mpfr_copysign(d, b, a, mode); }},
  };
  return operations.contains(form.opcode) ? operations.at(form.opcode) : Operation();
}

} // namespace

Model floatModel(const Form &form) {
  const Operation operation = operationOf(form);
  if (!operation || isInteger(form.types[0]))
    return {};
  const Finish finish(form, form.types[0]);
  std::vector<Format> formats(3, finish.format);
  std::ranges::transform(form.sources, formats.begin(), formatOf);
  // The fp64 estimates read only the upper word of their operand.
  const Bits read =
      finish.ftz && form.has("approx") && form.has("f64") ? ~Bits{0} << 32U : ~Bits{0};
  return [=, width = widthOf(form.types[0])](Words &w, unsigned) {
    for (unsigned at = 0; at < width; at += finish.format.width) {
      const auto lane = [&](std::size_t i) {
        const Bits bits = lowBits(w.in.at(i) >> at, formats[i].width) & read;
        return finish.ftz ? formats[i].flushed(bits) : bits;
      };
      const Real a(lane(0), formats[0]);
      const Real b(lane(1), formats[1]);
      const Real c(lane(2), formats[2]);
      Real result;
      result.markInexact(operation(result.get(), a.get(), b.get(), c.get(), MPFR_RNDZ));
      if (mpfr_zero_p(result.get()) && finish.mode == MPFR_RNDD) // The sign of an exact zero.
        operation(result.get(), a.get(), b.get(), c.get(), MPFR_RNDD);
      w.out[0] |= finish.apply(result) << at;
    }
    return true;
  };
}

} // namespace ptxcheck
