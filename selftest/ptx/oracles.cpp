#include "oracles.h"

#include "model.h"
#include "sass.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <utility>

namespace ptxcheck {
namespace {

constexpr std::size_t bytesPerInput = sizeof(Words::out);

/// Edge cases and random inputs with defined results, few enough for ptxas to take seconds.
std::vector<Words> constantInputs(const Form &form) {
  constexpr std::size_t most = 48;
  std::vector<Words> all = makeInputs(form, 0);
  std::ranges::shuffle(all, std::mt19937(1)); // NOLINT(bugprone-random-generator-seed)
  // Products on either side of the boundary at which .ftz flushes.
  if (form.has("ftz") && form.sources.size() > 1 && form.sources[0] == "f32" &&
      form.literals.empty())
    all.insert(all.begin(), {Words{{0x00FFFFFF, 0x3F000000}}, Words{{0x00800001, 0x3F7FFFFE}}});
  const Model model = makeModel(form);
  std::set<std::array<Bits, 8>> seen;
  std::vector<Words> inputs;
  for (const Words &words : all) {
    std::array<Bits, 8> sources{};
    std::copy_n(words.in.begin(), form.sources.size(), sources.begin());
    if (Words result = words;
        inputs.size() < most && seen.insert(sources).second && model(result, 0))
      inputs.push_back(words);
  }
  return inputs;
}

unsigned widthOfOperand(const Operand &operand) {
  return operand.constraint == "h"                                ? 16
         : operand.constraint == "r" || operand.constraint == "f" ? 32
                                                                  : 64;
}

void writeEvaluation(std::ostream &ptx, const Template &statement, const Words &words,
                     std::size_t offset) {
  ptx << "{\n";
  for (std::size_t i = 0; i < statement.operands.size(); ++i) {
    const Operand &operand = statement.operands[i];
    const unsigned width = widthOfOperand(operand);
    ptx << ".reg .b" << width << " %" << i << ";\n";
    if (!operand.isOutput)
      ptx << "mov.b" << width << " %" << i << ", "
          << lowBits(words.in.at(operand.word), operand.word == carryWord ? 1 : width) << "U;\n";
  }
  ptx << statement.text << "\n";
  for (std::size_t i = 0; i < statement.operands.size(); ++i)
    if (const Operand &operand = statement.operands[i]; operand.isOutput)
      ptx << "st.volatile.global.b" << widthOfOperand(operand) << " [base+"
          << offset + (sizeof(Bits) * operand.word) << "], %" << i << ";\n";
  ptx << "}\n";
}

/// The results that ptxas computed for one input. Empty if it left any of them to the card.
std::optional<Words> foldedResult(const Template &statement, Words words, std::size_t offset,
                                  const std::map<std::size_t, Bits> &stored) {
  for (const Operand &operand : statement.operands) {
    if (!operand.isOutput)
      continue;
    const auto value = stored.find(offset + (sizeof(Bits) * operand.word));
    if (value == stored.end())
      return std::nullopt;
    words.out.at(operand.word) = value->second;
  }
  return words;
}

std::set<std::string> readExceptions(const std::string &file) {
  std::set<std::string> names;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);)
    if (!line.empty() && !line.starts_with('#'))
      for (const Form &form : expandForms(line))
        names.insert(form.text);
  return names;
}

/// The machine's instructions for a form. The kernel's other accesses only fetch the form's
/// operands and store its results.
std::set<std::string> opcodesFor(const Form &form) {
  if (form.isOneOf({"atom", "red"}))
    return {"ATOM", "ATOMG", "RED", "REDG"};
  if (form.opcode == "st")
    return {"ST", "STG"};
  return {"LD", "LDG"};
}

std::string listed(const std::multiset<unsigned> &widths) {
  std::string text;
  for (const unsigned width : widths)
    text += " " + std::to_string(width);
  return text;
}

} // namespace

std::string generateConstantKernels(const std::vector<Form> &forms) {
  std::ostringstream ptx;
  ptx << ".version 8.8\n.target sm_90\n.address_size 64\n";
  for (std::size_t index = 0; index < forms.size(); ++index) {
    ptx << ".visible .entry form" << index << "(.param .u64 results) {\n"
        << ".reg .u64 base;\nld.param.u64 base, [results];\n";
    const Template statement = templateOf(forms[index]);
    std::size_t offset = 0;
    for (const Words &words : constantInputs(forms[index]))
      writeEvaluation(ptx, statement, words, std::exchange(offset, offset + bytesPerInput));
    ptx << "ret;\n}\n";
  }
  return ptx.str();
}

int checkFolding(const std::vector<Form> &forms, const std::string &sass, Run lowered,
                 const std::string &exceptions) {
  const auto kernels = readSass(sass);
  const std::set<std::string> excepted = readExceptions(exceptions);
  std::size_t folded = 0;
  std::size_t values = 0;
  std::size_t listedForms = 0;
  std::size_t failed = 0;
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const Form &form = forms[index];
    const auto stored = findStoredConstants(kernels.at("form" + std::to_string(index)));
    const Template statement = templateOf(form);
    std::vector<Words> inputs;
    std::vector<Words> want;
    std::size_t offset = 0;
    for (const Words &words : constantInputs(form)) {
      if (const auto result = foldedResult(statement, words,
                                           std::exchange(offset, offset + bytesPerInput), stored)) {
        inputs.push_back(words);
        want.push_back(*result);
      }
    }
    std::vector<Words> got = inputs;
    got.resize((got.size() + 31) / 32 * 32); // It runs whole warps.
    if (!got.empty() &&
        lowered(static_cast<int>(index), got.data(), static_cast<int>(got.size())) != 0)
      throw std::runtime_error("cannot run the lowering of " + form.text);
    got.resize(inputs.size());
    const bool isListed = excepted.contains(form.text);
    const bool differs =
        countWrong(form, isListed ? "ptxas, as listed" : "ptxas", inputs, want, got, true) > 0;
    (isListed ? listedForms : failed) += differs ? 1 : 0;
    folded += inputs.empty() ? 0 : 1;
    values += inputs.size();
  }
  std::cout << "ptxas folded " << folded << " of " << forms.size() << " forms, on " << values
            << " inputs: " << folded - failed - listedForms << " agree, and " << listedForms
            << " differ as listed\n";
  return failed == 0 && folded > 0 ? 0 : 1;
}

int checkAccessWidths(const std::vector<Form> &forms, const std::string &originalSass,
                      const std::string &loweredSass) {
  const auto originals = readSass(originalSass);
  const auto lowered = readSass(loweredSass);
  std::size_t agreeing = 0;
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const std::string part = "form" + std::to_string(index) + "Py";
    const auto original = std::ranges::find_if(originals, [&](const auto &kernel) {
      return kernel.first.find(part) != std::string::npos;
    });
    if (original == originals.end())
      throw std::runtime_error(originalSass + " has no kernel for " + forms[index].text);
    const auto want = findAccessWidths(original->second, opcodesFor(forms[index]));
    const auto got = findAccessWidths(lowered.at(original->first), opcodesFor(forms[index]));
    if (!want.empty() && want == got)
      ++agreeing;
    else
      std::cout << "FAILED " << forms[index].text << ": want" << listed(want) << ", got"
                << listed(got) << '\n';
  }
  std::cout << agreeing << " of " << forms.size() << " forms have their asm's accesses\n";
  return agreeing == forms.size() ? 0 : 1;
}

} // namespace ptxcheck
