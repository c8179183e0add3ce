#include "kernels/work_list.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::kernels {
namespace {

bool isGuard(const Cause &cause) {
  return cause.id == FindingId::ArchGuard || cause.id == FindingId::VersionGuard;
}

bool isInstruction(const Cause &cause) {
  return cause.id == FindingId::InlinePtx || cause.id == FindingId::Emulated;
}

/// `cp.async` for `cp.async.cg` and `cp.async.wait_group`.
std::string commonParts(llvm::StringRef one, llvm::StringRef other) {
  llvm::SmallVector<llvm::StringRef> parts(llvm::split(one, '.'));
  const llvm::SmallVector<llvm::StringRef> others(llvm::split(other, '.'));
  parts.erase(std::ranges::mismatch(parts, others).in1, parts.end());
  return llvm::join(parts, ".");
}

} // namespace

/// One piece of work is a library, a name, a family of instructions, or a single guard.
WorkList::Group &WorkList::groupOf(const Cause &cause) {
  std::string key = cause.library.empty() ? cause.name : cause.library.str();
  const std::string name = key;
  if (isGuard(cause))
    key = std::to_string(cause.file) + ":" + std::to_string(cause.position.line);
  else if (isInstruction(cause))
    key = llvm::StringRef(name).split('.').first;
  const auto [found, isNew] = groups_.try_emplace({cause.id, key});
  WorkItem &item = found->second.item;
  item.id = cause.id;
  item.name = isNew || !isInstruction(cause) ? name : commonParts(item.name, name);
  return found->second;
}

Concern WorkList::concernOfFile(std::size_t file, Concern otherwise) const {
  const std::string path =
      llvm::StringRef(tree_.entries()[file].path).drop_front(tree_.root().native().size()).lower();
  Concern concern = otherwise;
  for (const llvm::StringRef part : llvm::split(path, '/')) {
    if (llvm::is_contained({"third_party", "third-party", "thirdparty", "3rdparty", "3rd_party",
                            "vendor", "vendored", "external", "extern", "deps"},
                           part))
      return Concern::Vendored;
    const llvm::StringRef stem = part.split('.').first;
    if (llvm::is_contained({"test", "tests", "testing", "unittest", "unittests"}, stem) ||
        stem.starts_with("test_") || stem.starts_with("test-") || stem.ends_with("_test") ||
        stem.ends_with("_tests"))
      concern = Concern::Tests;
  }
  return concern;
}

void WorkList::addKernels(llvm::ArrayRef<Kernel> batch, const Reached &causes) {
  std::map<Concern, KernelSet> byConcern;
  for (const auto [bit, kernel] : llvm::enumerate(batch))
    byConcern[concernOfFile(kernel.file, Concern::Kernels)].set(bit);
  llvm::DenseMap<Group *, KernelSet> stopping;
  llvm::DenseMap<Group *, KernelSet> slowing;
  for (const auto &[cause, kernels] : causes) {
    const bool slows = cause->status == KernelStatus::Emulated;
    Reachers &reachers = reached_[cause];
    if (reachers.group == nullptr)
      reachers.group = &groupOf(*cause);
    (slows ? slowing : stopping)[reachers.group] |= kernels;
    reachers.count += kernels.count();
    for (const auto &[concern, some] : byConcern)
      if ((some & kernels).any())
        reachers.concern = std::min(
            reachers.concern, slows && concern == Concern::Kernels ? Concern::Speed : concern);
  }
  // A group frees the kernels that no other stops, or for an emulation, stops or slows.
  KernelSet once;
  KernelSet twice;
  for (const auto *groups : {&stopping, &slowing}) {
    for (const KernelSet &kernels : llvm::make_second_range(*groups)) {
      twice |= once & kernels;
      once |= kernels;
    }
    for (const auto &[group, kernels] : *groups) {
      group->item.affects += kernels.count();
      group->item.frees += (kernels & ~twice).count();
    }
  }
}

void WorkList::addCause(const Cause &cause, Concern concern) {
  std::size_t weight = 0;
  if (const auto found = reached_.find(&cause); found != reached_.end())
    std::tie(concern, weight) = std::pair(found->second.concern, found->second.count);
  else if (cause.isSuppressed || cause.status <= KernelStatus::Emulated)
    return;
  else
    concern = concernOfFile(cause.file, concern);
  Group &group = groupOf(cause);
  WorkItem &item = group.item;
  item.add(cause, cause.file, cause.isOptional);
  if (item.uses > 1 && std::pair(concern, group.weight) >= std::pair(item.concern, weight))
    return;
  group.weight = weight;
  item.concern = concern;
  item.startAt(cause, cause.file);
}

std::vector<WorkItem> WorkList::finish() && {
  std::vector<WorkItem> items;
  items.reserve(groups_.size());
  for (Group &group : llvm::make_second_range(groups_))
    items.push_back(std::move(group.item));
  return items;
}

} // namespace musaport::kernels
