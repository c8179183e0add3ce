#include "verify/configurations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::verify {
namespace {

std::vector<std::string> flagsOf(const Unit &unit) {
  std::vector<std::string> flags = unit.macros;
  for (const auto &[flag, path] : unit.paths)
    flags.push_back(flag + ' ' + path.native());
  llvm::append_range(flags, unit.nvccFlags);
  if (!unit.standard.empty())
    flags.push_back("-std=" + unit.standard);
  if (unit.isCuda)
    flags.emplace_back("-x cu");
  for (const std::string &arch : unit.archs)
    flags.push_back("-arch=" + arch);
  return flags;
}

} // namespace

std::vector<Unit> withEachArchitecture(llvm::ArrayRef<Unit> units) {
  std::vector<Unit> all;
  for (const Unit &unit : units) {
    if (!unit.isCuda || unit.archs.empty())
      all.push_back(unit);
    for (const std::string &arch : unit.isCuda ? unit.archs : std::vector<std::string>())
      all.emplace_back(unit).archs = {arch};
  }
  return all;
}

std::vector<std::string> nameConfigurations(llvm::ArrayRef<Unit> units) {
  std::vector<std::string> names;
  while (!units.empty()) {
    const llvm::ArrayRef<Unit> same =
        units.take_while([&](const Unit &unit) { return unit.source == units.front().source; });
    units = units.drop_front(same.size());
    for (const Unit &unit : same) {
      std::vector<std::string> flags = flagsOf(unit);
      std::erase_if(flags, [&](const std::string &flag) {
        return llvm::all_of(
            same, [&](const Unit &other) { return llvm::is_contained(flagsOf(other), flag); });
      });
      names.push_back(llvm::join(flags, " "));
    }
  }
  return names;
}

} // namespace musaport::verify
