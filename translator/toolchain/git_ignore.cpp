#include "toolchain/git_ignore.h"

#include "base/user_error.h"
#include "toolchain/process.h"
#include "workspace/project_file.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Asks about `folder`, which lies in the work tree `top`. With `isRepository` false, an empty
/// repository stands in. Gives nothing if Git fails, or ignores the folder as a whole: such a rule
/// keeps a download or a build out of the repository around it, and says nothing of single files.
std::optional<llvm::StringSet<>> askGit(const fs::path &top, bool isRepository,
                                        const fs::path &folder,
                                        llvm::ArrayRef<std::string> names) try {
  const TemporaryFolder scratch;
  if (!isRepository) {
    makeFolder(scratch.path() / "objects");
    makeFolder(scratch.path() / "refs");
    writeFile(scratch.path() / "HEAD", "ref: refs/heads/main\n", ordinaryFilePermissions);
  }
  // After "./", Git takes no name for a pattern with a special meaning.
  const std::string prefix =
      top == folder ? "./" : "./" + folder.lexically_relative(top).native() + '/';
  std::string question = top == folder ? "" : prefix + '\0';
  for (const std::string &name : names)
    question.append(prefix).append(name) += '\0';
  writeFile(scratch.path() / "names", question, ordinaryFilePermissions);
  const ProcessResult result = runProcess(
      {"git", "-C", top, "--git-dir", isRepository ? top / ".git" : scratch.path(), "--work-tree",
       top, "-c", "core.fsmonitor=false", "check-ignore", "--no-index", "--stdin", "-z"},
      scratch.path() / "log", std::chrono::minutes(10), scratch.path() / "names");
  // Git exits with 1 where it ignores none.
  if (result.exitStatus != 0 && result.exitStatus != 1)
    return std::nullopt;
  llvm::StringSet<> ignored;
  for (llvm::StringRef answer : llvm::split(result.output, '\0')) {
    // Git's warnings are in the same stream, each with its line end.
    while (!answer.empty() && !answer.starts_with(prefix))
      answer = answer.split('\n').second;
    if (answer == prefix)
      return std::nullopt;
    if (answer.consume_front(prefix))
      ignored.insert(answer);
  }
  return ignored;
} catch (const UserError &) {
  return std::nullopt;
}

} // namespace

llvm::StringSet<> findIgnoredByGit(const fs::path &folder, llvm::ArrayRef<std::string> names) {
  const fs::path top = findRepository(folder);
  std::optional<llvm::StringSet<>> ignored;
  if (!top.empty())
    ignored = askGit(top, /*isRepository=*/true, folder, names);
  std::error_code missing;
  if (!ignored && !fs::exists(folder, missing))
    return {};
  if (!ignored)
    ignored = askGit(folder, /*isRepository=*/false, folder, names);
  if (ignored)
    return std::move(*ignored);
  llvm::StringSet<> all;
  if (!top.empty() || fs::exists(folder / ".gitignore", missing) ||
      llvm::any_of(names, [](llvm::StringRef name) { return name.ends_with(".gitignore"); }))
    all.insert_range(names);
  return all;
}

} // namespace musaport
