#include "kernels/reach.h"

#include "llvm/ADT/SCCIterator.h"

namespace musaport::kernels {
namespace {

/// A node in the form that LLVM's graph algorithms take.
struct Vertex {
  std::vector<const Vertex *> next;
};

struct VertexTraits {
  using NodeRef = const Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  // NOLINTBEGIN(readability-identifier-naming): LLVM calls these.
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->next.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->next.end(); }
  // NOLINTEND(readability-identifier-naming)
};

/// Whether a node is a step in the chain that a report shows.
bool isStep(const UseGraph::Node &node) {
  return node.role == UseGraph::Role::Guessed || node.role == UseGraph::Role::Include ||
         (node.exact != nullptr && node.exact->place);
}

} // namespace

Reach::Reach(const UseGraph &graph, std::vector<Causes> causes)
    : nodes_(graph.nodes()), causes_(std::move(causes)), users_(nodes_.size()),
      componentOf_(nodes_.size()) {
  std::vector<Vertex> vertices(nodes_.size());
  Vertex root;
  for (Id id = 0; id < nodes_.size(); ++id) {
    root.next.push_back(&vertices[id]);
    for (const Id used : nodes_[id].next) {
      users_[used].push_back(id);
      vertices[id].next.push_back(&vertices[used]);
    }
  }
  for (auto at = llvm::scc_iterator<const Vertex *, VertexTraits>::begin(&root);
       at->front() != &root; ++at) {
    std::vector<Id> &members = components_.emplace_back();
    for (const Vertex *vertex : *at) {
      members.push_back(static_cast<Id>(vertex - vertices.data()));
      componentOf_[members.back()] = static_cast<Id>(components_.size() - 1);
    }
  }
  matters_ = findAncestors(
      [&](Id id) { return !causes_[id].empty() || nodes_[id].role == UseGraph::Role::File; });
}

unsigned Reach::rankOf(const Cause *cause) {
  return cause == nullptr
             ? 0
             : (2 * static_cast<unsigned>(cause->status)) + (cause->isOptional ? 0 : 1);
}

std::vector<Reach::Way>
Reach::findWays(llvm::function_ref<bool(const UseGraph::Node &)> isOpen) const {
  // Searches go backwards from the causes, the worst first, and breadth first.
  std::map<unsigned, std::vector<std::pair<Id, Way>>, std::greater<>> startsByRank;
  for (Id id = 0; id < nodes_.size(); ++id)
    if (!causes_[id].empty() && isOpen(nodes_[id])) {
      const Cause *worst = std::ranges::max(causes_[id], {}, rankOf);
      startsByRank[rankOf(worst)].push_back({id, {worst, id}});
    }
  std::vector<Way> ways(nodes_.size());
  for (const auto &starts : llvm::make_second_range(startsByRank))
    for (std::deque queue(starts.begin(), starts.end()); !queue.empty();) {
      const auto [id, way] = queue.front();
      queue.pop_front();
      if (ways[id].cause != nullptr)
        continue;
      ways[id] = way;
      for (const Id user : users_[id])
        if (ways[user].cause == nullptr && isOpen(nodes_[user]))
          queue.insert(isStep(nodes_[id]) ? queue.end() : queue.begin(), {user, {way.cause, id}});
    }
  return ways;
}

llvm::BitVector Reach::findAncestors(llvm::function_ref<bool(Id)> is) const {
  llvm::BitVector found;
  for (Id id = 0; id < nodes_.size(); ++id)
    found.push_back(is(id));
  for (llvm::SmallVector<unsigned> pending(found.set_bits()); !pending.empty();)
    for (const Id user : users_[pending.pop_back_val()]) {
      if (!found.test(user))
        pending.push_back(user);
      found.set(user);
    }
  return found;
}

void Reach::spread(llvm::ArrayRef<std::vector<Id>> roots,
                   llvm::function_ref<void(Id, const KernelSet &)> visit) const {
  // Users come before what they use, so each set is whole when its turn comes.
  std::map<Id, KernelSet, std::greater<>> pending;
  for (const auto [kernel, ids] : llvm::enumerate(roots))
    for (const Id id : ids)
      pending[componentOf_[id]].set(kernel);
  for (; !pending.empty(); pending.erase(pending.begin())) {
    const auto &[component, kernels] = *pending.begin();
    for (const Id id : components_[component]) {
      visit(id, kernels);
      for (const Id used : nodes_[id].next)
        if (matters_.test(used))
          pending[componentOf_[used]] |= kernels;
    }
  }
}

} // namespace musaport::kernels
