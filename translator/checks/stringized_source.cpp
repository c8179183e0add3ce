// This check finds device code that a macro turns into a string, to be compiled at run time.

#include "index/stringized_source.h"
#include "checks/checks.h"

namespace musaport {

void checkStringizedSource(const FileView &file, FindingSink &findings) {
  if (!file.mayMention({"__global__", "__device__"}))
    return;
  for (const StringizedSource &source : findStringizedSource(file))
    if (source.holdsDeviceFunction)
      findings.reportHazard(source.macro->span().begin, FindingId::ApiInString,
                            source.macro->text(), source.describe());
}

} // namespace musaport
