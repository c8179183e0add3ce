#include "workspace/output_folder.h"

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
                  std::string(written.empty() ? "exists with other contents"
                                              : "was edited, and its source has changed too") +
                      "; it is left as it is (--force overwrites it)");
}

OutputFolder::OutputFolder(fs::path root, fs::path folder, bool force)
    : root_(std::move(root)), folder_(std::move(folder)), force_(force),
      isNew_(::access(folder_.c_str(), F_OK) != 0),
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
    const std::string present = digestAt(path);
    if (!present.empty() && present != manifest_.digestOf(name) &&
        (!force_ || fs::is_directory(fs::symlink_status(path)))) {
      failures.emplace_back(
          UserError(path,
                    "was edited, and its source has gone; it is left as it is (--force removes it)")
              .what());
      continue;
    }
    if (fs::remove(path, error); error) {
      failures.emplace_back(UserError(path, "cannot remove: " + error.message()).what());
      continue;
    }
    manifest_.forget(name);
    for (fs::path above = fs::path(name).parent_path();
         !above.empty() && ::rmdir((folder_ / above).c_str()) == 0;)
      above = above.parent_path();
  }
}

void OutputFolder::update(const std::string &name, const std::string &digest, fs::perms permissions,
                          llvm::function_ref<void(const fs::path &, Seen)> write) {
  const fs::path path = workplace_ / name;
  const auto written = [&] {
    const std::scoped_lock lock(mutex_);
    return manifest_.digestOf(name);
  };
  if (isNew_ || needsWriting(path, digest, written(), permissions, force_))
    write(path, isNew_ ? Seen::Later : Seen::Now);
  else if (!keptEdit_ && digestAt(path) != digest)
    keptEdit_ = true;
  const std::scoped_lock lock(mutex_);
  manifest_.record(name, digest, origin_);
}

void OutputFolder::write(const PortedEntry &item) {
  const Entry &entry = item.entry;
  if (isNew_)
    makeFoldersFor(entry);
  if (entry.kind == EntryKind::Folder)
    return;
  const std::string name = relative(entry.ported());
  if (entry.kind == EntryKind::Link)
    update(name, digestOfLink(entry.link->ported), entry.permissions,
           [&](const fs::path &path, Seen) { writeLink(path, entry.link->ported); });
  else if (entry.hasText())
    update(name, digestOfBytes(item.ported), entry.permissions,
           [&](const fs::path &path, Seen seen) {
             writeFile(path, item.ported, entry.permissions, seen);
           });
  else
    update(name, digestOfFile(entry.source()), entry.permissions,
           [&](const fs::path &path, Seen seen) {
             copyFile(entry.source(), path, entry.permissions, seen);
           });
}

void OutputFolder::writeSupport(const fs::path &path, llvm::StringRef bytes) {
  const std::string name = relative(path);
  planned_.insert(name);
  makeFolders(llvm::sys::path::parent_path(name));
  update(name, digestOfBytes(bytes), ordinaryFilePermissions,
         [&](const fs::path &place, Seen seen) {
           writeFile(place, bytes, ordinaryFilePermissions, seen);
         });
}

void OutputFolder::end(const RecordedOptions &options, Failures &failures) {
  // A file that was edited, failed, or came from other inputs may still include a support header.
  if (!isNew_ && failures.empty() && !hadOtherOrigins_ && !keptEdit_)
    removeVanished(/*ofSupport=*/true, failures);
  const bool holdsForAll =
      isNew_ || manifest_.options() == options ||
      (failures.empty() && llvm::all_of(manifest_.files(), [&](llvm::StringRef file) {
         return planned_.contains(file);
       }));
  manifest_.recordOptions(holdsForAll ? std::optional(options) : std::nullopt);
  manifest_.save(workplace_);
  std::error_code error;
  if (isNew_)
    fs::rename(workplace_, folder_, error);
  if (error)
    throw UserError(folder_, "cannot create the folder: " + error.message());
}

} // namespace musaport
