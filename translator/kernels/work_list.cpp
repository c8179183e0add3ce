#include "kernels/work_list.h"

#include "llvm/ADT/SmallPtrSet.h"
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

void WorkList::addKernel(const Kernel &kernel, llvm::ArrayRef<const Cause *> causes) {
  llvm::SmallPtrSet<Group *, 8> stopping;
  llvm::SmallPtrSet<Group *, 8> slowing;
  for (const Cause *cause : causes) {
    const bool slows = cause->status == KernelStatus::Emulated;
    (slows ? slowing : stopping).insert(&groupOf(*cause));
    const Concern concern = concernOfFile(kernel.file, slows ? Concern::Speed : Concern::Kernels);
    auto &[first, count] = reached_.try_emplace(cause, concern, 0).first->second;
    first = std::min(first, concern);
    ++count;
  }
  for (Group *group : stopping) {
    ++group->item.affects;
    group->item.frees += stopping.size() == 1 ? 1 : 0;
  }
  for (Group *group : slowing) {
    ++group->item.affects;
    group->item.frees += stopping.empty() && slowing.size() == 1 ? 1 : 0;
  }
}

void WorkList::addCause(const Cause &cause, Concern concern) {
  std::size_t weight = 0;
  if (const auto found = reached_.find(&cause); found != reached_.end())
    std::tie(concern, weight) = found->second;
  else if (cause.isSuppressed || cause.status <= KernelStatus::Emulated)
    return;
  else
    concern = concernOfFile(cause.file, concern);
  Group &group = groupOf(cause);
  WorkItem &item = group.item;
  if (item.uses++ > 0 && std::pair(concern, group.weight) >= std::pair(item.concern, weight))
    return;
  group.weight = weight;
  item.concern = concern;
  item.file = cause.file;
  item.line = cause.position.line;
  item.message = cause.message;
}

std::vector<WorkItem> WorkList::finish() && {
  std::vector<WorkItem> items;
  items.reserve(groups_.size());
  for (Group &group : llvm::make_second_range(groups_))
    items.push_back(std::move(group.item));
  std::ranges::stable_sort(items, [](const WorkItem &a, const WorkItem &b) {
    return std::tie(a.concern, b.frees, b.affects, b.uses, a.file, a.line) <
           std::tie(b.concern, a.frees, a.affects, a.uses, b.file, b.line);
  });
  return items;
}

} // namespace musaport::kernels
