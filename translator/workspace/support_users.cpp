#include "workspace/support_users.h"

#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport {

void forEachSupportUser(const fs::path &folder, llvm::function_ref<void(llvm::StringRef)> visit) {
  // A source can include a file of any name, but a large one that is no source is data.
  constexpr std::uintmax_t largestOther = 1U << 20U;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied,
                                             error);
       file != fs::recursive_directory_iterator(); file.increment(error)) {
    const std::string name = file->path().filename();
    if (name == ".git" || name == ".musaport" || name == supportFolderName)
      file.disable_recursion_pending();
    std::error_code unreadable;
    if (!file->is_regular_file(unreadable) ||
        (kindOfFile(name) != EntryKind::Source && file->file_size(unreadable) > largestOther))
      continue;
    std::string text;
    try {
      text = readFile(*file);
    } catch (const UserError &) {
      continue;
    }
    visit(text);
  }
}

std::set<std::string> findIncludedSupport(const fs::path &folder,
                                          const std::set<std::string> &headers) {
  std::set<std::string> included;
  forEachSupportUser(folder, [&](llvm::StringRef text) {
    for (llvm::StringRef rest = text; !(rest = rest.split("include").second).empty();) {
      // The build may have put the support folder itself on the include path.
      const llvm::StringRef path = rest.ltrim(" \t\"<").take_until(
          [](char c) { return c == '"' || c == '>' || llvm::isSpace(c); });
      const fs::path header = path.str();
      if (headers.contains(header.filename()) &&
          (!header.has_parent_path() ||
           header.parent_path().filename() == supportFolderName.data()))
        included.insert(header.filename());
    }
  });
  return included;
}

} // namespace musaport
