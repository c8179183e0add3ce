#include "form.h"

#include <sstream>

namespace ptxcheck {
namespace {

/// Writes the function for one form. Predicates and bytes pass through registers of the statement.
class FunctionWriter {
public:
  explicit FunctionWriter(const Form &form) : form_(form) {}

  /// The asm statement's template. Call it once.
  std::string writeTemplate() {
    std::vector<std::string> results;
    results.reserve(form_.results.size());
    for (const std::string &type : form_.results)
      results.push_back(addResult(type));
    if (form_.has("cc"))
      after_ += "addc.u32 " + addResult("u32") + ", 0, 0; ";
    std::vector<std::string> sources;
    for (std::size_t i = form_.isOneOf({"atom", "red"}) ? 1 : 0; i < form_.sources.size(); ++i)
      sources.push_back(addSource(i));
    if (form_.readsCarry())
      before_ += ".reg .u32 sum; add.cc.u32 sum, " +
                 addInput("r", "unsigned(in[4] & 1)", carryWord) + ", -1; ";
    if (form_.isOneOf({"shfl", "vote"}))
      sources.emplace_back("0xffffffff");

    std::vector<std::string> operands;
    if (!results.empty())
      operands.push_back(form_.hasTwoResults ? join(results, "|") : vector(results));
    if (form_.reachesMemory())
      operands.push_back("[" + addInput("l", "in", 0) + (form_.opcode == "st" ? "+64]" : "]"));
    if (form_.opcode == "st")
      sources = {vector(sources)};
    operands.insert(operands.end(), sources.begin(), sources.end());

    std::string text = form_.name + " " + join(operands, ", ") + ";";
    if (!before_.empty() || !after_.empty())
      text = "{ " + before_ + text + " " + after_ + "}";
    return text;
  }

  [[nodiscard]] const std::vector<Operand> &operands() const { return operands_; }

  std::string write(std::size_t index) {
    const std::string text = writeTemplate();
    return "FORM(" + std::to_string(index) + ") {\n" + declarations_ + "  asm volatile(\"" + text +
           "\" : " + join(outputs_, ", ") + " : " + join(inputs_, ", ") +
           (form_.reachesMemory() ? " : \"memory\"" : "") + ");\n" + copies_ + "}\n";
  }

private:
  struct Register {
    std::string constraint;
    std::string cType;
  };

  static std::string join(const std::vector<std::string> &parts, const std::string &separator) {
    std::string text;
    for (const std::string &part : parts)
      text += (text.empty() ? "" : separator) + part;
    return text;
  }

  static std::string vector(const std::vector<std::string> &parts) {
    return parts.size() == 1 ? parts[0] : "{" + join(parts, ", ") + "}";
  }

  static Register registerFor(const std::string &type) {
    if (type == "f32" || type == "f64")
      return type == "f32" ? Register{"f", "float"} : Register{"d", "double"};
    // Signed variables for unsigned operands too, and 64-bit ones of a type that is never inferred.
    if (widthOf(type) == 64)
      return {"l", "long"};
    return widthOf(type) == 32 || type == "pred" ? Register{"r", "int"}
                                                 : Register{"h", "unsigned short"};
  }

  std::string addResult(const std::string &type) {
    const std::string number = std::to_string(outputs_.size());
    const Register reg = registerFor(type);
    declarations_ += "  " + reg.cType + " d" + number + ";\n";
    copies_ += "  out[" + number + "] = toBits(d" + number + ");\n";
    operands_.push_back({reg.constraint, outputs_.size(), true});
    outputs_.push_back("\"=" + reg.constraint + "\"(d" + number + ")");
    if (type != "pred" && type != "e2m1x2")
      return "%" + number;
    before_ += (type == "pred" ? ".reg .pred r" : ".reg .b8 r") + number + "; ";
    after_ += type == "pred" ? "selp.u32 %" + number + ", 1, 0, r" + number + "; "
                             : "cvt.u16.u8 %" + number + ", r" + number + "; ";
    return "r" + number;
  }

  std::string addInput(const std::string &constraint, const std::string &expression,
                       std::size_t word) {
    operands_.push_back({constraint, word, false});
    inputs_.push_back("\"" + constraint + "\"(" + expression + ")");
    return "%" + std::to_string(outputs_.size() + inputs_.size() - 1);
  }

  std::string addSource(std::size_t index) {
    if (const auto literal = form_.literals.find(index + 1); literal != form_.literals.end())
      return (literal->second[0] == '%' ? "%" : "") + literal->second;
    const std::string &type = form_.sources[index];
    const std::string number = std::to_string(index);
    const Register reg = registerFor(type);
    declarations_ += "  const " + reg.cType + " s" + number + " = fromBits<" + reg.cType + ">(in[" +
                     number + "]);\n";
    std::string operand = addInput(reg.constraint, "s" + number, index);
    if (type != "pred" && type != "e2m1x2")
      return operand;
    before_ += type == "pred"
                   ? ".reg .pred t" + number + "; setp.ne.u32 t" + number + ", " + operand + ", 0; "
                   : ".reg .b8 t" + number + "; cvt.u8.u16 t" + number + ", " + operand + "; ";
    return "t" + number;
  }

  const Form &form_;
  std::string declarations_;
  std::string before_;
  std::string after_;
  std::string copies_;
  std::vector<std::string> outputs_;
  std::vector<std::string> inputs_;
  std::vector<Operand> operands_;
};

} // namespace

Template templateOf(const Form &form) {
  FunctionWriter writer(form);
  std::string text = writer.writeTemplate();
  return {std::move(text), writer.operands()};
}

std::string generateSource(const std::vector<Form> &forms) {
  std::ostringstream source;
  source << "#include <runner.h>\n\n";
  for (std::size_t i = 0; i < forms.size(); ++i)
    source << FunctionWriter(forms[i]).write(i);
  source << "\nextern \"C\" int runForm(int form, Word *words, int count) {\n  switch (form) {\n";
  for (std::size_t i = 0; i < forms.size(); ++i)
    source << "  case " << i << ": return runAll<form" << i << ">(words, count);\n";
  source << "  }\n  return 1;\n}\n";
  return source.str();
}

} // namespace ptxcheck
