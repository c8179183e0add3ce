#include "base/finding.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace musaport {
namespace {

constexpr std::array<llvm::StringLiteral, 3> severities{"note", "warning", "error"};

constexpr auto ids = std::to_array<llvm::StringLiteral>({
#define MUSAPORT_FINDING(id, spelling, ...) spelling,
#include "base/findings.def"
#undef MUSAPORT_FINDING
});

template <typename Enum>
std::optional<Enum> parse(llvm::ArrayRef<llvm::StringLiteral> spellings, llvm::StringRef text) {
  const auto *found = llvm::find(spellings, text);
  if (found == spellings.end())
    return std::nullopt;
  return static_cast<Enum>(found - spellings.begin());
}

} // namespace

llvm::StringRef spelling(Severity severity) {
  return severities.at(static_cast<std::size_t>(severity));
}

llvm::StringRef spelling(FindingId id) {
  return ids.at(static_cast<std::size_t>(id));
}

llvm::ArrayRef<llvm::StringLiteral> findingIds() {
  return ids;
}

std::optional<Severity> parseSeverity(llvm::StringRef text) {
  return parse<Severity>(severities, text);
}

std::optional<FindingId> parseFindingId(llvm::StringRef text) {
  return parse<FindingId>(ids, text);
}

std::string cite(llvm::StringRef text) {
  std::string cited(text.size() + 2, '\'');
  llvm::copy(text, cited.begin() + 1);
  return cited;
}

} // namespace musaport
