#include "sites.h"

#include "base/read_file.h"
#include "base/tree.h"
#include "base/user_error.h"
#include "device_ir.h"

namespace fs = std::filesystem;

namespace musaport::cpu {

Sites::File &Sites::fileOf(const llvm::DIScope &scope) {
  const auto [entry, isNew] = files_.try_emplace(scope.getFile());
  File &file = entry->second;
  if (!isNew)
    return file;
  file.name = scope.getFilename();
  file.path = (fs::path(scope.getDirectory().str()) / file.name).lexically_normal();
  const llvm::StringRef path = file.path.native();
  if (isWithin(file.path, toolkit_) || path.contains("/include/c++/") ||
      path.contains("/lib/clang/"))
    file.author = Author::library;
  else if (file.path.parent_path().filename() == "musaport_support")
    file.author = Author::support;
  return file;
}

Author Sites::authorOf(const llvm::Instruction &instruction) {
  const llvm::DILocation *location = instruction.getDebugLoc();
  return location != nullptr ? fileOf(*location->getScope()).author : Author::library;
}

Author Sites::authorOf(const llvm::Function &function) {
  const llvm::DISubprogram *text = function.isDeclaration() ? nullptr : function.getSubprogram();
  return text != nullptr ? fileOf(*text).author : Author::library;
}

void Sites::findOriginal(File &file) try {
  fs::path port = file.path.parent_path();
  for (; !isFile(port / ".musaport/manifest.json"); port = port.parent_path())
    if (port == port.parent_path())
      return;
  if (!manifests_.contains(port))
    manifests_.emplace(port, Manifest::load(port));
  const fs::path relative = file.path.lexically_relative(port);
  const std::string root = manifests_.at(port).originOf(relative.native());
  if (root.empty())
    return;
  fs::path inOriginal = relative;
  if (!isFile(port / root / relative) && relative.extension().native().starts_with(".mu"))
    inOriginal.replace_extension(".c" + relative.extension().native().substr(2));
  const SourceText original(readFile(port / root / inOriginal));
  file.lines.emplace(original, SourceText(readFile(file.path)),
                     rules_ ? *rules_ : rules_.emplace());
  file.name = relative;
  file.originalName = inOriginal;
} catch (const UserError &) {
  // A port builds without its original. Reports then name its own lines alone.
  file.lines.reset();
}

std::string Sites::describe(const llvm::DILocation &location) {
  File &file = fileOf(*location.getScope());
  if (!std::exchange(file.isLookedUp, true) && file.author == Author::user)
    findOriginal(file);
  const unsigned line = location.getLine() != 0 ? location.getLine()
                                                : location.getScope()->getSubprogram()->getLine();
  std::string place = file.name + ":" + std::to_string(line);
  if (!file.lines)
    return place;
  const std::string original =
      file.originalName + ":" + std::to_string(file.lines->toOriginal(std::max(line, 1U)));
  return original == place ? place : place + " (" + original + " in the original)";
}

void Sites::fill(llvm::Module &module) {
  llvm::IRBuilder<> builder(module.getContext());
  std::map<std::pair<std::string, Author>, llvm::GlobalVariable *> made;
  for (llvm::Function &function : module) {
    for (llvm::Instruction &call : llvm::instructions(function)) {
      if (!isWait(call) && !isCallOf(call, accessCheckName) && !isCallOf(call, faultReportName))
        continue;
      const llvm::DILocation *location = call.getDebugLoc();
      for (const llvm::DILocation *outer = location; outer != nullptr;
           outer = outer->getInlinedAt())
        if (fileOf(*outer->getScope()).author == Author::user) {
          location = outer;
          break;
        }
      const std::string place =
          location != nullptr ? describe(*location) : module.getSourceFileName();
      const Author author = authorOf(call);
      llvm::GlobalVariable *&site = made[{place, author}];
      if (site == nullptr) {
        llvm::Constant *members = llvm::ConstantStruct::getAnon(
            {builder.CreateGlobalString(place, sitePrefix + "place", 0, &module),
             builder.getInt32(0), builder.getInt8(static_cast<std::uint8_t>(author))});
        site = new llvm::GlobalVariable(module, members->getType(), /*isConstant=*/false,
                                        llvm::GlobalValue::PrivateLinkage, members, sitePrefix);
      }
      call.setOperand(llvm::cast<llvm::CallInst>(call).arg_size() - 1, site);
    }
  }
}

} // namespace musaport::cpu
