#include "sass.h"

#include <cmath>
#include <fstream>
#include <sstream>

namespace ptxcheck {
namespace {

SassInstruction readInstruction(const std::string &text) {
  std::istringstream words(text.substr(0, text.find(';')));
  SassInstruction instruction;
  words >> instruction.opcode;
  instruction.isPredicated = instruction.opcode.starts_with('@');
  if (instruction.isPredicated)
    words >> instruction.opcode;
  for (std::string operand; std::getline(words >> std::ws, operand, ',');)
    instruction.operands.push_back(
        operand.substr(0, std::min(operand.find(".reuse"), operand.find(' '))));
  return instruction;
}

unsigned widthOfAccess(const std::string &opcode) {
  const std::string modifiers = opcode + ".";
  for (const unsigned width : {8U, 16U, 64U, 128U, 256U})
    for (const std::string kind : {".", ".U", ".S", ".F"})
      if (modifiers.find(kind + std::to_string(width) + ".") != std::string::npos)
        return width;
  return 32;
}

/// nvdisasm prints the halves of a packed constant as numbers. Empty for a NaN, whose bits it
/// hides.
std::optional<Bits> bitsOfHalf(const std::string &text) {
  if (text.find("NAN") != std::string::npos)
    return std::nullopt;
  const double value = std::abs(std::stod(text));
  const Bits sign = text.starts_with('-') ? 0x8000 : 0;
  if (std::isinf(value))
    return sign | 0x7C00;
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  return sign | ((static_cast<Bits>(exponent + 14) << 10U) +
                 static_cast<Bits>(std::lround(std::ldexp(value, 10 - exponent))));
}

/// The registers whose values are known at one point of a kernel.
class Constants {
public:
  /// `next` asks for the upper register of a pair.
  [[nodiscard]] std::optional<Bits> read(const std::string &operand, bool next = false) const {
    if (operand == "RZ" || operand == "URZ")
      return 0;
    if (operand.starts_with("0x") || operand.starts_with("-0x"))
      return lowBits(static_cast<Bits>(std::stoll(operand, nullptr, 16)), 32);
    const auto found = values_.find(next ? after(operand) : operand);
    return found != values_.end() ? std::optional(found->second) : std::nullopt;
  }

  void execute(const SassInstruction &instruction) {
    const std::string &opcode = instruction.opcode;
    const std::vector<std::string> &operands = instruction.operands;
    if (opcode.empty() || opcode.starts_with("CALL")) {
      values_.clear();
      return;
    }
    const std::optional<Bits> value =
        instruction.isPredicated ? std::nullopt : valueOf(instruction);
    // A predicate may come before the register that is written.
    for (const std::string &operand : operands) {
      if (operand.starts_with('P'))
        continue;
      const bool isPair = opcode.starts_with('D') || opcode == "CS2R" ||
                          opcode.find("64") != std::string::npos ||
                          opcode.find("WIDE") != std::string::npos;
      set(operand, value);
      if (isPair)
        set(after(operand), opcode == "CS2R" ? value : std::nullopt);
      return;
    }
  }

private:
  static std::string after(const std::string &name) {
    const std::size_t digits = name.find_first_of("0123456789");
    return digits > 2
               ? name
               : name.substr(0, digits) + std::to_string(std::stoul(name.substr(digits)) + 1);
  }

  [[nodiscard]] std::optional<Bits> valueOf(const SassInstruction &instruction) const {
    const std::string &opcode = instruction.opcode;
    const std::vector<std::string> &operands = instruction.operands;
    if (opcode == "MOV" || opcode == "UMOV")
      return read(operands.at(1));
    if (opcode == "CS2R" && operands.at(1) == "SRZ")
      return 0;
    if ((opcode.starts_with("IMAD.MOV") || opcode == "IMAD.U32") && operands.at(1) == "RZ")
      return read(operands.at(3));
    if (!opcode.starts_with("HFMA2") || operands.size() != 5 || operands[1] != "-RZ")
      return std::nullopt;
    const auto high = bitsOfHalf(operands[3]);
    const auto low = bitsOfHalf(operands[4]);
    return high && low ? std::optional(*high << 16U | *low) : std::nullopt;
  }

  void set(const std::string &name, std::optional<Bits> value) {
    if (value)
      values_[name] = *value;
    else
      values_.erase(name);
  }

  std::map<std::string, Bits> values_;
};

} // namespace

std::map<std::string, SassKernel> readSass(const std::string &file) {
  std::map<std::string, SassKernel> kernels;
  SassKernel *kernel = nullptr;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(".text.") && line.ends_with(':'))
      kernel = &kernels[line.substr(6, line.size() - 7)];
    else if (kernel != nullptr && line.starts_with("/*"))
      kernel->push_back(readInstruction(line.substr(line.find("*/") + 2)));
    else if (kernel != nullptr && line.ends_with(':'))
      kernel->emplace_back();
  }
  return kernels;
}

std::map<std::size_t, Bits> findStoredConstants(const SassKernel &kernel) {
  std::map<std::size_t, Bits> stored;
  Constants constants;
  for (const SassInstruction &instruction : kernel) {
    if (!instruction.opcode.starts_with("STG")) {
      constants.execute(instruction);
      continue;
    }
    const std::string &address = instruction.operands.at(0);
    const std::size_t plus = address.find('+');
    const unsigned width = widthOfAccess(instruction.opcode);
    const auto low = constants.read(instruction.operands.at(1));
    const auto high = width == 64 ? constants.read(instruction.operands[1], true) : 0;
    if (low && high)
      stored[plus == std::string::npos ? 0 : std::stoul(address.substr(plus + 1), nullptr, 16)] =
          lowBits(*high << 32U | *low, width);
  }
  return stored;
}

std::multiset<unsigned> findAccessWidths(const SassKernel &kernel,
                                         const std::set<std::string> &opcodes) {
  std::multiset<unsigned> widths;
  for (const SassInstruction &instruction : kernel)
    if (opcodes.contains(instruction.opcode.substr(0, instruction.opcode.find('.'))))
      widths.insert(widthOfAccess(instruction.opcode));
  return widths;
}

} // namespace ptxcheck
