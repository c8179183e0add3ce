#include "clang.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "missing_names.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace musaport::cpu {
namespace {

std::string findClang() {
  if (const char *chosen = std::getenv("MUSAPORT_CLANG")) {
    const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(chosen);
    if (!found || !llvm::sys::fs::can_execute(*found))
      throw UserError("MUSAPORT_CLANG", std::string(chosen) + " was not found");
    return *found;
  }
  if (llvm::sys::fs::can_execute(MUSAPORT_BUILD_CLANG))
    return MUSAPORT_BUILD_CLANG;
  const std::string version = std::to_string(LLVM_VERSION_MAJOR);
  if (const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("clang++-" + version))
    return *found;
  throw UserError("the CPU toolkit needs Clang " + version + ": put clang++-" + version +
                  " on PATH, or set MUSAPORT_CLANG");
}

} // namespace

Clang::Clang(const std::filesystem::path &scratch, bool isDryRun)
    : program_(findClang()), log_(scratch / "clang.log"), isDryRun_(isDryRun) {}

void Clang::run(const Words &arguments, const char *target) const {
  std::vector<llvm::StringRef> command{program_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  if (isDryRun_) {
    for (const llvm::StringRef word : command) {
      llvm::errs() << ' ';
      llvm::sys::printArg(llvm::errs(), word, /*Quote=*/true);
    }
    llvm::errs() << '\n';
    return;
  }
  std::filesystem::remove(log_);
  std::string failure;
  const int status = llvm::sys::ExecuteAndWait(
      program_, command, std::nullopt, {std::nullopt, std::nullopt, log_.native()}, 0, 0, &failure);
  std::string messages = isFile(log_) ? readFile(log_) : "";
  const std::string nominal = std::string("when compiling for ") + nominalArchitecture;
  if (const size_t place = messages.rfind(nominal); place != std::string::npos && target != nullptr)
    messages.replace(place, nominal.size(), std::string("when compiling for ") + target);
  llvm::errs() << messages;
  if (status < 0)
    throw UserError(program_, failure);
  if (status > 0) {
    llvm::errs() << explainMissingNames(messages);
    throw ClangFailed();
  }
}

} // namespace musaport::cpu
