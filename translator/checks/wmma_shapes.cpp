#include "checks/checks.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

void checkWmmaShapes(const FileView &file, FindingSink &findings) {
  const Target &target = file.options().target;
  if (target.warpSize == 32 || !file.source().contains("wmma"))
    return;
  llvm::StringSet<> reported;
  file.tokens().forEachToken([&](const Cursor &at, const Directive *) {
    if (!at->is("fragment") || !at[1].is("<"))
      return;
    std::vector<std::string> arguments(1);
    for (std::ptrdiff_t i = 2; arguments.size() <= 4 && !at[i].isOneOf({"", ";", ">"}); ++i) {
      if (at[i].is(","))
        arguments.emplace_back();
      else
        arguments.back() += at[i].text();
    }
    if (arguments.size() <= 4 || !(llvm::StringRef(arguments[0]).contains("matrix_") ||
                                   llvm::StringRef(arguments[0]).ends_with("accumulator")))
      return;
    const std::string shape = llvm::join(llvm::ArrayRef(arguments).slice(1, 3), "x");
    const bool isKnown = target.arch == 220;
    if ((isKnown && shape.starts_with("32x32x")) || file.isOffDevice(at->span().begin) ||
        !reported.insert(shape).second)
      return;
    findings.reportHazard(at->span().begin, FindingId::WmmaShape, shape,
                          "this wmma tile is " + shape +
                              (isKnown ? " over 32 threads, while code for mp_22 uses 32x32 tiles "
                                         "over 128. Retile the kernel"
                                       : ", and the shapes that " + target.name.str() +
                                             " has are unknown. Check its mma.h"));
  });
}

} // namespace musaport
