#include "support_headers/instruction_headers.h"

#include "base/characters.h"
#include "support_headers/support_headers.h"

#include "llvm/ADT/StringExtras.h"

#include <mutex>

namespace musaport {
namespace {

constexpr llvm::StringLiteral guardStart = "MUSAPORT_HAS_";

/// Those that no other among them includes.
std::set<std::string> outermost(std::set<std::string> headers) {
  for (const std::string &header : std::set(headers))
    for (const std::string &included : withTheirIncludes({header}))
      if (included != header)
        headers.erase(included);
  return headers;
}

} // namespace

bool isInstructionHeader(llvm::StringRef name) {
  return name == "ptx.h" || (name.starts_with("ptx_") && name.ends_with(".h"));
}

std::set<std::string> headersNeededBy(llvm::StringRef definition) {
  std::set<std::string> headers{"bits.h"};
  for (std::size_t at = 0; (at = definition.find("musaport_", at)) != llvm::StringRef::npos; ++at)
    if (const llvm::StringRef header =
            headerExporting(definition.substr(at).take_while(isNamePart));
        !header.empty())
      headers.insert(header.str());
  return headers;
}

llvm::StringRef instructionHeaderFor(llvm::StringRef definition) {
  std::set<std::string> formats = withTheirIncludes(headersNeededBy(definition));
  std::erase_if(formats, std::not_fn(includesToolkitFormat));
  std::string name = "ptx";
  for (const std::string &format : outermost(std::move(formats)))
    name += "_" + llvm::StringRef(format).drop_back(2).str();
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return *names.insert(name + ".h").first;
}

std::string guardedFunctions(const InstructionFunctions &functions) {
  std::string text;
  for (const auto &[key, definition] : functions)
    text += llvm::join_items("", "\n#ifndef ", guardStart, key, "\n#define ", guardStart, key, "\n",
                             definition, "#endif\n");
  return text;
}

std::string instructionHeaderText(const InstructionFunctions &functions) {
  std::set<std::string> needed;
  for (const std::string &definition : llvm::make_second_range(functions))
    needed.merge(headersNeededBy(definition));
  std::string text =
      "/* From musaport: a function for each PTX instruction that this port uses. Its arguments\n"
      "   stand for registers, and so are read by their bits. The digest shows a later run "
      "whether\n"
      "   anyone has edited this file.\n"
      "_DIGEST = \"\" */\n"
      "#pragma once\n#ifdef __cplusplus\n\n";
  for (const std::string &header : outermost(std::move(needed)))
    text += "#include \"" + header + "\"\n";
  return text + "\n#include \"enter.h\"\n" + guardedFunctions(functions) +
         "\n#include \"leave.h\"\n#endif\n";
}

InstructionFunctions readInstructionHeader(llvm::StringRef text) {
  // Git may have given the file other line ends.
  std::string plain = text.str();
  std::erase(plain, '\r');
  InstructionFunctions functions;
  const std::string start = "\n#define " + guardStart.str();
  for (llvm::StringRef rest = plain; !(rest = rest.split(start).second).empty();) {
    const auto [key, after] = rest.split('\n');
    functions[key.str()] = after.split("\n}\n#endif\n").first.str() + "\n}\n";
  }
  return functions;
}

std::string functionGuardedBy(llvm::StringRef guard) {
  return "musaport_" + guard.rsplit('_').first.str();
}

} // namespace musaport
