#include "float_model.h"

namespace ptxcheck {
namespace {

/// The orders for which a relation holds, of < = > and ? for unordered.
std::string ordersOf(const Form &form) {
  static const std::map<std::string, std::string> relations{
      {"eq", "="},   {"ne", "<>"},   {"lt", "<"},   {"le", "<="},   {"gt", ">"},    {"ge", ">="},
      {"lo", "<"},   {"ls", "<="},   {"hi", ">"},   {"hs", ">="},   {"equ", "=?"},  {"neu", "<>?"},
      {"ltu", "<?"}, {"leu", "<=?"}, {"gtu", ">?"}, {"geu", ">=?"}, {"num", "<=>"}, {"nan", "?"}};
  for (const auto &[relation, orders] : relations)
    if (form.has(relation))
      return orders;
  return ">="; // slct
}

using Compare = std::function<bool(Bits, Bits)>;

Compare comparisonOf(const Form &form) {
  const std::string orders = ordersOf(form);
  const auto holds = [orders](char order) { return orders.find(order) != std::string::npos; };
  if (isInteger(form.types.back()))
    return [holds, type = IntegerType(form.types.back())](Bits a, Bits b) {
      return holds(type.valueOf(a) < type.valueOf(b)   ? '<'
                   : type.valueOf(a) > type.valueOf(b) ? '>'
                                                       : '=');
    };
  return [holds, format = formatOf(form.types.back()), ftz = form.has("ftz")](Bits a, Bits b) {
    const Real x(ftz ? format.flushed(a) : a, format);
    const Real y(ftz ? format.flushed(b) : b, format);
    if (mpfr_unordered_p(x.get(), y.get()))
      return holds('?');
    return holds(mpfr_less_p(x.get(), y.get()) ? '<' : mpfr_equal_p(x.get(), y.get()) ? '=' : '>');
  };
}

Model testModel(const Form &form) {
  return [form, format = formatOf(form.types[0])](Words &w, unsigned) {
    const Real x(w.in[0], format);
    const bool isSubnormal = format.flushed(w.in[0]) != w.in[0];
    const bool isFinite = mpfr_number_p(x.get()) != 0;
    const bool isNan = mpfr_nan_p(x.get());
    w.out[0] = (form.has("finite") && isFinite) || (form.has("infinite") && !isFinite && !isNan) ||
               (form.has("number") && !isNan) || (form.has("notanumber") && isNan) ||
               (form.has("normal") && isFinite && !isSubnormal) ||
               (form.has("subnormal") && isSubnormal);
    return true;
  };
}

} // namespace

Model comparisonModel(const Form &form) {
  if (form.opcode == "testp")
    return testModel(form);
  if (!form.isOneOf({"set", "setp", "slct"}))
    return {};
  const Compare compare = comparisonOf(form);
  if (form.opcode == "slct")
    return [compare](Words &w, unsigned) {
      w.out[0] = w.in.at(compare(w.in[2], 0) ? 0 : 1);
      return true;
    };
  const std::string &result = form.results[0];
  const bool isPair = form.types.back().ends_with("x2");
  const Bits yes = isInteger(result)
                       ? lowBits(~Bits{0}, isPair && result != "pred" ? 16 : widthOf(result))
                       : Real(0x3C00, formatOf("f16")).encode(formatOf(result), MPFR_RNDN);
  const char logic = form.has("and") ? '&' : form.has("or") ? '|' : form.has("xor") ? '^' : ' ';
  return [=, hasTwo = form.hasTwoResults](Words &w, unsigned) {
    const auto joined = [&, c = w.in[2] != 0](bool t) {
      return logic == '&' ? t && c : logic == '|' ? t || c : logic == '^' ? t != c : t;
    };
    const bool first =
        isPair ? compare(lowBits(w.in[0], 16), lowBits(w.in[1], 16)) : compare(w.in[0], w.in[1]);
    const bool second = joined(isPair ? compare(w.in[0] >> 16U, w.in[1] >> 16U) : !first);
    w.out[0] = (joined(first) ? yes : 0) | (isPair && !hasTwo && second ? yes << 16U : 0);
    w.out[1] = hasTwo && second;
    return true;
  };
}

} // namespace ptxcheck
