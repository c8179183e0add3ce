#include "base/user_error.h"
#include "verify/machine_code.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"

#include <vector>

namespace musaport::verify {
namespace {

using Lines = std::vector<llvm::StringRef>;

bool isNamePart(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

/// GCC's and Clang's labels for literals.
bool isLiteralLabel(llvm::StringRef label) {
  return (label.starts_with(".LC") && !label.starts_with(".LCOLD") &&
          !label.starts_with(".LCFI")) ||
         label.starts_with(".L.str") || label.starts_with(".L__");
}

/// nvcc's lists of a unit's kernels and variables. Their order follows hashes of the path.
bool isRegistry(llvm::StringRef name) {
  return name.contains("__nv_cudaEntityRegisterCallback") || name.starts_with("hostRef");
}

/// The shim's functions that stand for one of CUDA's or PyTorch's, and the symbols of those. Their
/// own code is the toolkit's, and not the port's.
constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 3> standIns{{
    {"musaportGetDeviceProperties", "cudaGetDeviceProperties"},
    {"_ZN2at4musa26getCurrentDevicePropertiesIvEEP14cudaDevicePropv",
     "_ZN2at4cuda26getCurrentDevicePropertiesEv"},
    {"_ZN2at4musa19getDevicePropertiesIvEEP14cudaDevicePropa",
     "_ZN2at4cuda19getDevicePropertiesEa"},
}};

std::string withoutStandIns(llvm::StringRef line) {
  line.consume_back("@PLT");
  for (const auto &[standIn, original] : standIns)
    if (line.consume_back(standIn))
      return (line + original).str();
  return line.str();
}

std::string sortedLines(llvm::StringRef text) {
  auto lines = llvm::to_vector(llvm::split(text, '\n'));
  llvm::sort(lines);
  return llvm::join(lines, "\n");
}

class AssemblyReader {
public:
  explicit AssemblyReader(Canonicalise canonicalise) : canonicalise_(canonicalise) {}

  MachineCode run(llvm::StringRef assembly) {
    for (const llvm::StringRef line : llvm::split(assembly, '\n'))
      read(line.trim());
    MachineCode code;
    for (const auto &[name, lines] : symbols_) {
      if (name == "fatbinData")
        addDeviceCode(lines, code);
      else if (!lines.empty() && !llvm::is_contained(llvm::make_first_range(standIns), name))
        code[{Part::Host, withoutFileIds(name)}] +=
            isRegistry(name) ? sortedLines(spell(lines, 0)) : spell(lines, 0);
    }
    return code;
  }

private:
  void read(llvm::StringRef line) {
    const llvm::StringRef word = line.take_while(isNamePart);
    const llvm::StringRef rest = line.drop_front(word.size()).ltrim();
    if (line.drop_front(word.size()).starts_with(":") && isLiteralLabel(word)) {
      target_ = &literals_[word];
    } else if (line.drop_front(word.size()).starts_with(":") && !word.starts_with(".L")) {
      target_ = symbol_ = &symbols_[word];
    } else if (llvm::is_contained({".section", ".text", ".data", ".bss"}, word)) {
      // Lists of constructors have no symbol of their own.
      target_ = rest.contains("_array") ? &symbols_[rest.split(',').first] : symbol_;
    } else if (word == ".set" && isLiteralLabel(rest.take_while(isNamePart))) {
      literals_[rest.take_while(isNamePart)].push_back(rest.split(',').second);
    } else if (llvm::is_contained({".globl", ".weak", ".hidden", ".local", ".comm", ".set"},
                                  word)) {
      symbols_[rest.take_while(isNamePart)].push_back(line);
    } else if (word == "nop") {
      // Unoptimised code has one for a debugger to stop at, depending on where a brace stands.
      return;
    } else if (!word.empty() &&
               !llvm::is_contained(
                   {".file", ".ident", ".loc", ".type", ".size", ".align", ".p2align"}, word) &&
               !word.starts_with(".LCOLD") && !word.starts_with(".LHOT")) {
      target_->push_back(line);
    }
  }

  /// Local labels count through the whole file, so they are numbered afresh, and a literal's label
  /// gives way to its contents.
  std::string spell(const Lines &lines, int depth) {
    constexpr int deepest = 8;
    llvm::StringMap<std::size_t> labels;
    std::string text;
    std::string piece;
    for (llvm::StringRef line : lines) {
      if (line.contains('"')) {
        // A long string comes in pieces, which can end inside a name.
        piece += line.split('"').second.rsplit('"').first;
        if (!line.starts_with(".ascii"))
          text += '"' + canonicalise_(withoutFileIds(std::exchange(piece, ""))) + "\"\n";
        continue;
      }
      text += std::exchange(piece, "");
      for (std::size_t at = line.find(".L"); at != llvm::StringRef::npos; at = line.find(".L")) {
        const llvm::StringRef label = line.drop_front(at).take_while(isNamePart);
        text += withoutFileIds(line.take_front(at));
        if (const auto literal = literals_.find(label);
            literal != literals_.end() && depth < deepest)
          text += "{" + spell(literal->second, depth + 1) + "}";
        else
          text += ".L" + std::to_string(labels.try_emplace(label, labels.size()).first->second);
        line = line.drop_front(at + label.size());
      }
      text += withoutFileIds(withoutStandIns(line)) + "\n";
    }
    return text + piece;
  }

  void addDeviceCode(const Lines &lines, MachineCode &code) const {
    std::string fatbin;
    for (llvm::StringRef line : lines) {
      if (!line.consume_front(".quad"))
        continue;
      for (const llvm::StringRef number : llvm::split(line, ',')) {
        std::uint64_t word = 0;
        if (number.trim().getAsInteger(0, word))
          throw UserError("cannot read nvcc's device code");
        fatbin.resize(fatbin.size() + sizeof word);
        llvm::support::endian::write64le(&fatbin[fatbin.size() - sizeof word], word);
      }
    }
    const std::size_t start = fatbin.find("\177ELF");
    if (start == std::string::npos)
      throw UserError("nvcc made no machine code for the device; leave out flags such as -dlto");
    addCubin(fatbin.substr(start), canonicalise_, code);
  }

  Canonicalise canonicalise_;
  std::map<llvm::StringRef, Lines> symbols_;
  std::map<llvm::StringRef, Lines> literals_;
  Lines *symbol_ = &symbols_["(start of file)"];
  Lines *target_ = symbol_;
};

} // namespace

MachineCode readMachineCode(llvm::StringRef output, Canonicalise canonicalise) {
  if (!output.starts_with("\177ELF"))
    return AssemblyReader(canonicalise).run(output);
  MachineCode code;
  addCubin(output, canonicalise, code);
  return code;
}

} // namespace musaport::verify
