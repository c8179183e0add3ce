#include "float_model.h"

#include <random>

namespace ptxcheck {
namespace {

std::vector<Bits> integerEdges(unsigned width) {
  std::vector<Bits> edges;
  for (const Bits value :
       {0U,  1U,  2U,   7U,   8U,   15U,  16U,     24U,     31U,     32U,       33U,
        63U, 64U, 127U, 128U, 255U, 256U, 0x7FFFU, 0x8000U, 0xFFFFU, 0x1000001U})
    edges.push_back(lowBits(value, width));
  const Bits sign = Bits{1} << (width - 1);
  for (const Bits value : {sign, sign - 1, sign + 1, ~Bits{0}, ~Bits{1}, ~Bits{127}, ~Bits{128}})
    edges.push_back(lowBits(value, width));
  return edges;
}

std::vector<Bits> floatEdges(const Format &format) {
  const Bits unit = Bits{1} << format.fractionBits;
  const Bits top = ((Bits{1} << format.exponentBits) - 1) * unit;
  const Bits one = (top / unit / 2) * unit;
  std::vector<Bits> edges;
  for (const Bits value : {Bits{0}, Bits{1}, unit - 1, unit, unit + 1, (2 * unit) - 1, one - 2,
                           top + 1, one - unit, one - 1, one, one + 1, one + (unit / 2),
                           one + unit + (unit / 4), top - 1, top, top + (unit / 2)})
    edges.insert(edges.end(), {value, value | (top + unit)});
  return edges;
}

class InputMaker {
public:
  explicit InputMaker(const Form &form) : form_(form) {
    for (const std::string &type : form.sources)
      edges_.push_back(isInteger(type) ? integerEdges(laneWidth(type))
                                       : floatEdges(formatOf(type)));
  }

  void addEdgePairs() {
    const std::size_t last = edges_.size() - 1;
    for (std::size_t first = 0; first < std::max<std::size_t>(last, 1) && !edges_.empty(); ++first)
      for (const Bits a : edges_[first])
        for (const Bits b : edges_[last])
          set(set(addRandom(), last, b), first, a);
  }

  /// Each narrow operand takes each of its values, in an order of its own.
  void addSweep() {
    std::vector<std::size_t> narrow;
    for (std::size_t i = 0; i < form_.sources.size(); ++i)
      if (form_.sources[i] != "pred" && laneWidth(form_.sources[i]) <= 16)
        narrow.push_back(i);
    std::array<Bits, 16> steps{};
    for (Bits &step : steps)
      step = engine_() | 1U;
    for (Bits value = 0; value < 0x10000 && !narrow.empty(); ++value) {
      Words &words = addRandom();
      for (const std::size_t i : narrow)
        words.in.at(i) =
            lowBits(lowBits(value * steps.at(i), 16) | (value * steps.at(i + 8) << 16U),
                    widthOf(form_.sources[i]));
    }
  }

  Words &addRandom() {
    Words &words = inputs.emplace_back();
    for (Bits &word : words.in)
      word = engine_();
    for (std::size_t i = 0; i < form_.sources.size(); ++i)
      set(words, i,
          i > 0 && engine_() % 8 == 0 ? words.in.at(i - 1) + (engine_() % 2) : randomLane(i));
    return words;
  }

  std::vector<Words> inputs;

private:
  static unsigned laneWidth(const std::string &type) {
    return widthOf(type) / (type.ends_with("x2") ? 2 : 1);
  }

  Words &set(Words &words, std::size_t index, Bits lane) {
    const std::string &type = form_.sources[index];
    const unsigned width = laneWidth(type);
    words.in.at(index) = lowBits(lane, width);
    if (type.ends_with("x2"))
      words.in.at(index) |= lowBits(engine_() % 2 == 0 ? lane : randomLane(index), width) << width;
    return words;
  }

  Bits randomLane(std::size_t index) {
    const std::string &type = form_.sources[index];
    const Bits choice = engine_() % 8;
    const Bits bits = engine_();
    if (choice == 0)
      return edges_[index][bits % edges_[index].size()];
    if (choice < 3)
      return bits;
    if (isInteger(type))
      return choice < 5 ? bits % 70 : (choice == 5 ? ~Bits{0} : 0) ^ (bits >> (engine_() % 64));
    // Near 1 and with few digits, which makes ties and sums that cancel.
    const Format format = formatOf(type);
    const Bits bias = (Bits{1} << (format.exponentBits - 1)) - 1;
    const Bits spread = std::min<Bits>(bias + 1, choice < 6 ? 10 : 66);
    const Bits exponent = bias - (spread / 2) + (engine_() % (spread + (spread / 2)));
    const Bits zeros = engine_() % (format.fractionBits + 1);
    return ((bits >> 63U << format.exponentBits) | exponent) << format.fractionBits |
           (lowBits(bits, format.fractionBits) >> zeros << zeros);
  }

  const Form &form_;
  std::vector<std::vector<Bits>> edges_;
  std::mt19937_64 engine_{4}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
};

std::vector<Words> spreadOverWarps(const std::vector<Words> &inputs) {
  std::vector<Words> lanes;
  for (std::size_t i = 0; i < inputs.size(); i += 4) {
    for (unsigned lane = 0; lane < 32; ++lane) {
      Words &words = lanes.emplace_back(inputs[i]);
      words.in[0] = lowBits(words.in[0] + (Bits{lane} * laneStep), 32);
      words.in[7] = i % 12 == 0 ? words.in[7] : -(i / 4 % 2);
    }
  }
  return lanes;
}

} // namespace

std::vector<Words> makeInputs(const Form &form, unsigned rounds) {
  InputMaker maker(form);
  maker.addEdgePairs();
  for (unsigned round = 0; round < rounds; ++round) {
    maker.addSweep();
    for (int i = 0; i < 4000; ++i)
      maker.addRandom();
  }
  std::vector<Words> inputs =
      form.isOneOf({"shfl", "vote"}) ? spreadOverWarps(maker.inputs) : std::move(maker.inputs);
  inputs.resize((inputs.size() + 31) / 32 * 32, inputs.back());
  for (std::size_t i = 0; i < inputs.size() && form.opcode == "vote"; ++i)
    inputs[i].in[0] = inputs[i].in[7] >> (i % 32) & 1U;
  for (const auto &[source, literal] : form.literals) {
    const bool isFloat = literal.starts_with("0f") || literal.starts_with("0d");
    const Bits value =
        literal[0] == '%' ? 0
                          : std::stoull(literal.substr(isFloat ? 2 : 0), nullptr, isFloat ? 16 : 0);
    for (Words &words : inputs)
      words.in.at(source - 1) = lowBits(value, widthOf(form.sources.at(source - 1)));
  }
  return inputs;
}

} // namespace ptxcheck
