#include "record.h"

#include "comparison.h"
#include "float_model.h"

#include <fstream>

namespace ptxcheck {
namespace {

constexpr std::size_t warp = 32;
constexpr std::size_t recordedRows = 2 * warp;

void printChanges(std::ostream &out, const Words &before, const Words &after) {
  std::map<std::size_t, Bits> changes;
  for (std::size_t i = 0; i < before.in.size(); ++i) {
    if (before.in.at(i) != after.in.at(i))
      changes[i] = after.in.at(i);
    if (before.out.at(i) != after.out.at(i))
      changes[before.in.size() + i] = after.out.at(i);
  }
  out << changes.size() << ' ';
  for (const auto &[place, value] : changes)
    out << place << ' ' << value << ' ';
}

void printLanes(std::ostream &out, const Form &form) {
  const std::string type = comparedFloatType(form);
  if (type.empty()) {
    out << "0 0 0 0 0 0 0 0 ";
    return;
  }
  const Format format = formatOf(type);
  out << (type == "tf32" ? 13 : 0) << ' ' << widthOf(type) << ' ' << format.width << ' '
      << format.exponentBits << ' ' << format.fractionBits << ' '
      << format.largest() + (format.top == Format::Top::Ieee ? 1 : 0) << ' '
      << (form.has("approx") || form.has("full")) << ' ' << form.reachesMemory() << ' ';
}

/// The edge cases come first among the inputs, and the random ones last, so both ends are taken.
/// A form that spans a warp keeps its lanes together.
std::vector<std::pair<Words, Words>> chooseRows(const Form &form) {
  const std::vector<Words> inputs = makeInputs(form, 1);
  const Model model = makeModel(form);
  const std::size_t step = form.isOneOf({"shfl", "vote"}) ? warp : 1;
  const std::size_t groups = inputs.size() / step;
  std::vector<std::pair<Words, Words>> rows;
  for (std::size_t i = 0; i < groups && rows.size() < recordedRows; ++i) {
    const std::size_t near = (i / 2 * 7) % groups;
    for (std::size_t lane = 0; lane < step; ++lane) {
      const Words &input = inputs[((i % 2 == 0 ? near : groups - 1 - near) * step) + lane];
      if (Words result = input;
          !isBeyondBounds(form, input) && model(result, static_cast<unsigned>(rows.size() % warp)))
        rows.emplace_back(input, result);
    }
  }
  rows.resize(rows.size() / warp * warp);
  return rows;
}

} // namespace

void recordForms(const std::vector<Form> &forms, const std::string &folder) {
  std::ofstream values(folder + "/values.txt");
  values << std::hex;
  for (const Form &form : forms) {
    const auto rows = chooseRows(form);
    values << form.text << '\n';
    printLanes(values, form);
    values << rows.size() << '\n';
    for (const auto &[input, result] : rows) {
      printChanges(values, {}, input);
      printChanges(values, input, result);
      values << '\n';
    }
  }
  const std::string source = generateSource(forms);
  std::ofstream program(folder + "/forms.cu");
  program << "#include \"recorded_forms.h\"" << source.substr(source.find('\n'))
          << "\nint main() { return checkRecordedForms(" << forms.size() << "); }\n";
  if (!values.flush() || !program.flush())
    throw std::runtime_error("cannot write in " + folder);
}

} // namespace ptxcheck
