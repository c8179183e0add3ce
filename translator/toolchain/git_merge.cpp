#include "toolchain/git_merge.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "toolchain/process.h"
#include "workspace/own_changes.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

namespace musaport {
namespace {

/// Git, in a folder that holds the three texts as the files 0, 1 and 2.
class GitOnTexts {
public:
  GitOnTexts(std::string git, const ThreeTexts &texts) : git_(std::move(git)) {
    for (const auto [index, text] : llvm::enumerate(texts))
      writeFile(scratch_.path() / std::to_string(index), text, ordinaryFilePermissions,
                Seen::Later);
  }

  [[nodiscard]] MergedText merge(const ThreeTexts &labels) const {
    const ProcessResult result = run({"merge-file", "-L", labels[0].str(), "-L", labels[1].str(),
                                      "-L", labels[2].str(), "0", "1", "2"});
    // Git exits with the number of conflicts, and leaves the result in the first file.
    MergedText merged{readFile(scratch_.path() / "0"), !result.succeeded};
    if (!result.failure.empty() || (merged.hasConflicts && !hasConflictMarkers(merged.text)))
      throw UserError("git merge-file failed: " + result.failure +
                      llvm::StringRef(result.output).trim().str());
    return merged;
  }

  /// From the last port to the text in `file`, which differs from it.
  [[nodiscard]] std::vector<LineChange> changesTo(const std::string &file) const {
    const ProcessResult result =
        run({"diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "-U0",
             "--inter-hunk-context=0", "--", "1", file});
    std::vector<LineChange> changes;
    for (llvm::StringRef line : llvm::split(result.output, '\n')) {
      if (!line.consume_front("@@ -"))
        continue;
      const auto [start, count] = takeRange(line);
      line.consume_front(" +");
      const auto [newStart, newCount] = takeRange(line);
      changes.push_back({start, count, newStart, newCount});
    }
    if (!result.failure.empty() || changes.empty())
      throw UserError("git diff failed: " + result.failure +
                      llvm::StringRef(result.output).trim().str());
    return changes;
  }

private:
  /// Git writes `LINE` or `LINE,COUNT`, from 1. For an empty range it gives the line before.
  static std::pair<std::size_t, std::size_t> takeRange(llvm::StringRef &text) {
    std::size_t line = 0;
    std::size_t count = 1;
    text.consumeInteger(10, line);
    if (text.consume_front(","))
      text.consumeInteger(10, count);
    return {count == 0 ? line : line - 1, count};
  }

  [[nodiscard]] ProcessResult run(std::vector<std::string> command) const {
    command.insert(command.begin(), {git_, "-C", scratch_.path()});
    return runProcess(command, scratch_.path() / "log", std::chrono::minutes(10));
  }

  std::string git_;
  TemporaryFolder scratch_;
};

} // namespace

MergeTool findGitMerge() {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("git");
  if (!found)
    throw UserError("--merge needs git, and there is none on PATH");
  return [git = *found](const ThreeTexts &texts, const ThreeTexts &labels) {
    MergedText merged = GitOnTexts(git, texts).merge(labels);
    if (!merged.hasConflicts)
      return merged;
    const GitOnTexts differ(git, texts);
    const auto [edited, last, latest] =
        withOwnChanges(texts, differ.changesTo("0"), differ.changesTo("2"));
    return GitOnTexts(git, {edited, last, latest}).merge(labels);
  };
}

} // namespace musaport
