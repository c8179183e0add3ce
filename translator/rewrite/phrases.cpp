#include "base/characters.h"
#include "rewrite/rewrites.h"

namespace musaport {

void translatePhrases(const FileView &file, Draft &draft) {
  const Mapping &phrases = file.rules().phrases();
  if (phrases.empty())
    return;
  const llvm::StringRef view = file.source().view();
  std::vector<Span> strings;
  file.tokens().forEachToken([&](const Cursor &at, const Directive *) {
    if (at->kind() == TokenKind::String)
      strings.push_back({at->span().begin + 1, at->span().end});
  });
  llvm::append_range(strings, file.tokens().comments);
  const std::vector<Span> prose = sortedApart(std::move(strings));
  const auto splitsName = [&](std::size_t at) {
    return at > 0 && at < view.size() && isNamePart(view[at - 1]) && isNamePart(view[at]);
  };
  for (std::size_t at = 0; at < view.size(); ++at) {
    if (splitsName(at) || findSpan(prose, at) != nullptr)
      continue;
    const Mapping::value_type *longest = nullptr;
    // Keys that start with the text so far follow each other in the map.
    for (std::size_t size = 1; at + size <= view.size(); ++size) {
      const llvm::StringRef text = view.substr(at, size);
      const auto next = phrases.lower_bound(text.str());
      if (next == phrases.end() || !llvm::StringRef(next->first).starts_with(text))
        break;
      if (next->first == text && !splitsName(at + size))
        longest = &*next;
    }
    if (longest == nullptr || file.isKept(at))
      continue;
    claim(draft, {at, at + longest->first.size()}, longest->second);
    at += longest->first.size() - 1;
  }
}

} // namespace musaport
