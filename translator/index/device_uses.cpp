#include "index/device_uses.h"

#include "llvm/ADT/SetVector.h"

namespace musaport {
namespace {

using ByFile = std::map<std::size_t, DeviceUses>;

void addTexts(const Index &index, ByFile &found) {
  llvm::SetVector<const Definition *> reached;
  for (const Definition *each : index.all())
    if ((each->isFunction() || each->isMacro()) && each->space != Space::Host)
      reached.insert(each);
  llvm::DenseSet<Key> followed;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    llvm::append_range(found[reached[i]->place.file].texts, reached[i]->texts);
    for (const Use &use : reached[i]->uses)
      if (followed.insert(use.name).second)
        reached.insert_range(llvm::make_filter_range(index.definitionsOf(use.name),
                                                     std::mem_fn(&Definition::isMacro)));
  }
  for (DeviceUses &file : llvm::make_second_range(found))
    file.texts = sortedApart(std::move(file.texts));
}

/// Follows the barriers from callee to caller. A name counts in the files that include its
/// definition, and only if no overload or other branch there does without a barrier.
class BarrierNames {
public:
  BarrierNames(const Index &index, ByFile &found) : index_(index), found_(found) {}

  void run() {
    const std::array builtIn{keyOf("__syncthreads"), keyOf("__syncthreads_count"),
                             keyOf("__syncthreads_and"), keyOf("__syncthreads_or")};
    for (const Definition *each : index_.all())
      if (llvm::any_of(each->uses,
                       [&](const Use &use) { return llvm::is_contained(builtIn, use.name); }))
        add(*each);
    while (!pending_.empty()) {
      const Key name = pending_.pop_back_val();
      llvm::SmallDenseMap<std::size_t, bool> waitsByFile;
      for (const Definition *user : index_.usersOf(name)) {
        const std::size_t file = user->place.file;
        const auto [waits, isNew] = waitsByFile.try_emplace(file);
        if (isNew)
          waits->second = waitsIn(name, file);
        if (!waits->second)
          continue;
        found_[file].barrierNames.insert(name);
        add(*user);
      }
    }
  }

private:
  void add(const Definition &definition) {
    // A kernel waits for its own threads, not for those of its launcher.
    if ((definition.isMacro() ? definition.space < Space::Device
                              : definition.isDeviceFunction() && !definition.isImplicit) &&
        waiting_.insert(&definition).second)
      pending_.insert_range(definition.keys);
  }

  bool waitsIn(Key name, std::size_t file) {
    IncludeGraph::Files &included = included_[file];
    if (included.empty())
      included = index_.includes().withIncludes(IncludeGraph::Files{file});
    Index::Definitions meanings = Index::within(included, index_.definitionsOf(name));
    llvm::erase_if(meanings, std::mem_fn(&Definition::isAbsent));
    return !meanings.empty() &&
           llvm::all_of(meanings, [&](const Definition *each) { return waiting_.contains(each); });
  }

  const Index &index_;
  ByFile &found_;
  llvm::DenseSet<const Definition *> waiting_;
  llvm::SetVector<Key> pending_;
  std::map<std::size_t, IncludeGraph::Files> included_;
};

} // namespace

std::map<std::size_t, DeviceUses> findDeviceUses(const Index &index) {
  ByFile found;
  addTexts(index, found);
  BarrierNames(index, found).run();
  return found;
}

} // namespace musaport
