#include "workspace/links.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

void settleName(Entry &link, const Tree &tree) {
  std::error_code dangles;
  const fs::path end = fs::canonical(link.source(), dangles);
  const Entry *target = dangles ? nullptr : tree.find(end);
  if (target != nullptr)
    link.renamed =
        !link.excluded && target->renamed && tree.direction().from().hasExtensionOf(link.path);
  else if (!dangles && !link.excluded)
    link.findings.push_back({FindingId::UnportedFile,
                             Severity::Warning,
                             {},
                             link.linkTarget,
                             "this link leads out of the inputs, to " + cite(link.linkTarget) +
                                 ", which is not translated"});
}

void settleTarget(Entry &link, const Tree &tree) {
  link.portedLinkTarget = link.linkTarget;
  const fs::path folder = link.source().parent_path();
  fs::path named = folder / link.linkTarget;
  std::error_code dangles;
  if (!named.has_filename() || named.filename() == "." || named.filename() == "..")
    named = fs::canonical(named, dangles);
  const Entry *target = tree.find(named);
  if (target == nullptr)
    return;
  // A copy must not point back into the original tree.
  const fs::path fromRoot = folder.lexically_relative(tree.root()) / link.linkTarget;
  if (link.linkTarget.starts_with('/') || *fromRoot.lexically_normal().begin() == "..")
    link.portedLinkTarget = target->source().lexically_relative(folder);
  if (target->renamed)
    link.portedLinkTarget = withOtherExtension(link.portedLinkTarget);
}

} // namespace

void portLinks(Tree &tree) {
  // Names first, because a link can point at a link.
  for (const auto settle : {settleName, settleTarget})
    for (Entry &entry : tree.entries())
      if (entry.kind == EntryKind::Link)
        settle(entry, tree);
}

} // namespace musaport
