#include "toolchain/pytorch.h"

#include "base/read_file.h"
#include "toolchain/process.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

PyTorchFlags findPyTorch(const std::filesystem::path &toolkit, llvm::ArrayRef<Unit> units,
                         const std::filesystem::path &log, std::string &failure) {
  // -B keeps Python from writing into the toolkit.
  std::vector<std::string> command{"python3", "-B", toolkit / "python/torch_musa/_headers.py"};
  const std::size_t plainSize = command.size();
  for (const Unit &unit : units)
    for (const auto &[flag, path] : unit.paths)
      if (command.size() == plainSize && isFile(path / "c10/core/DeviceType.h"))
        command.push_back(path);
  const ProcessResult result = runProcess(command, log, std::chrono::minutes(5));
  PyTorchFlags flags;
  if (!result.succeeded) {
    failure = result.failure.empty() ? llvm::StringRef(result.output).trim().str() : result.failure;
    return flags;
  }
  const auto [forPort, common] = llvm::StringRef(result.output).split("\n\n");
  for (const llvm::StringRef line : llvm::split(forPort, '\n'))
    if (line.starts_with("-I"))
      flags.forPort.push_back({"-I", line.drop_front(2).str()});
  for (const llvm::StringRef line : llvm::split(common, '\n')) {
    if (line.starts_with("-I"))
      flags.common.paths.push_back({"-isystem", line.drop_front(2).str()});
    else if (line.starts_with("-D"))
      flags.common.macros.push_back(line.str());
  }
  return flags;
}

} // namespace musaport
