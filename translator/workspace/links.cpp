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
    link.finding = std::make_unique<Finding>(Finding{FindingId::UnportedFile,
                                                     Severity::Warning,
                                                     {},
                                                     link.link->original,
                                                     "this link leads out of the inputs, to " +
                                                         cite(link.link->original) +
                                                         ", which is not translated"});
}

void settleTarget(Entry &link, const Tree &tree) {
  auto &[original, ported] = *link.link;
  ported = original;
  const fs::path folder = link.source().parent_path();
  fs::path named = folder / original;
  std::error_code dangles;
  if (!named.has_filename() || named.filename() == "." || named.filename() == "..")
    named = fs::canonical(named, dangles);
  const Entry *target = tree.find(named);
  if (target == nullptr)
    return;
  // A copy must not point back into the original tree.
  const fs::path fromRoot = folder.lexically_relative(tree.root()) / original;
  if (original.starts_with('/') || *fromRoot.lexically_normal().begin() == "..")
    ported = target->source().lexically_relative(folder);
  if (target->renamed)
    ported = withOtherExtension(ported);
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
