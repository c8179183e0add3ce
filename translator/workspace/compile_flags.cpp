#include "workspace/compile_flags.h"

#include "base/read_file.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace fs = std::filesystem;

namespace musaport {

void CompileFlags::addIncludeFolder(const fs::path &folder) {
  std::error_code missing;
  if (fs::path real = fs::canonical(folder, missing); !missing)
    includeFolders.push_back(std::move(real));
}

void CompileFlags::addMacro(const std::string &definition) {
  macros.push_back(definition.substr(0, definition.find_first_of("=(")));
}

void CompileFlags::addFlagsFile(const fs::path &root) {
  const fs::path file = root / "compile_flags.txt";
  if (std::error_code missing; !fs::is_regular_file(file, missing))
    return;
  const std::string text = readTextFile(file);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    llvm::StringRef value = lines[i].trim();
    const bool isMacro = value.consume_front("-D");
    if (!isMacro && !value.consume_front("-I") && !value.consume_front("-isystem") &&
        !value.consume_front("-iquote"))
      continue;
    if (value.empty() && i + 1 < lines.size())
      value = lines[++i];
    if (isMacro)
      addMacro(value.trim().str());
    else
      addIncludeFolder(root / value.trim().trim('"').str());
  }
}

} // namespace musaport
