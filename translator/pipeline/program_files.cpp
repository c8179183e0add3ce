#include "pipeline/program_files.h"

#include "base/read_file.h"
#include "lex/scanner.h"

#include <set>

namespace fs = std::filesystem;

namespace musaport {
namespace {

std::vector<std::string> filesIncludedBy(const std::string &path,
                                         const std::vector<fs::path> &includeFolders) {
  const SourceText source = readSource(Entry{path, llvm::makeIntrusiveRefCnt<Input>(path, path)});
  std::vector<std::string> found;
  for (const ScannedFile file = scan(source); const Directive &directive : file.directives) {
    if (directive.includedHeader() == nullptr)
      continue;
    const llvm::StringRef header = directive.tokens[0].text();
    std::vector<fs::path> folders = includeFolders;
    if (header.starts_with('"'))
      folders.insert(folders.begin(), fs::path(path).parent_path());
    const std::string name = header.drop_front().drop_back().str();
    if (const auto folder =
            llvm::find_if(folders, [&](const fs::path &each) { return isFile(each / name); });
        folder != folders.end())
      found.push_back(fs::canonical(*folder / name));
  }
  return found;
}

} // namespace

ProgramFiles findProgramFiles(const Tree &inputs, const std::vector<fs::path> &includeFolders) {
  ProgramFiles files;
  for (const Entry &entry : inputs.entries())
    if (entry.isCode() && !entry.excluded && isCompiledAlone(entry.path))
      files.sources.push_back(entry.path);
  std::set<std::string> included;
  for (std::vector<std::string> pending = files.sources; !pending.empty();) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    for (const std::string &header : filesIncludedBy(path, includeFolders)) {
      if (header == path || !included.insert(header).second)
        continue;
      pending.push_back(header);
      if (inputs.find(header) == nullptr)
        files.outsideHeaders.push_back(header);
    }
  }
  std::erase_if(files.sources,
                [&](const std::string &source) { return included.contains(source); });
  return files;
}

} // namespace musaport
