#include "workspace/output.h"
#include "workspace/safe_write.h"

namespace musaport {
namespace {

class SuffixOutput : public Output {
public:
  std::string write(const PortedEntry &item) override {
    if (item.entry.kind == EntryKind::Source)
      writeFile(item.entry.source.native() + ".mt", item.ported, item.entry.permissions);
    return {};
  }
};

class TerminalOutput : public Output {
public:
  std::string write(const PortedEntry &item) override { return item.ported.str(); }
};

} // namespace

std::unique_ptr<Output> makeSuffixOutput() {
  return std::make_unique<SuffixOutput>();
}
std::unique_ptr<Output> makeTerminalOutput() {
  return std::make_unique<TerminalOutput>();
}

} // namespace musaport
