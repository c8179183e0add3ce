#include "checks/checks.h"

namespace musaport {

void runChecks(const FileView &file, FindingSink &findings) {
  // All others are about what MUSA lacks or does otherwise.
  if (file.direction().isBack)
    return checkEncoding(file, findings);
  constexpr std::array all{
#define MUSAPORT_FINDING(id, spelling, ...) __VA_OPT__(__VA_ARGS__, )
#include "base/findings.def"
#undef MUSAPORT_FINDING
  };
  for (Check *check : all)
    check(file, findings);
}

} // namespace musaport
