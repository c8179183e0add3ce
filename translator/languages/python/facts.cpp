#include "languages/python/facts.h"

#include "languages/python/script.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {

bool isSourceGenerator(llvm::StringRef text) {
  const auto hasOneOf = [&](std::initializer_list<llvm::StringRef> parts) {
    return llvm::any_of(parts, [&](llvm::StringRef part) { return text.contains(part); });
  };
  return hasOneOf({".cu\"", ".cu'", ".cuh\"", ".cuh'"}) && hasOneOf({".write", "file="}) &&
         hasOneOf({"#include", "__global__", "__device__", "template<", "template <", ".render("});
}

void PythonFacts::read(const Entry &entry, const SourceText &source) {
  const llvm::StringRef text = source.view();
  generatesSources |= isSourceGenerator(text);
  const bool builds = text.contains("CUDAExtension") || text.contains("extra_cuda_cflags");
  const bool mayBeFirstUser =
      firstRunTimeUser == nullptr && text.contains("cuda") && !buildsWithSetuptools(entry, text);
  buildsExtension |= builds;
  if (!builds && !mayBeFirstUser)
    return;
  const PythonSyntax syntax(source);
  for (const PythonNode &node : syntax.nodes()) {
    if (builds && node.type == "dotted_name")
      buildHelpers.insert_range(llvm::split(node.text, '.'));
    if (mayBeFirstUser && usesCudaDevice(node))
      firstRunTimeUser = &entry;
  }
}

} // namespace musaport::build
