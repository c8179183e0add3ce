#include "pipeline/support_folder.h"

#include "base/characters.h"
#include "base/read_file.h"
#include "support_headers/support_headers.h"
#include "workspace/released_headers.h"
#include "workspace/support_users.h"

#include "llvm/ADT/StringSet.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Adds the functions of a present header that some file beside its folder still calls.
void keepCalledFunctions(const fs::path &header, InstructionFunctions &functions) {
  InstructionFunctions spare = readInstructionHeader(isFile(header) ? readFile(header) : "");
  std::erase_if(spare, [&](const auto &each) { return functions.contains(each.first); });
  if (spare.empty())
    return;
  llvm::StringSet<> called;
  forEachSupportUser(header.parent_path().parent_path(), [&](llvm::StringRef text) {
    for (std::size_t at = 0; (at = text.find("musaport_", at)) != llvm::StringRef::npos; ++at)
      called.insert(text.substr(at).take_while(isNamePart));
  });
  for (const auto &[guard, definition] : spare)
    if (called.contains(functionGuardedBy(guard)))
      functions.emplace(guard, definition);
}

} // namespace

void SupportFolder::addHeaders(const std::set<std::string> &headers) {
  headers_.merge(withTheirIncludes(headers));
}

void SupportFolder::addFunctions(const InstructionFunctions &functions) {
  functions_.insert(functions.begin(), functions.end());
}

std::map<std::string, std::string> SupportFolder::texts(llvm::ArrayRef<fs::path> present,
                                                        const CardChoice &cards) const {
  std::map<std::string, InstructionFunctions> byHeader;
  for (const auto &function : functions_)
    byHeader[instructionHeaderFor(function.second).str()].insert(function);
  std::map<std::string, std::string> texts;
  std::set<std::string> plain;
  for (const std::string &header : headers_) {
    if (!isInstructionHeader(header)) {
      plain.insert(header);
      continue;
    }
    InstructionFunctions &functions = byHeader[header];
    for (const fs::path &folder : present)
      keepCalledFunctions(folder / header, functions);
    for (const std::string &definition : llvm::make_second_range(functions))
      plain.merge(headersNeededBy(definition));
    if (!functions.empty() ||
        llvm::any_of(present, [&](const fs::path &folder) { return isFile(folder / header); }))
      texts[header] = withOwnDigest(instructionHeaderText(functions));
  }
  if (!texts.empty())
    plain.insert("bits.h");
  for (const std::string &header : withTheirIncludes(std::move(plain)))
    texts[header] = cards.writtenInto(supportText(header));
  if (!texts.contains("enter.h"))
    return texts;

  // Headers among the inputs stay, whether or not this run's files need them.
  std::map<std::string, std::string> shielded = texts;
  std::error_code missing;
  for (const fs::directory_entry &file : fs::directory_iterator(present.front(), missing))
    if (file.is_regular_file() && !shielded.contains(file.path().filename()))
      shielded[file.path().filename()] = readFile(file);
  const Shield shield(shielded);
  texts["enter.h"] = shield.enter;
  texts["leave.h"] = shield.leave;
  return texts;
}

} // namespace musaport
