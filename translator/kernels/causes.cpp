#include "kernels/causes.h"

#include "index/vendor_branches.h"
#include "ptx_tree/lowerings.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::kernels {
namespace {

class CausePlacer {
public:
  CausePlacer(const FileView &file, const Branches &branches, const CodeMap &map)
      : file_(file), branches_(branches), map_(map),
        dead_(findVendorBranches(file.syntax().conditionals(), file.rules())) {
    // Only the first of several findings at one guard is reported.
    for (const guards::GuardFinding &each : file.guards().findings)
      guards_.try_emplace({each.offset, findingIdOf(each.family)}, &each);
    if (file.options().trapsUnported || file.entry().cutlass == CutlassPart::Ported)
      for (const ptx::Lowering &lowering : findLowerings(file))
        if (lowering.isTrapped)
          trapped_.insert(lowering.statement.span().begin);
  }

  FileCauses run(llvm::ArrayRef<Obstacle> obstacles) && {
    for (const auto [index, definition] : llvm::enumerate(map_.definitions))
      if (definition.isAbsent())
        addAbsence(definition, index);
    for (const Obstacle &obstacle : obstacles)
      place(obstacle);
    std::ranges::stable_sort(causes_.anchors, {}, &FileCauses::Anchor::offset);
    return std::move(causes_);
  }

private:
  [[nodiscard]] unsigned lastCause() const { return static_cast<unsigned>(causes_.all.size() - 1); }

  /// No finding reports such a cause, since only a call makes it one.
  void addAbsence(const Definition &absent, std::size_t index) {
    const NamedPlace &place = absent.place;
    if (absent.space == Space::Kernel && absent.kind == Definition::Kind::OffDevice) {
      absentKernels_.emplace(absent.texts.front().end - 1, index);
      return;
    }
    // An author's stand-in, such as atomicAdd for old cards, gives way to the toolkit's own.
    if (isToolkitsName(file_.rules(), place.name))
      return;
    const bool isDeclared = absent.kind == Definition::Kind::Prototype;
    const std::string what = isDeclared ? " is declared, and defined in none of these sources"
                                        : " is defined only in branches that " +
                                              file_.options().target.name.str() + " does not get";
    Finding finding{isDeclared ? FindingId::UnknownName : FindingId::ArchGuard,
                    Severity::Error,
                    {place.line},
                    place.name};
    finding.message = cite(place.name) + what +
                      (isDeclared ? "; check them together with the one that defines it"
                                  : "; write a portable one");
    causes_.all.push_back({{finding, /*isSuppressed=*/true}, map_.file});
    causes_.absences[index] = lastCause();
  }

  /// Code that holds the offset meets the last cause.
  void anchor(std::size_t offset) {
    const Definition *holder = map_.definitionAt(offset);
    causes_.anchors.push_back(
        {offset, lastCause(), holder != nullptr && holder->isMacro(), branches_.isUnseen(offset)});
    causes_.all.back().isInDefinition |= holder != nullptr;
  }

  void place(const Obstacle &obstacle) {
    const std::size_t offset = file_.source().offsetOf(obstacle.position);
    const Directive *directive = file_.tokens().directiveAt(offset);
    Cause &cause = causes_.all.emplace_back(
        Cause{obstacle, map_.file,
              obstacle.id == FindingId::Emulated     ? KernelStatus::Emulated
              : obstacle.severity == Severity::Error ? KernelStatus::Blocked
                                                     : KernelStatus::Ready,
              branches_.isOptional(offset), directive != nullptr && !directive->isInclude(),
              findSpan(dead_, offset) != nullptr});
    if (cause.status == KernelStatus::Blocked && trapped_.contains(offset))
      cause.status = KernelStatus::Traps;
    if (obstacle.id == FindingId::Emulated && llvm::isDigit(cause.name.front()))
      cause.name = "wmma " + cause.name;
    // Where only a guard skips it, it is an error still because the host pass reads it.
    if (branches_.isSkipped(offset) && !file_.isOffDevice(offset))
      cause.isOptional = true;
    else if (const auto guard = guards_.find({offset, obstacle.id}); guard != guards_.end())
      place(cause, *guard->second);
    else if (directive != nullptr && directive->isInclude() && !cause.isOptional)
      causes_.fatal.push_back(lastCause());
    else {
      // `#ifdef NVJPEGAPI` compiles without that library, and only leaves its branch out.
      cause.isOptional |=
          directive != nullptr && (directive->opensConditional() || directive->startsNextBranch());
      anchor(offset);
    }
  }

  void place(Cause &cause, const guards::GuardFinding &guard) {
    using guards::Effect;
    if (guard.effect == Effect::None) {
      cause.status = KernelStatus::Ready;
      return;
    }
    const Definition *around =
        map_.definitionAt(guard.culprits.empty() ? guard.offset : guard.culprits[0]);
    cause.name = around != nullptr ? "the guard in " + around->place.name : "a guard";
    if (guard.effect == Effect::GivesUp)
      cause.status = KernelStatus::Traps;
    for (const std::size_t culprit : guard.culprits)
      anchor(culprit);
    if (guard.culprits.empty() && file_.syntax().functionAt(guard.offset) != nullptr)
      anchor(guard.offset);
    if (guard.effect == Effect::LacksKernels)
      blockAbsentKernels(guard.offset, cause);
    else if (guard.effect == Effect::DoesNotCompile && !cause.isInDefinition && !cause.isOptional)
      causes_.fatal.push_back(lastCause());
  }

  void blockAbsentKernels(std::size_t conditional, Cause &cause) {
    const auto all = file_.syntax().conditionals().all();
    const auto *found = std::ranges::lower_bound(
        all, conditional, {}, [](const auto &each) { return each.span().begin; });
    if (found == all.end())
      return;
    for (auto kernel = absentKernels_.lower_bound(found->span().begin);
         kernel != absentKernels_.lower_bound(found->span().end); ++kernel) {
      causes_.absences[kernel->second] = lastCause();
      cause.isInDefinition = true;
    }
  }

  const FileView &file_;
  const Branches &branches_;
  const CodeMap &map_;
  std::vector<Span> dead_;
  /// The offsets of the asm statements that become traps.
  std::set<std::size_t> trapped_;
  std::map<std::pair<std::size_t, FindingId>, const guards::GuardFinding *> guards_;
  /// The indexes of the kernels that the target does not get, by the offsets of their ends.
  std::map<std::size_t, std::size_t> absentKernels_;
  FileCauses causes_;
};

} // namespace

llvm::ArrayRef<FileCauses::Anchor> FileCauses::anchorsIn(Span span) const {
  const llvm::ArrayRef<Anchor> sorted = anchors;
  return {std::ranges::lower_bound(sorted, span.begin, {}, &Anchor::offset),
          std::ranges::lower_bound(sorted, span.end, {}, &Anchor::offset)};
}

FileCauses placeCauses(const FileView &file, const Branches &branches, const CodeMap &map,
                       llvm::ArrayRef<Obstacle> obstacles) {
  return CausePlacer(file, branches, map).run(obstacles);
}

} // namespace musaport::kernels
