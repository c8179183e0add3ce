// The part of an OutputFolder that decides whose text is kept for a later merge.

#include "workspace/output_folder.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport {

void OutputFolder::findWithheld(llvm::ArrayRef<const Entry *> entries) {
  const std::vector<llvm::StringRef> known = manifest_.files();
  std::vector<std::string> names(known.begin(), known.end());
  for (const Entry *entry : entries) {
    if (entry->kind == EntryKind::Folder)
      continue;
    const std::string name = relative(entry->ported());
    if (entry->isPrivate || entry->excluded)
      withheld_.insert(name);
    else if (manifest_.digestOf(name).empty())
      names.push_back(name);
  }
  if (options_.findIgnored)
    withheld_.insert_range(options_.findIgnored(folder_, names).keys());
  // Earlier releases kept every text, and nothing tells what a copied file without a source was.
  if (manifest_.writer().empty())
    for (const llvm::StringRef name : known)
      if (!planned_.contains(name) &&
          kindOfFile(fs::path(name.str()).filename().native()) == EntryKind::Other)
        withheld_.insert(name);
  for (Readers readers(workplace_); const llvm::StringRef name : known)
    if (generated_->has(manifest_.digestOf(name)) &&
        (withheld_.contains(name) || readers.of(name) == fs::perms::none))
      exposed_.emplace(manifest_.digestOf(name), name);
}

void OutputFolder::logText(const Generated &file, llvm::StringRef written) {
  generated_->add(file.name, file.digest, withheld_.contains(file.name) ? std::nullopt : file.text,
                  written);
}

void OutputFolder::saveTexts() {
  std::vector<std::string> digests;
  fs::perms common = sharedReading;
  for (Readers readers(workplace_); const llvm::StringRef name : manifest_.files()) {
    const fs::perms own = withheld_.contains(name) ? fs::perms::none : readers.of(name);
    if (own == fs::perms::none)
      continue;
    common &= own;
    exposed_.erase(digests.emplace_back(manifest_.digestOf(name)));
  }
  generated_->save(std::move(digests), common);
  // A copy of a library can have thousands, so the files nearest to the top are named.
  constexpr std::size_t mostNames = 40;
  std::vector<std::string> names;
  for (const std::string &name : llvm::make_second_range(exposed_))
    names.push_back(cite(name));
  std::ranges::sort(names, {}, [](const std::string &name) {
    return std::pair(llvm::count(name, '/'), llvm::StringRef(name));
  });
  if (names.size() > mostNames) {
    names[mostNames] = "and " + std::to_string(names.size() - mostNames) + " more";
    names.resize(mostNames + 1);
  }
  if (!names.empty())
    warnings_.push_back((folder_ / ".musaport/generated").native() +
                        ": it held the text of ignored, excluded or private files, which is now "
                        "removed. If you have committed or shared it, their text went with it: " +
                        llvm::join(names, ", "));
}

} // namespace musaport
