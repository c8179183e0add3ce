#include "clang_facts/facts.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

std::string formatFact(const SemanticFact &fact) {
  std::vector fields{std::to_string(static_cast<int>(fact.kind)),
                     std::to_string(fact.span.begin),
                     std::to_string(fact.span.end),
                     std::to_string(fact.number),
                     llvm::toHex(fact.file),
                     llvm::toHex(fact.name),
                     llvm::toHex(fact.detail),
                     std::string()};
  for (const std::uint32_t link : fact.links)
    fields.back() += std::to_string(link) + ',';
  for (const Edit &edit : fact.fix)
    fields.insert(fields.end(), {std::to_string(edit.span.begin), std::to_string(edit.span.end),
                                 llvm::toHex(edit.text)});
  return llvm::join(fields, " ") + " .\n";
}

std::vector<SemanticFact> parseFacts(llvm::StringRef text) {
  std::vector<SemanticFact> facts;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<llvm::StringRef, 12> fields;
    line.split(fields, ' ');
    SemanticFact fact;
    std::uint8_t kind = 0;
    if (fields.size() < 9 || fields.back() != "." || fields[0].getAsInteger(10, kind) ||
        fields[1].getAsInteger(10, fact.span.begin) || fields[2].getAsInteger(10, fact.span.end) ||
        fields[3].getAsInteger(10, fact.number) || !llvm::tryGetFromHex(fields[4], fact.file) ||
        !llvm::tryGetFromHex(fields[5], fact.name) || !llvm::tryGetFromHex(fields[6], fact.detail))
      continue;
    fact.kind = static_cast<SemanticFact::Kind>(kind);
    for (std::uint32_t link = 0; !fields[7].consumeInteger(10, link); fields[7].consume_front(","))
      fact.links.push_back(link);
    for (std::size_t i = 8; i + 3 < fields.size(); i += 3)
      fact.fix.push_back({{std::stoul(fields[i].str()), std::stoul(fields[i + 1].str())},
                          llvm::fromHex(fields[i + 2])});
    facts.push_back(std::move(fact));
  }
  return facts;
}

} // namespace musaport
