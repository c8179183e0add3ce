// The part of an OutputFolder that only --merge uses.

#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/output_folder.h"

namespace fs = std::filesystem;

namespace musaport {

void OutputFolder::note(MergeOutcome outcome) {
  const std::scoped_lock lock(mutex_);
  merges_.push_back(std::move(outcome));
}

bool OutputFolder::merge(const Generated &file, const std::string &edited, llvm::StringRef last) {
  const fs::path path = folder_ / file.name;
  const fs::path source = folder_ / edited;
  const bool isUpToDate = last == file.digest && edited == file.name;
  const bool isText = file.text && fs::is_regular_file(fs::symlink_status(source));
  const std::string own = isText ? readFile(source) : "";
  if (hasConflictMarkers(own)) {
    note({source, MergeOutcome::Kind::Unresolved});
    return false;
  }
  if (isUpToDate) {
    if (file.text && !generated_->find(last))
      generated_->add(file.name, file.digest, *file.text, file.digest);
    return true;
  }
  const auto refuse = [&](const std::string &cause) {
    return UserError(source, "was edited, and its source has changed too, but " + cause);
  };
  if (!isText || own.find('\0') != std::string::npos)
    throw refuse("only text can be merged, and not as UTF-16 or UTF-32; it is left as it is");
  const std::optional<std::string> base = generated_->find(last);
  if (!base)
    throw refuse("the folder lacks the port that it started from, as one from an earlier release "
                 "does; it is left as it is. Translate the earlier source into the folder once, "
                 "which keeps the edits, and then merge");
  MergedText merged;
  try {
    merged = mergeEdit(mergeTool_, {own, *base, *file.text});
  } catch (const UserError &error) {
    throw refuse(error.what() + std::string("; it is left as it is"));
  }
  generated_->add(file.name, file.digest, *file.text, digestOfBytes(merged.text));
  // The file holds the only copy of the edit, so its successor must reach the disk first.
  stageFile(path, merged.text, fs::status(source).permissions(), source);
  if (std::error_code error; fs::rename(stagingPath(path), path, error), error)
    throw UserError(path, "cannot write: " + error.message());
  note({path, merged.hasConflicts ? MergeOutcome::Kind::Conflict : MergeOutcome::Kind::Merged,
        edited != file.name ? source : fs::path()});
  return true;
}

void OutputFolder::followRenames(Failures &failures) {
  if (orphans_.empty())
    return;
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const std::string &name : added_)
    if (digestAt(folder_ / name) == manifest_.digestOf(name)) {
      names.push_back(name);
      texts.push_back(readFile(folder_ / name));
    }
  for (const std::string &orphan : std::exchange(orphans_, {})) {
    const std::string last = manifest_.digestOf(orphan);
    const std::optional<std::string> base = generated_->find(last);
    const std::optional<std::size_t> found =
        base ? findSuccessor(*base, vanished_, texts) : std::nullopt;
    if (!found) {
      orphans_.push_back(orphan);
      continue;
    }
    const auto at = static_cast<std::ptrdiff_t>(*found);
    try {
      if (merge({names[*found], manifest_.digestOf(names[*found]), texts[*found]}, orphan, last))
        remove(orphan, failures);
    } catch (const UserError &error) {
      failures.emplace_back(error.what());
    }
    names.erase(names.begin() + at);
    texts.erase(texts.begin() + at);
  }
}

} // namespace musaport
