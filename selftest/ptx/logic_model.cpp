#include "model.h"

#include <algorithm>
#include <optional>

namespace ptxcheck {
namespace {

constexpr Bits none = 0xFFFFFFFF;

bool bit(Bits value, Bits place) {
  return place < 64 && (value >> place & 1U) != 0;
}

/// The result's bit i, for the instructions that the ISA defines bit by bit.
using BitRule = std::function<bool(const std::array<Bits, 8> &, Bits i)>;

BitRule permuteRule(const Form &form) {
  // The source byte for result bytes 3, 2, 1 and 0, by c & 3.
  static const std::map<std::string, std::array<const char *, 4>> modes{
      {"f4e", {"3210", "4321", "5432", "6543"}}, {"b4e", {"5670", "6701", "7012", "0123"}},
      {"rc8", {"0000", "1111", "2222", "3333"}}, {"ecl", {"3210", "3211", "3222", "3333"}},
      {"ecr", {"0000", "1110", "2210", "3210"}}, {"rc16", {"1010", "3232", "1010", "3232"}}};
  const auto mode = modes.find(form.name.substr(form.name.rfind('.') + 1));
  return [mode](const auto &in, Bits i) {
    const Bits selector = mode != modes.end()
                              ? static_cast<Bits>(mode->second.at(in[2] & 3U)[3 - (i / 8)] - '0')
                              : in[2] >> (i / 8 * 4);
    return bit(in[1] << 32U | in[0], ((selector & 7U) * 8) + (bit(selector, 3) ? 7 : i % 8));
  };
}

BitRule bitRule(const Form &form) {
  const Bits top = widthOf(form.types[0]) - 1;
  // The 64-bit bfe and bfi read all of a start and a length, the others only 8 bits.
  const Bits bounds = top == 63 ? 0xFFFFFFFF : 0xFF;
  const bool isSigned = form.types[0][0] == 's';
  const auto limited = [clamps = form.has("clamp")](Bits count) {
    return clamps ? std::min<Bits>(count, 32) : count & 31U;
  };
  const std::map<std::string, BitRule> rules{
      {"and", [](const auto &in, Bits i) { return bit(in[0], i) && bit(in[1], i); }},
      {"or", [](const auto &in, Bits i) { return bit(in[0], i) || bit(in[1], i); }},
      {"xor", [](const auto &in, Bits i) { return bit(in[0], i) != bit(in[1], i); }},
      {"not", [](const auto &in, Bits i) { return !bit(in[0], i); }},
      {"cnot", [](const auto &in, Bits i) { return i == 0 && in[0] == 0; }},
      {"mov", [](const auto &in, Bits i) { return bit(in[0], i); }},
      {"selp", [](const auto &in, Bits i) { return bit(in[in[2] != 0 ? 0 : 1], i); }},
      {"brev", [=](const auto &in, Bits i) { return bit(in[0], top - i); }},
      {"lop3",
       [](const auto &in, Bits i) {
         return bit(in[3], (4U * bit(in[0], i)) + (2U * bit(in[1], i)) + bit(in[2], i));
       }},
      {"shl", [](const auto &in, Bits i) { return i >= in[1] && bit(in[0], i - in[1]); }},
      {"shr",
       [=](const auto &in, Bits i) {
         return i + in[1] <= top ? bit(in[0], i + in[1]) : isSigned && bit(in[0], top);
       }},
      {"shf",
       [=, isLeft = form.has("l")](const auto &in, Bits i) {
         return bit(in[1] << 32U | in[0], isLeft ? 32 + i - limited(in[2]) : i + limited(in[2]));
       }},
      {"prmt", permuteRule(form)},
      {"bfe",
       [=](const auto &in, Bits i) {
         const Bits place = in[1] & bounds;
         const Bits length = in[2] & bounds;
         if (i < length && place + i <= top)
           return bit(in[0], place + i);
         return isSigned && length != 0 && bit(in[0], std::min(place + length - 1, top));
       }},
      {"bfi",
       [=](const auto &in, Bits i) {
         const Bits place = in[2] & bounds;
         return i >= place && i - place < (in[3] & bounds) ? bit(in[0], i - place) : bit(in[1], i);
       }},
      {"bmsk", [=](const auto &in,
                   Bits i) { return i >= limited(in[0]) && i < limited(in[0]) + limited(in[1]); }},
      {"szext",
       [=](const auto &in, Bits i) {
         return i < limited(in[1]) ? bit(in[0], i) : isSigned && bit(in[0], limited(in[1]) - 1);
       }},
  };
  return rules.contains(form.opcode) ? rules.at(form.opcode) : BitRule();
}

std::optional<Bits> findNthSet(Bits mask, Bits base, Wide offset) {
  if (base > 31 || offset == -0x80000000LL)
    return std::nullopt;
  if (offset == 0)
    return bit(mask, base) ? base : none;
  Wide count = (offset < 0 ? -offset : offset) - 1;
  for (auto place = static_cast<int>(base); place >= 0 && place < 32; place += offset > 0 ? 1 : -1)
    if (bit(mask, static_cast<Bits>(place)) && count-- == 0)
      return place;
  return none;
}

} // namespace

Model logicModel(const Form &form) {
  const unsigned width = widthOf(form.types[0]);
  if (const BitRule rule = bitRule(form))
    return [=](Words &w, unsigned) {
      for (Bits i = 0; i < width; ++i)
        w.out[0] |= Bits{rule(w.in, i)} << i;
      return true;
    };
  if (form.opcode == "fns")
    return [](Words &w, unsigned) {
      const auto place = findNthSet(w.in[0], w.in[1], IntegerType("s32").valueOf(w.in[2]));
      w.out[0] = place.value_or(0);
      return place.has_value();
    };
  if (!form.isOneOf({"popc", "clz", "bfind"}))
    return {};
  return [=](Words &w, unsigned) {
    const bool sign = form.types[0][0] == 's' && bit(w.in[0], width - 1);
    Bits highest = none;
    Bits count = 0;
    for (Bits i = 0; i < width; ++i) {
      count += bit(w.in[0], i) ? 1 : 0;
      highest = bit(w.in[0], i) != sign ? i : highest;
    }
    if (form.opcode == "bfind")
      w.out[0] = form.has("shiftamt") && highest != none ? width - 1 - highest : highest;
    else
      w.out[0] = form.opcode == "popc" ? count : highest == none ? width : width - 1 - highest;
    return true;
  };
}

} // namespace ptxcheck
