#include "index/exact_graph.h"

#include <map>
#include <set>

namespace musaport {

ExactGraph::ExactGraph(const Tree &tree, std::size_t unit, llvm::ArrayRef<SemanticFact> facts)
    : source(unit) {
  using Kind = SemanticFact::Kind;
  const auto textOf = [&](const SemanticFact &fact) {
    return Text{tree.indexOf(*tree.find(fact.file)), fact.span};
  };
  // By the reading of a file, since a header that is read twice may skip a branch in only one.
  std::map<llvm::StringRef, std::set<Span>> skipped;
  for (const SemanticFact &fact : facts)
    if (fact.kind == Kind::Skipped || fact.kind == Kind::Unseen)
      skipped[fact.detail].insert(fact.span);

  for (const SemanticFact &fact : facts) {
    if (!fact.isOfGraph())
      continue;
    nodes.resize(std::max<std::size_t>(nodes.size(), fact.number + 1));
    Node &node = nodes[fact.number];
    node.isKernel |= fact.kind == Kind::Kernel;
    node.isGuess |= fact.kind == Kind::Candidates;
    node.hasGap |= fact.kind == Kind::Gap;
    llvm::append_range(node.uses, fact.links);
    if (fact.file.empty())
      continue;
    Text rest = textOf(fact);
    if (fact.kind != Kind::Text) {
      node.name = fact.name;
      node.place = rest;
      continue;
    }
    const std::set<Span> &holes = skipped[fact.detail];
    for (auto hole = holes.lower_bound({rest.span.begin, 0});
         hole != holes.end() && hole->end <= rest.span.end; ++hole) {
      if (hole->begin > rest.span.begin)
        node.texts.push_back({rest.file, {rest.span.begin, hole->begin}});
      rest.span.begin = std::max(rest.span.begin, hole->end);
    }
    node.texts.push_back(rest);
  }
}

} // namespace musaport
