#pragma once

#include "index/exact_graph.h"
#include "index/index.h"

#include <deque>
#include <map>

namespace musaport {

/// What some roots use, step by step. It holds only what its roots reach.
///
/// A use that tokens cannot resolve leads to a junction, and that to all that the use could mean.
/// So a thousand calls of a name with a thousand definitions take two thousand edges.
class UseGraph {
public:
  using Id = std::uint32_t;

  enum class Role : std::uint8_t {
    /// A definition, with all that its tokens may use.
    Guessed,
    /// Only those parts of a definition that Clang has skipped, and another build may read.
    Unseen,
    /// A definition that may hand types to a template kernel.
    Launcher,
    /// A node of Clang's graph.
    Exact,
    /// A file, which leads to the includes that it always reads, and one of those.
    File,
    Include,
    // The junctions.
    Meanings,
    Callables,
    Pasted,
    Launchers,
    Operators,
  };

  struct Node {
    Role role;
    /// The file whose unit decides what names mean. A File and an Include are in that file.
    std::size_t unit = anyUnit;
    const Definition *definition = nullptr;
    const ExactGraph::Node *exact = nullptr;
    const IncludeSite *include = nullptr;
    std::vector<Id> next;
  };

  explicit UseGraph(const Index &index)
      : index_(index), unitDependent_(index.findUnitDependent()) {}

  // Each of these adds a root with all that it reaches.
  Id addGuessed(const Definition &definition);
  Id addIncludes(std::size_t file);
  /// Gives the id of the graph's first node, which the others follow.
  Id addExact(const ExactGraph &graph);

  [[nodiscard]] const std::deque<Node> &nodes() const { return nodes_; }

private:
  /// Stands for the unit of a definition that means the same in all, so that they share its node.
  static constexpr std::size_t anyUnit = SIZE_MAX;

  /// What tells one node from another.
  struct Subject {
    Role role;
    std::size_t unit;
    const void *thing = nullptr;
    Use use;
    /// Whether the use stands where a member needs no object or scope.
    bool seesMembers = false;
    NamePattern pattern;

    auto operator<=>(const Subject &) const = default;
  };

  Id idOf(Subject subject, const Definition *definition = nullptr);
  Id idOf(const Definition &definition, std::size_t unit, Role role = Role::Guessed);
  Id meaningsOf(Use use, bool seesMembers, std::size_t unit);
  void finish();
  [[nodiscard]] std::vector<Id> stepsFrom(const Subject &subject, const Node &node);
  void addUses(const Definition &from, const Subject &subject, std::vector<Id> &steps);
  [[nodiscard]] Index::Definitions resolve(const Subject &subject);
  [[nodiscard]] Index::Definitions within(std::size_t unit, llvm::ArrayRef<const Definition *> all);
  const std::vector<std::size_t> &filesOf(std::size_t unit);

  const Index &index_;
  llvm::DenseSet<const Definition *> unitDependent_;
  std::deque<Node> nodes_;
  std::map<Subject, Id> ids_;
  std::vector<std::pair<const Subject *, Id>> pending_;
  std::map<std::size_t, std::vector<std::size_t>> units_;
};

} // namespace musaport
