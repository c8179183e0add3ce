#include "base/json_file.h"

#include "base/user_error.h"

namespace musaport {
namespace {

/// LLVM's parser recurses, so deep nesting would overflow the stack.
bool nestsTooDeeply(llvm::StringRef text) {
  constexpr int deepest = 64;
  int depth = 0;
  bool isInString = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest; ++i) {
    if (text[i] == '"')
      isInString = !isInString;
    else if (isInString)
      i += text[i] == '\\' ? 1 : 0;
    else if (text[i] == '[' || text[i] == '{')
      ++depth;
    else if (text[i] == ']' || text[i] == '}')
      --depth;
  }
  return depth > deepest;
}

} // namespace

llvm::json::Object parseJsonObject(llvm::StringRef text, const std::string &file) {
  if (nestsTooDeeply(text))
    throw UserError(file, "nests more than 64 levels deep");
  auto json = llvm::json::parse(text);
  if (!json)
    throw UserError(file, "is not JSON: " + llvm::toString(json.takeError()));
  if (json->getAsObject() == nullptr)
    throw UserError(file, "must hold a JSON object");
  return std::move(*json->getAsObject());
}

} // namespace musaport
