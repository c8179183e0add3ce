#include "rules/mapping_file.h"

#include "base/finding.h"
#include "base/json_file.h"
#include "base/user_error.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

Mapping parseMapping(llvm::StringRef text, const std::string &file) {
  Mapping mapping;
  std::map<std::string, const char *> mistakes;
  for (const auto &[key, value] : parseJsonObject(text, file)) {
    const auto replacement = value.getAsString();
    if (!replacement)
      mistakes[key.str()] = " is not a string";
    else if (llvm::isASCII(key) && !llvm::isASCII(*replacement))
      mistakes[key.str()] = " is not ASCII, and sources differ in their encodings";
    else if (!llvm::StringRef(key).empty() && llvm::isASCII(key))
      mapping[key.str()] = *replacement;
  }
  if (!mistakes.empty())
    throw UserError(file,
                    "the value of " + cite(mistakes.begin()->first) + mistakes.begin()->second);
  return mapping;
}

} // namespace musaport
