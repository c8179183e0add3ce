// Which files get an outline: those that may be compiled in one unit with a guard, and those that
// use what such a unit's guards define.

#include "base/parallel.h"
#include "guards/outline/outliner.h"

namespace musaport::guards {
namespace {

/// A file that includes none of these can still call its functions, with separate compilation, or
/// test its macros, through `-include`.
void addExportedNames(const Outline &file, SoughtNames &names) {
  for (const Definition &definition : file.definitions) {
    const Branch &branch = *definition.branch;
    if (definition.kind == Definition::Kind::Function
            ? !file.isHeader && !definition.isKernel && definition.regions.size() > 1
            : definition.kind == Definition::Kind::Macro &&
                  (llvm::any_of(definition.body.guards, std::identity()) ||
                   llvm::any_of(branch.condition.guards, std::identity())))
      if (definition.name != "main")
        names.insert(definition.name);
  }
}

} // namespace

std::vector<std::unique_ptr<Outline>> outlineTree(const Survey &survey, const Index &index,
                                                  unsigned jobs) {
  std::vector<std::unique_ptr<Outline>> outlines(survey.files.size());
  const auto add = [&](const llvm::BitVector &wanted) {
    std::vector<unsigned> files;
    llvm::copy_if(wanted.set_bits(), std::back_inserter(files), [&](unsigned file) {
      return outlines[file] == nullptr && survey.tree.entries()[file].isCode();
    });
    mapInOrder(
        files.size(), jobs,
        [&](std::size_t i) {
          outlines[files[i]] =
              outlineFile(SourceFile(survey, survey.tree.entries()[files[i]]), index);
          return i;
        },
        [](std::size_t, std::size_t) {});
  };
  const llvm::BitVector withGuards = survey.filesWhere(std::mem_fn(&FileSummary::hasGuards));
  if (withGuards.none())
    return {};
  add(survey.includeGraph.withUnitMates(withGuards));
  SoughtNames exported;
  for (const unsigned file : withGuards.set_bits())
    if (outlines[file] != nullptr)
      addExportedNames(*outlines[file], exported);
  add(survey.includeGraph.withIncludes(
      survey.filesWhere([&](const FileSummary &file) { return exported.mayBeIn(file.names()); })));
  std::erase(outlines, nullptr);
  return outlines;
}

} // namespace musaport::guards
