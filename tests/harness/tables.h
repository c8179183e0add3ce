#pragma once

#include "base/read_file.h"
#include "harness/scratch.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {

/// The rows of a table in rules/musa/, without its heading.
inline std::vector<std::vector<std::string>> readMusaTable(const std::string &name) {
  const std::string text = readFile(sourceFolder() / "rules/musa" / name);
  std::vector<std::vector<std::string>> rows;
  for (const llvm::StringRef line :
       llvm::split(llvm::StringRef(text).split('\n').second.rtrim('\n'), '\n')) {
    rows.emplace_back();
    for (const llvm::StringRef field : llvm::split(line, '\t'))
      rows.back().push_back(field.str());
  }
  return rows;
}

} // namespace musaport::test
