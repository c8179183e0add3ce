// A template is ported like the source that it makes, but for its placeholders: those name the
// variables of a build or a generator, which keep their names.

#include "base/characters.h"
#include "rewrite/rewrites.h"

namespace musaport {
namespace {

struct Placeholder {
  llvm::StringRef open;
  llvm::StringRef close;
};

/// Keeps each such placeholder as it is.
void keepPlaceholders(const FileView &file, Draft &draft, Placeholder kind, bool holdsOneName) {
  const llvm::StringRef view = file.source().view();
  for (std::size_t at = view.find(kind.open); at != llvm::StringRef::npos;
       at = view.find(kind.open, at + 1)) {
    const llvm::StringRef rest = view.slice(at + kind.open.size(), file.source().lineAt(at).end);
    const llvm::StringRef inside = rest.split(kind.close).first;
    if (inside.size() == rest.size() || (holdsOneName && !isIdentifier(inside)))
      continue;
    const Span span{at, at + kind.open.size() + inside.size() + kind.close.size()};
    if (const Rule *rule = file.rules().findName(inside); rule != nullptr && rule->isGuard())
      draft.findings.report(at, FindingId::UnportedFile, Severity::Warning, inside,
                            "the placeholder " + cite(inside) +
                                " stays; the ported build may not set it");
    claim(draft, span, view.slice(span.begin, span.end).str());
    at = span.end - 1;
  }
}

} // namespace

void keepTemplatePlaceholders(const FileView &file, Draft &draft) {
  const llvm::StringRef name = file.entry().name();
  const llvm::StringRef made = withoutTemplateSuffix(name);
  if (made.size() == name.size())
    return;
  if (name.ends_with(".in")) {
    keepPlaceholders(file, draft, {"@", "@"}, true);
    keepPlaceholders(file, draft, {"${", "}"}, true);
    return;
  }
  if (hasCudaExtension(made.str()) && file.entry().kind == EntryKind::Source &&
      !file.options().keepExtensions)
    draft.findings.reportAlways(
        0, FindingId::UnportedFile, Severity::Warning, "",
        "this template is ported, but not the text that fills it. If it makes " + cite(made) +
            ", have it make " + cite(withOtherExtension(made.str())));
  keepPlaceholders(file, draft, {"{{", "}}"}, false);
  keepPlaceholders(file, draft, {"{%", "%}"}, false);
}

} // namespace musaport
