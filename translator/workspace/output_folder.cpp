#include "workspace/output_folder.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/Support/Path.h"

#include <unistd.h>

namespace fs = std::filesystem;

namespace musaport {

bool needsWriting(const fs::path &path, llvm::StringRef digest, llvm::StringRef written,
                  fs::perms permissions, bool force) {
  const std::string present = digestAt(path);
  if (present == digest)
    return !fs::is_symlink(path) && fs::status(path).permissions() != permissions;
  if (present.empty() || present == written || force)
    return true;
  if (written == digest) // Edited, with no news from its source.
    return false;
  throw UserError(path,
                  written.empty()
                      ? "exists with other contents; it is left as it is (--force overwrites it)"
                      : "was edited, and its source has changed too; it is left as it is "
                        "(--merge joins both changes, and --force overwrites it)");
}

OutputFolder::OutputFolder(fs::path root, fs::path folder, bool force, MergeTool mergeTool)
    : root_(std::move(root)), folder_(std::move(folder)), force_(force),
      mergeTool_(std::move(mergeTool)), isNew_(::access(folder_.c_str(), F_OK) != 0),
      workplace_(isNew_ ? stagingPath(folder_) : folder_),
      origin_(root_.lexically_relative(folder_)) {
  if (std::error_code error; !isNew_ && !fs::is_directory(folder_, error))
    throw UserError(folder_, "is not a folder, so it cannot hold the output");
}

std::string OutputFolder::relative(const std::string &ported) const {
  return llvm::StringRef(ported).drop_front(root_.native().size()).ltrim('/').str();
}

fs::path OutputFolder::placeOf(const fs::path &ported) const {
  return ported == root_ ? folder_ : folder_ / relative(ported);
}

void OutputFolder::begin(llvm::ArrayRef<const Entry *> entries, Failures &failures) {
  std::error_code error;
  fs::create_directories(workplace_.parent_path(), error);
  if (!error && !fs::is_symlink(workplace_))
    fs::create_directory(workplace_, error);
  if (error || fs::is_symlink(workplace_))
    throw UserError(folder_, "cannot create the folder: " +
                                 (error ? error.message() : "a link is in the way"));
  lock_.emplace(workplace_);
  // Another run may have finished it meanwhile, or been killed in it.
  if (isNew_ && fs::exists(folder_)) {
    fs::remove(workplace_, error);
    isNew_ = false;
    workplace_ = folder_;
  }
  if (isNew_)
    for (const fs::directory_entry &left : fs::directory_iterator(workplace_))
      fs::remove_all(left);
  manifest_ = Manifest::load(workplace_);
  makeFolder(workplace_ / ".musaport");
  generated_ = std::make_unique<GeneratedTexts>(workplace_, manifest_);
  added_.insert(generated_->recoveredFiles().begin(), generated_->recoveredFiles().end());
  for (const Entry *entry : entries) {
    if (!isNew_ && entry->kind != EntryKind::Folder)
      planned_.insert(relative(entry->ported()));
    // The last good port of a file that is now refused stays.
    if (entry->kind == EntryKind::Special)
      planned_.insert(relative(withOtherExtension(entry->path)));
    if (entry->isInput() && entry->kind == EntryKind::Folder)
      wholeInputs_.push_back(entry->source());
  }
  removeVanished(/*ofSupport=*/false, failures);
  hadOtherOrigins_ = manifest_.hasOriginBesides(origin_);
  // Nothing can be in the way in a new folder, so there the writing threads share this work.
  for (const Entry *entry : isNew_ ? llvm::ArrayRef<const Entry *>() : entries)
    makeFoldersFor(*entry);
}

void OutputFolder::makeFolders(llvm::StringRef name) {
  if (const std::scoped_lock lock(mutex_); name.empty() || folders_.contains(name))
    return;
  makeFolders(llvm::sys::path::parent_path(name));
  makeFolder(workplace_ / name.str());
  const std::scoped_lock lock(mutex_);
  folders_.insert(name);
}

void OutputFolder::makeFoldersFor(const Entry &entry) {
  const std::string name = relative(entry.path);
  const bool isFolder = entry.kind == EntryKind::Folder;
  makeFolders(isFolder ? name : llvm::sys::path::parent_path(name));
  if (std::error_code error; isFolder && !name.empty())
    fs::permissions(workplace_ / name, entry.permissions | fs::perms::owner_all, error);
}

void OutputFolder::removeVanished(bool ofSupport, Failures &failures) {
  for (const llvm::StringRef file : manifest_.files()) {
    const std::string name = file.str();
    const fs::path path = folder_ / name;
    const fs::path origin = manifest_.originOf(name);
    std::error_code error;
    // What came from other inputs is not this run's to judge, unless those have moved away.
    if (planned_.contains(name) ||
        (path.parent_path().filename() == supportFolderName.data()) != ofSupport ||
        (!origin.empty() && origin != origin_ && fs::exists(folder_ / origin, error)) ||
        llvm::none_of(wholeInputs_,
                      [&](const fs::path &input) { return isWithin(root_ / name, input); }) ||
        !liesWithin(path, folder_))
      continue;
    if (auto text = mergeTool_ ? generated_->find(manifest_.digestOf(name)) : std::nullopt)
      vanished_.push_back(std::move(*text));
    const std::string present = digestAt(path);
    if (present.empty() || present == manifest_.digestOf(name) ||
        (force_ && !fs::is_directory(fs::symlink_status(path))))
      remove(name, failures);
    else if (mergeTool_ && !ofSupport)
      orphans_.push_back(name);
    else
      failures.emplace_back(UserError(path, "was edited, and its source has gone; it is left as it "
                                            "is (--merge follows a rename, and --force removes it)")
                                .what());
  }
}

void OutputFolder::remove(const std::string &name, Failures &failures) {
  if (std::error_code error; fs::remove(folder_ / name, error), error) {
    failures.emplace_back(UserError(folder_ / name, "cannot remove: " + error.message()).what());
    return;
  }
  manifest_.forget(name);
  for (fs::path above = fs::path(name).parent_path();
       !above.empty() && ::rmdir((folder_ / above).c_str()) == 0;)
    above = above.parent_path();
}

void OutputFolder::update(const Generated &file,
                          llvm::function_ref<void(const fs::path &, Seen)> write) {
  const fs::path path = workplace_ / file.name;
  const std::string last = (std::scoped_lock(mutex_), manifest_.digestOf(file.name));
  const auto isEdited = [&] {
    const std::string present = digestAt(path);
    return !present.empty() && present != last && present != file.digest;
  };
  if (mergeTool_ && !last.empty() && isEdited()) {
    keptEdit_ = true;
    if (!merge(file, file.name, last))
      return;
  } else {
    const bool writes = isNew_ || needsWriting(path, file.digest, last, file.permissions, force_);
    if (file.text && (last != file.digest || !generated_->has(last)))
      generated_->add(file.name, file.digest, *file.text, file.digest);
    if (writes)
      write(path, isNew_ ? Seen::Later : Seen::Now);
    else if (!keptEdit_ && isEdited())
      keptEdit_ = true;
  }
  const std::scoped_lock lock(mutex_);
  manifest_.record(file.name, file.digest, origin_);
  if (!orphans_.empty() && last.empty() && file.text)
    added_.insert(file.name);
}

void OutputFolder::writeText(const std::string &name, llvm::StringRef text, fs::perms permissions) {
  // Git merges nothing that has a NUL.
  update({name, digestOfBytes(text), text.contains('\0') ? std::nullopt : std::optional(text),
          permissions},
         [&](const fs::path &path, Seen seen) { writeFile(path, text, permissions, seen); });
}

void OutputFolder::copy(const std::string &name, const Entry &entry) {
  // Nobody edits a larger one by hand, and keeping its text would double the room that it takes.
  constexpr std::uintmax_t largestText = 4U << 20U;
  if (std::error_code error; fs::file_size(entry.source(), error) > largestText) {
    update({name, digestOfFile(entry.source()), std::nullopt, entry.permissions},
           [&](const fs::path &path, Seen seen) {
             copyFile(entry.source(), path, entry.permissions, seen);
           });
    return;
  }
  writeText(name, readFile(entry.source()), entry.permissions);
}

void OutputFolder::write(const PortedEntry &item) {
  const Entry &entry = item.entry;
  if (isNew_)
    makeFoldersFor(entry);
  if (entry.kind == EntryKind::Folder)
    return;
  const std::string name = relative(entry.ported());
  if (entry.kind == EntryKind::Link)
    update({name, digestOfLink(entry.link->ported), std::nullopt, entry.permissions},
           [&](const fs::path &path, Seen) { writeLink(path, entry.link->ported); });
  else if (entry.hasText())
    writeText(name, item.ported, entry.permissions);
  else
    copy(name, entry);
}

void OutputFolder::writeSupport(const fs::path &path, llvm::StringRef bytes) {
  const std::string name = relative(path);
  planned_.insert(name);
  makeFolders(llvm::sys::path::parent_path(name));
  writeText(name, bytes, ordinaryFilePermissions);
}

void OutputFolder::end(const RecordedOptions &options, Failures &failures) {
  keptEdit_ = keptEdit_ || !orphans_.empty();
  followRenames(failures);
  // A file that was edited, failed, or came from other inputs may still include a support header.
  if (!isNew_ && failures.empty() && !hadOtherOrigins_ && !keptEdit_)
    removeVanished(/*ofSupport=*/true, failures);
  for (const std::string &name : orphans_)
    note({folder_ / name, MergeOutcome::Kind::Orphaned});
  const bool holdsForAll =
      isNew_ || manifest_.options() == options ||
      (failures.empty() && llvm::all_of(manifest_.files(), [&](llvm::StringRef file) {
         return planned_.contains(file);
       }));
  manifest_.recordOptions(holdsForAll ? std::optional(options) : std::nullopt);
  manifest_.save(workplace_);
  try {
    generated_->save(manifest_);
  } catch (const UserError &error) {
    failures.emplace_back(error.what());
  }
  std::error_code error;
  if (isNew_)
    fs::rename(workplace_, folder_, error);
  if (error)
    throw UserError(folder_, "cannot create the folder: " + error.message());
}

} // namespace musaport
