// This check finds wmma tiles of a shape that the target is not known to have.

#include "checks/checks.h"
#include "ptx_tree/wmma_use.h"

namespace musaport {

void checkWmmaShapes(const FileView &file, FindingSink &findings) {
  const Target &target = file.options().target;
  const bool hasWideTiles = target.arch == 220;
  llvm::StringSet<> reported;
  for (const WmmaFragment &fragment : findWmmaFragments(file)) {
    // An emulation is right. Only on mp_22 is it known how to do better.
    if (!needsEmulation(fragment, target) ||
        (hasWideTiles ? fragment.shape.starts_with("32x32x") : file.emulatesWmma()) ||
        file.isOffDevice(fragment.offset) || !reported.insert(fragment.shape).second)
      continue;
    findings.reportHazard(
        fragment.offset, FindingId::WmmaShape, fragment.shape,
        "this wmma tile is " + fragment.shape +
            (hasWideTiles
                 ? " over 32 threads, while code for mp_22 uses 32x32 tiles over 128. "
                   "Retile the kernel"
                 : ", which " + target.name.str() + " is not known to have. Check its mma.h"));
  }
}

} // namespace musaport
