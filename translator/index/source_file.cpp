#include "index/source_file.h"

#include "index/alias_definitions.h"

namespace musaport {

SourceFile::SourceFile(const Survey &survey, const Entry &entry)
    : survey_(survey), entry_(entry), scanned_(survey.read(entry)), syntax_(tokens()),
      excluded_(findExcludedLines(source(), tokens().comments)),
      aliasDefinitions_(findAliasDefinitions(syntax_, survey.rules)) {}

bool SourceFile::mayMention(llvm::ArrayRef<llvm::StringRef> names) const {
  const NameSet known = summary().names();
  return llvm::any_of(names, [&](llvm::StringRef name) { return known.mayHave(name); });
}

bool SourceFile::isKept(std::size_t offset) const {
  return entry_.kind == EntryKind::Native || findSpan(excluded_.spans, offset) != nullptr ||
         isInAliasDefinition(offset);
}

std::vector<const Entry *> SourceFile::sourcesIncludedBy(const Directive &directive) const {
  const Token *header = directive.includedHeader();
  if (header == nullptr)
    return {};
  auto entries = survey_.includes.nearest(survey_.includes.read(*header, source()), entry_);
  llvm::erase_if(entries, [](const Entry *entry) { return !entry->isCode(); });
  return entries;
}

} // namespace musaport
