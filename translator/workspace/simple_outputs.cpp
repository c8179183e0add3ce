#include "workspace/output.h"
#include "workspace/released_headers.h"
#include "workspace/safe_write.h"

namespace musaport {
namespace {

class SuffixOutput : public Output {
public:
  explicit SuffixOutput(bool force) : force_(force) {}

  std::string write(const PortedEntry &item) override {
    const bool isPlainPython = item.entry.kind == EntryKind::Python &&
                               item.entry.name() != "setup.py" && item.ported == item.original;
    if (item.entry.kind == EntryKind::Source || (item.entry.isBuildFile() && !isPlainPython))
      writeFile(item.entry.path + ".mt", item.ported, item.entry.permissions);
    return {};
  }

  std::string writeSupport(const std::filesystem::path &path, llvm::StringRef bytes) override {
    addSupportHeader(path, bytes, force_);
    return {};
  }

private:
  bool force_;
};

class TerminalOutput : public Output {
public:
  std::string write(const PortedEntry &item) override { return item.ported.str(); }
  std::string writeSupport(const std::filesystem::path &, llvm::StringRef) override { return {}; }
  [[nodiscard]] bool deliversSupport() const override { return false; }
};

class NullOutput : public Output {
public:
  std::string write(const PortedEntry &) override { return {}; }
  std::string writeSupport(const std::filesystem::path &, llvm::StringRef) override { return {}; }
};

} // namespace

std::unique_ptr<Output> makeSuffixOutput(bool force) {
  return std::make_unique<SuffixOutput>(force);
}
std::unique_ptr<Output> makeTerminalOutput() {
  return std::make_unique<TerminalOutput>();
}

std::unique_ptr<Output> makeNullOutput() {
  return std::make_unique<NullOutput>();
}

} // namespace musaport
