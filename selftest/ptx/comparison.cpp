#include "comparison.h"

#include "float_model.h"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace ptxcheck {
namespace {

/// All NaNs are the same. `isRough` allows for the error bounds of approximate instructions.
bool isSameFloat(const Form &form, const Format &format, Bits want, Bits got, bool isRough) {
  if (format.isNan(want) || format.isNan(got))
    return format.isNan(want) && format.isNan(got);
  if (want == got || !(form.has("approx") || form.has("full")))
    return want == got;
  if (std::max(want, got) - std::min(want, got) <= 2)
    return true;
  const double x = mpfr_get_d(Real(want, format).get(), MPFR_RNDN);
  const double y = mpfr_get_d(Real(got, format).get(), MPFR_RNDN);
  return isRough && std::abs(x - y) <= (std::abs(x) + 0.01) / (format.width == 16 ? 64 : 1024);
}

bool isSame(const Form &form, Words want, Words got, bool isRough) {
  if (const std::string type = comparedFloatType(form); !type.empty()) {
    const Format format = formatOf(type);
    const unsigned padding = type == "tf32" ? 13 : 0;
    for (const auto member : {&Words::in, &Words::out}) {
      for (unsigned at = padding;
           at < widthOf(type) && (member == &Words::out || form.reachesMemory());
           at += format.width) {
        const Bits mask = lowBits(~Bits{0}, format.width) << at;
        if (!isSameFloat(form, format, ((want.*member)[0] & mask) >> at,
                         ((got.*member)[0] & mask) >> at, isRough))
          return false;
        (got.*member)[0] = ((got.*member)[0] & ~mask) | ((want.*member)[0] & mask);
      }
    }
  }
  return want.in == got.in && want.out == got.out;
}

} // namespace

bool isBeyondBounds(const Form &form, const Words &words) {
  const auto exponent = [&](std::size_t i) { return words.in.at(i) >> 23U & 0xFFU; };
  return (form.isOneOf({"sin", "cos"}) && exponent(0) > 130) ||
         (form.opcode == "div" && form.has("approx") && exponent(1) > 252);
}

std::string comparedFloatType(const Form &form) {
  const std::string &type = form.results.empty() ? form.types[0] : form.results[0];
  return isInteger(type) || form.isOneOf({"ld", "ldu", "st", "mov", "selp", "slct", "set"}) ? ""
                                                                                            : type;
}

std::size_t countWrong(const Form &form, const char *what, const std::vector<Words> &inputs,
                       const std::vector<Words> &want, const std::vector<Words> &got,
                       bool isRough) {
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if ((isRough && isBeyondBounds(form, inputs[i])) || isSame(form, want[i], got[i], isRough) ||
        wrong++ > 0)
      continue;
    std::cout << "FAILED " << form.text << " against " << what << std::hex << ": from";
    for (std::size_t source = 0; source < form.sources.size(); ++source)
      std::cout << ' ' << inputs[i].in.at(source);
    std::cout << ", want " << want[i].out[0] << ' ' << want[i].out[1] << ", got " << got[i].out[0]
              << ' ' << got[i].out[1] << std::dec << '\n';
  }
  return wrong;
}

} // namespace ptxcheck
