// A template is ported like the source that it makes, but for its placeholders: those name the
// variables of a build or a generator, which keep their names.

#include "passes/passes.h"

namespace musaport {
namespace {

struct Placeholder {
  llvm::StringRef open;
  llvm::StringRef close;
};

/// Keeps each such placeholder as it is.
void keepPlaceholders(Planner &planner, Placeholder kind, bool holdsOneName) {
  const llvm::StringRef view = planner.source().view();
  for (std::size_t at = view.find(kind.open); at != llvm::StringRef::npos;
       at = view.find(kind.open, at + 1)) {
    const llvm::StringRef rest = view.slice(at + kind.open.size(), planner.source().lineAt(at).end);
    const llvm::StringRef inside = rest.split(kind.close).first;
    if (inside.size() == rest.size() || (holdsOneName && !isIdentifier(inside)))
      continue;
    const Span span{at, at + kind.open.size() + inside.size() + kind.close.size()};
    if (const Rule *rule = planner.rules().findName(inside); rule != nullptr && rule->isGuard())
      planner.report(at, FindingId::UnportedFile, Severity::Warning, inside,
                     "the placeholder " + cite(inside) + " stays; the ported build may not set it");
    planner.settle({span, view.slice(span.begin, span.end).str()});
    at = span.end - 1;
  }
}

} // namespace

void keepTemplatePlaceholders(Planner &planner) {
  const llvm::StringRef name = planner.entry().name();
  const llvm::StringRef made = withoutTemplateSuffix(name);
  if (made.size() == name.size())
    return;
  if (name.ends_with(".in")) {
    keepPlaceholders(planner, {"@", "@"}, true);
    keepPlaceholders(planner, {"${", "}"}, true);
    return;
  }
  if (hasCudaExtension(made.str()) && planner.entry().kind == EntryKind::Source &&
      !planner.options().keepExtensions)
    planner.reportAlways(0, FindingId::UnportedFile, Severity::Warning, "",
                         "this template is ported, but not the text that fills it. If it makes " +
                             cite(made) + ", have it make " + cite(withOtherExtension(made.str())));
  keepPlaceholders(planner, {"{{", "}}"}, false);
  keepPlaceholders(planner, {"{%", "%}"}, false);
}

} // namespace musaport
