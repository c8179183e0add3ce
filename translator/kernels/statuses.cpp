#include "kernels/statuses.h"

#include "kernels/reach.h"

#include "llvm/ADT/MapVector.h"

namespace musaport::kernels {
namespace {

using Id = UseGraph::Id;
using Role = UseGraph::Role;

/// A kernel, and its nodes in the graph.
struct Rooted {
  Kernel kernel;
  /// Null for one that only Clang has found.
  const Definition *definition = nullptr;
  std::vector<Id> instances;
  std::optional<Id> guess;
  Id includes = 0;
};

class StatusFinder {
public:
  StatusFinder(const Index &index, const Semantics *semantics, const AssessedSources &sources)
      : index_(index), semantics_(semantics), sources_(sources), graph_(index),
        kernels_(findKernels()), reach_(graph_, findCauses()),
        ways_(reach_.findWays([](const UseGraph::Node &) { return true; })),
        exactWays_(reach_.findWays([](const UseGraph::Node &node) {
          return node.exact != nullptr && !node.exact->isGuess;
        })),
        withGaps_(reach_.findAncestors(
            [&](Id id) { return nodeAt(id).exact != nullptr && nodeAt(id).exact->hasGap; })),
        withDamage_(reach_.findAncestors([&](Id id) { return isDamaged(nodeAt(id)); })),
        withUnseenLaunch_(
            reach_.findAncestors([&](Id id) { return mayLaunchUnseen(nodeAt(id)); })) {}

  std::vector<Kernel> run(WorkList &work) && {
    std::vector<Kernel> kernels;
    std::vector<std::vector<Id>> roots;
    for (Rooted &each : kernels_) {
      roots.push_back(judge(each));
      kernels.push_back(std::move(each.kernel));
    }
    for (std::size_t first = 0; first < kernels.size(); first += KernelSet().size()) {
      const std::size_t size = std::min(KernelSet().size(), kernels.size() - first);
      tally(llvm::MutableArrayRef(kernels).slice(first, size),
            llvm::ArrayRef(roots).slice(first, size), work);
    }
    return kernels;
  }

private:
  [[nodiscard]] const UseGraph::Node &nodeAt(Id id) const { return graph_.nodes()[id]; }

  /// By names alone, any call reaches all of CUTLASS. So only Clang's edges count there.
  [[nodiscard]] bool isInCutlass(std::size_t file) const {
    return index_.tree().entries()[file].cutlass == CutlassPart::Ported;
  }

  [[nodiscard]] NamedPlace placeOf(const ExactGraph::Node &node, const Text &name) const {
    return {node.name, name.file, sources_.at(name.file).lines.at(name.span.begin)};
  }

  [[nodiscard]] std::optional<unsigned> absenceOf(const Definition &definition) const {
    const std::size_t file = definition.place.file;
    const auto &absences = sources_.at(file).causes.absences;
    const auto found = absences.find(
        static_cast<std::size_t>(&definition - index_.mapOf(file)->definitions.data()));
    return found != absences.end() ? std::optional(found->second) : std::nullopt;
  }

  std::vector<Rooted> findKernels() {
    std::vector<Rooted> kernels;
    std::map<std::tuple<std::size_t, unsigned, std::string>, std::size_t> byPlace;
    llvm::DenseMap<const Definition *, std::size_t> byDefinition;
    for (const Definition *each : index_.all())
      if (each->space == Space::Kernel &&
          (each->isFunction() || (each->kind == Definition::Kind::OffDevice && absenceOf(*each)))) {
        byPlace.try_emplace({each->place.file, each->place.line, each->place.name}, kernels.size());
        byDefinition[each] = kernels.size();
        kernels.push_back({{each->place}, each});
      }
    for (const ExactGraph &unit :
         semantics_ != nullptr ? semantics_->graphs() : llvm::ArrayRef<ExactGraph>()) {
      Id id = graph_.addExact(unit);
      for (const ExactGraph::Node &node : unit.nodes) {
        if (node.isKernel && node.place) {
          // Tokens may misread a name that a macro makes, or miss a kernel altogether.
          const NamedPlace place = placeOf(node, *node.place);
          const auto twin =
              byDefinition.find(index_.mapOf(place.file)->definitionAt(node.place->span.begin));
          const std::size_t kernel =
              twin != byDefinition.end()
                  ? twin->second
                  : byPlace.try_emplace({place.file, place.line, place.name}, kernels.size())
                        .first->second;
          if (kernel == kernels.size())
            kernels.push_back({{place}});
          kernels[kernel].instances.push_back(id);
        }
        ++id;
      }
    }
    // A kernel of CUTLASS's becomes one of the tree's only where a unit instantiates it.
    std::erase_if(kernels, [&](const Rooted &each) {
      return each.instances.empty() && isInCutlass(each.kernel.file);
    });
    for (Rooted &each : kernels) {
      if (each.definition != nullptr)
        each.guess = graph_.addGuessed(*each.definition);
      each.includes = graph_.addIncludes(each.kernel.file);
    }
    std::ranges::stable_sort(kernels, {}, [](const Rooted &each) {
      return std::pair(each.kernel.file, each.kernel.line);
    });
    return kernels;
  }

  [[nodiscard]] std::vector<Reach::Causes> findCauses() const {
    std::vector<Reach::Causes> all;
    for (const UseGraph::Node &node : graph_.nodes()) {
      Reach::Causes &found = all.emplace_back();
      const auto addText = [&](const Text &text, bool isMacro) {
        const FileCauses &causes = sources_.at(text.file).causes;
        for (const FileCauses::Anchor &anchor : causes.anchorsIn(text.span))
          if ((isMacro || !anchor.isInMacro) && (node.role != Role::Unseen || anchor.isUnseen))
            found.push_back(&causes.all[anchor.cause]);
      };
      if (node.role == Role::File) {
        const FileCauses &causes = sources_.at(node.unit).causes;
        for (const unsigned cause : causes.fatal)
          found.push_back(&causes.all[cause]);
      } else if (node.role == Role::Exact) {
        for (const Text &text : node.exact->texts) {
          const Definition *holder = index_.mapOf(text.file)->definitionAt(text.span.begin);
          if (holder != nullptr && holder->isMacro())
            addText({text.file, holder->texts.front()}, /*isMacro=*/true);
          else
            addText(text, /*isMacro=*/false);
        }
      } else if ((node.role == Role::Guessed || node.role == Role::Unseen) &&
                 !isInCutlass(node.definition->place.file)) {
        const Definition &definition = *node.definition;
        if (!definition.isAbsent())
          for (const Span span : definition.texts)
            addText({definition.place.file, span}, definition.isMacro());
        else if (const auto cause = absenceOf(definition))
          found.push_back(&sources_.at(definition.place.file).causes.all[*cause]);
      }
    }
    return all;
  }

  /// Whether Clang could not read a declaration, or a function that may launch a template.
  [[nodiscard]] bool isDamaged(const UseGraph::Node &node) const {
    if (semantics_ == nullptr || node.definition == nullptr)
      return false;
    const FileSemantics &file = semantics_->of(node.definition->place.file);
    return llvm::any_of(node.definition->texts, [&](Span text) {
      return !file.within(SemanticFact::Kind::Damage, text).empty();
    });
  }

  [[nodiscard]] bool mayLaunchUnseen(const UseGraph::Node &node) const {
    return node.role == Role::Launcher && llvm::any_of(node.definition->uses, [&](const Use &use) {
             return use.isUnseen && index_.namesGeneric(use.name);
           });
  }

  static Id worstOf(llvm::ArrayRef<Id> roots, const std::vector<Reach::Way> &ways) {
    return std::ranges::max(roots, {}, [&](Id id) { return Reach::rankOf(ways[id].cause); });
  }
  static KernelStatus statusOf(const Reach::Way &way) {
    return way.cause != nullptr ? way.cause->status : KernelStatus::Ready;
  }

  /// Gives the kernel its status, and returns the nodes that count for it.
  std::vector<Id> judge(Rooted &rooted) const {
    Kernel &kernel = rooted.kernel;
    std::vector<Id> roots = rooted.instances;
    if (!roots.empty()) {
      explain(kernel, worstOf(roots, exactWays_), exactWays_);
      // Nothing that Clang has missed could make a blocked kernel worse.
      kernel.isExact = kernel.status == KernelStatus::Blocked ||
                       (llvm::none_of(roots, [&](Id id) { return withGaps_.test(id); }) &&
                        !(rooted.guess && withDamage_.test(*rooted.guess)));
    }
    if (rooted.guess && kernel.status != KernelStatus::Blocked &&
        (roots.empty() || withDamage_.test(*rooted.guess) || withUnseenLaunch_.test(*rooted.guess)))
      roots.push_back(*rooted.guess);
    const KernelStatus certain = kernel.status;
    explain(kernel, worstOf(roots, ways_), ways_);
    explain(kernel, rooted.includes, ways_);
    kernel.isExact &= kernel.status == certain;
    roots.push_back(rooted.includes);
    return roots;
  }

  /// Makes a root's worst cause the kernel's, unless that has one as bad.
  void explain(Kernel &kernel, Id root, const std::vector<Reach::Way> &ways) const {
    constexpr std::size_t longestChain = 32;
    if (statusOf(ways[root]) <= kernel.status)
      return;
    const Cause &cause = *ways[root].cause;
    kernel.status = cause.status;
    kernel.reason =
        (cause.isOptional && &ways != &exactWays_ ? "in a branch that depends on the build: "
                                                  : "") +
        cause.message;
    kernel.chain.clear();
    for (Id id = root; ways[id].next != id && kernel.chain.size() < longestChain;) {
      const UseGraph::Node &node = nodeAt(id = ways[id].next);
      std::optional<NamedPlace> step;
      if (node.role == Role::Include)
        step = {"#include", node.unit, node.include->line};
      else if (node.role == Role::Guessed)
        step = node.definition->place;
      else if (node.exact != nullptr && node.exact->place)
        step = placeOf(*node.exact, *node.exact->place);
      // Where Clang's node has a gap, the way goes on through its twin among the tokens.
      if (step && *step != (kernel.chain.empty() ? kernel : kernel.chain.back()))
        kernel.chain.push_back(std::move(*step));
    }
    kernel.chain.push_back({cause.name, cause.file, cause.position.line});
  }

  /// Finds which kernels of a batch reach each cause, and which only share a file with one.
  void tally(llvm::MutableArrayRef<Kernel> batch, llvm::ArrayRef<std::vector<Id>> roots,
             WorkList &work) const {
    WorkList::Reached reached;
    std::vector<std::pair<std::size_t, KernelSet>> files;
    reach_.spread(roots, [&](Id id, const KernelSet &kernels) {
      for (const Cause *cause : reach_.causesOf(id))
        reached[cause] |= kernels;
      if (nodeAt(id).role == Role::File)
        files.emplace_back(nodeAt(id).unit, kernels);
    });
    KernelSet sharing;
    for (const auto &[file, includers] : files)
      for (const Cause &cause : sources_.at(file).causes.all)
        if (cause.status == KernelStatus::Blocked && !cause.isOptional && !cause.isInPreprocessor &&
            !cause.isSuppressed)
          sharing |= includers & ~reached.lookup(&cause);
    for (const auto [bit, kernel] : llvm::enumerate(batch))
      kernel.sharesFileWithErrors = sharing.test(bit);
    work.addKernels(batch, reached);
  }

  const Index &index_;
  const Semantics *semantics_;
  const AssessedSources &sources_;
  UseGraph graph_;
  std::vector<Rooted> kernels_;
  Reach reach_;
  std::vector<Reach::Way> ways_;
  /// The ways that use only what Clang is certain of.
  std::vector<Reach::Way> exactWays_;
  llvm::BitVector withGaps_;
  llvm::BitVector withDamage_;
  llvm::BitVector withUnseenLaunch_;
};

} // namespace

std::vector<Kernel> findStatuses(const Index &index, const Semantics *semantics,
                                 const AssessedSources &sources, WorkList &work) {
  return StatusFinder(index, semantics, sources).run(work);
}

} // namespace musaport::kernels
