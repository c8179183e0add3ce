#include "float_model.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace ptxcheck {
namespace {

Model atomicModel(const Form &form) {
  const std::string &type = form.types[0];
  Model operation;
  for (const std::string name : {"add", "min", "max", "and", "or", "xor"})
    if (form.has(name))
      operation = makeModel(Form(std::string(name).append(".").append(type)));
  return [=](Words &w, unsigned lane) {
    Words scratch = w;
    const Bits old = w.in[0];
    const Bits b = w.in[1];
    if (operation)
      operation(scratch, lane);
    else if (form.has("inc"))
      scratch.out[0] = old >= b ? 0 : old + 1;
    else if (form.has("dec"))
      scratch.out[0] = old == 0 || old > b ? b : old - 1;
    else
      scratch.out[0] = form.has("exch") ? b : old == b ? w.in[2] : old;
    w.in[0] = scratch.out[0];
    w.out[0] = form.opcode == "atom" ? old : 0;
    // Whether fp32 atomics flush subnormals depends on the memory.
    return type != "f32" || std::ranges::all_of(std::array{old, b, w.in[0]}, [](Bits x) {
             return formatOf("f32").flushed(x) == x;
           });
  };
}

} // namespace

Model memoryModel(const Form &form) {
  if (form.isOneOf({"atom", "red"}))
    return atomicModel(form);
  if (!form.reachesMemory())
    return {};
  return [type = IntegerType(form.types[0]), count = form.vectorSize(),
          stores = form.opcode == "st"](Words &w, unsigned) {
    const std::size_t size = type.width / 8;
    for (std::size_t i = 0; i < count; ++i) {
      if (stores) {
        std::memcpy(reinterpret_cast<char *>(w.out.data()) + (i * size), &w.in.at(i), size);
      } else {
        std::memcpy(&w.out.at(i), reinterpret_cast<const char *>(w.in.data()) + (i * size), size);
        w.out.at(i) = type.inRegister(w.out.at(i));
      }
    }
    return true;
  };
}

Model warpModel(const Form &form) {
  if (form.opcode == "vote")
    return [form](Words &w, unsigned) {
      const Bits votes = lowBits(w.in[7], 32);
      const bool all = votes == 0xFFFFFFFF;
      w.out[0] = form.has("ballot") ? votes
                                    : Bits{form.has("all")   ? all
                                           : form.has("any") ? votes != 0
                                                             : all || votes == 0};
      return true;
    };
  if (form.opcode == "mov" && !form.literals.empty())
    return [name = form.literals.at(1)](Words &w, unsigned lane) {
      for (unsigned other = 0; other < 32; ++other) {
        const bool isSet = other == lane
                               ? name.ends_with("e") || name.ends_with("eq")
                               : name.find(other < lane ? "_l" : "_g") != std::string::npos;
        w.out[0] |= Bits{isSet} << other;
      }
      w.out[0] = name == "%laneid" ? lane : w.out[0];
      return true;
    };
  if (form.opcode != "shfl")
    return {};
  return [form](Words &w, unsigned thread) {
    const auto lane = static_cast<int>(thread);
    const auto by = static_cast<int>(w.in[1] & 31U);
    const auto segment = static_cast<int>(w.in[2] >> 8U & 31U);
    const int minLane = lane & segment;
    const int maxLane = minLane | (static_cast<int>(w.in[2] & 31U) & ~segment);
    const int source = form.has("up")     ? lane - by
                       : form.has("down") ? lane + by
                       : form.has("bfly") ? lane ^ by
                                          : minLane | (by & ~segment);
    const bool isValid = form.has("up") ? source >= maxLane : source <= maxLane;
    w.out[0] = lowBits(w.in[0] + (isValid ? static_cast<Bits>(source - lane) * laneStep : 0), 32);
    w.out[1] = form.hasTwoResults && isValid;
    return true;
  };
}

Model makeModel(const Form &form) {
  for (const auto make : {warpModel, memoryModel, conversionModel, comparisonModel, integerModel,
                          logicModel, floatModel})
    if (Model model = make(form))
      return model;
  throw std::runtime_error("no model for " + form.text);
}

} // namespace ptxcheck
