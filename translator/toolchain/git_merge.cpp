#include "toolchain/git_merge.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "toolchain/process.h"
#include "workspace/safe_write.h"

#include "llvm/Support/Program.h"

namespace musaport {

MergeTool findGitMerge() {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("git");
  if (!found)
    throw UserError("--merge needs git, and there is none on PATH");
  return [git = *found](const ThreeTexts &texts, const ThreeTexts &labels) {
    const TemporaryFolder scratch;
    std::vector<std::string> command{git, "-C", scratch.path(), "merge-file"};
    for (const llvm::StringRef label : labels)
      command.insert(command.end(), {"-L", label.str()});
    for (const auto [index, text] : llvm::enumerate(texts))
      writeFile(scratch.path() / command.emplace_back(std::to_string(index)), text,
                ordinaryFilePermissions, Seen::Later);
    const ProcessResult result =
        runProcess(command, scratch.path() / "log", std::chrono::minutes(10));
    // Git exits with the number of conflicts, and leaves the result in the first file.
    MergedText merged{readFile(scratch.path() / "0"), !result.succeeded};
    if (!result.failure.empty() || (merged.hasConflicts && !hasConflictMarkers(merged.text)))
      throw UserError("git merge-file failed: " + result.failure +
                      llvm::StringRef(result.output).trim().str());
    return merged;
  };
}

} // namespace musaport
