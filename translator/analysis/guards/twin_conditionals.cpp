#include "analysis/guards/twin_conditionals.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {
namespace {

bool mentions(const Conditional &conditional, llvm::ArrayRef<llvm::StringRef> macros) {
  return llvm::any_of(conditional.branches, [&](const Branch *branch) {
    return llvm::any_of(branch->condition.words,
                        [&](const std::string &word) { return llvm::is_contained(macros, word); });
  });
}

/// Whether the conditional's first branch is for one compiler, and no branch names the other.
bool isFor(const Conditional &conditional, llvm::ArrayRef<llvm::StringRef> own,
           llvm::ArrayRef<llvm::StringRef> other) {
  const std::vector<std::string> &words = conditional.branches.front()->condition.words;
  const auto first =
      llvm::find_if(words, [&](const std::string &word) { return llvm::is_contained(own, word); });
  return first != words.end() && std::find(words.begin(), first, "!") == first &&
         !mentions(conditional, other);
}

bool areAlternatives(const Conditional &cuda, const Conditional &musa) {
  // The gap holds the #endif, and perhaps its comment.
  constexpr std::size_t widestGap = 48;
  const auto follows = [](const Conditional &first, const Conditional &second) {
    return first.parent == second.parent &&
           second.offset() - first.branches.back()->body.end < widestGap;
  };
  return follows(cuda, musa) || follows(musa, cuda) ||
         llvm::any_of(cuda.branches.front()->definitions, [&](const Definition *one) {
           return one->kind != Definition::Kind::Undef &&
                  llvm::any_of(musa.branches.front()->definitions, [&](const Definition *other) {
                    return one->key == other->key && one->name == other->name;
                  });
         });
}

} // namespace

void findTwinConditionals(Outline &outline) {
  constexpr std::array<llvm::StringRef, 4> cudaMacros{"__CUDACC__", "__CUDA__", "__NVCC__",
                                                      "__CUDA_ARCH__"};
  constexpr std::array<llvm::StringRef, 3> musaMacros{"__MUSACC__", "__MUSA__", "__MUSA_ARCH__"};
  std::vector<const Conditional *> forMusa;
  for (const Conditional &conditional : outline.conditionals)
    if (isFor(conditional, musaMacros, cudaMacros))
      forMusa.push_back(&conditional);
  for (Conditional &conditional : outline.conditionals) {
    if (forMusa.empty() || conditional.branches.front()->condition.keepsCudaMacros ||
        !isFor(conditional, cudaMacros, musaMacros))
      continue;
    const auto twin = llvm::find_if(
        forMusa, [&](const Conditional *musa) { return areAlternatives(conditional, *musa); });
    conditional.knowsMusa = twin != forMusa.end();
    conditional.musaTwin = conditional.knowsMusa ? *twin : forMusa.front();
    for (Branch *branch : conditional.branches)
      branch->condition.keepsCudaMacros = conditional.knowsMusa;
  }
}

} // namespace musaport::guards
