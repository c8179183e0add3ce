#include "guards/rival_blocks.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {
namespace {

bool mentions(const Chain &chain, llvm::ArrayRef<llvm::StringRef> macros) {
  return llvm::any_of(chain.branches, [&](const Branch *branch) {
    return llvm::any_of(branch->condition.words,
                        [&](const std::string &word) { return llvm::is_contained(macros, word); });
  });
}

/// Whether the chain's first branch is for one compiler, and no branch names the other.
bool isFor(const Chain &chain, llvm::ArrayRef<llvm::StringRef> own,
           llvm::ArrayRef<llvm::StringRef> other) {
  const std::vector<std::string> &words = chain.branches.front()->condition.words;
  const auto first =
      llvm::find_if(words, [&](const std::string &word) { return llvm::is_contained(own, word); });
  return first != words.end() && std::find(words.begin(), first, "!") == first &&
         !mentions(chain, other);
}

bool areAlternatives(const Chain &cuda, const Chain &musa) {
  // The gap holds the #endif, and perhaps its comment.
  constexpr std::size_t widestGap = 48;
  const auto follows = [](const Chain &first, const Chain &second) {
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

void findRivalBlocks(Outline &outline) {
  constexpr std::array<llvm::StringRef, 4> cudaMacros{"__CUDACC__", "__CUDA__", "__NVCC__",
                                                      "__CUDA_ARCH__"};
  constexpr std::array<llvm::StringRef, 3> musaMacros{"__MUSACC__", "__MUSA__", "__MUSA_ARCH__"};
  std::vector<const Chain *> forMusa;
  for (const Chain &chain : outline.chains)
    if (isFor(chain, musaMacros, cudaMacros))
      forMusa.push_back(&chain);
  for (Chain &chain : outline.chains) {
    if (forMusa.empty() || chain.branches.front()->condition.keepsCudaMacros ||
        !isFor(chain, cudaMacros, musaMacros))
      continue;
    const auto twin =
        llvm::find_if(forMusa, [&](const Chain *musa) { return areAlternatives(chain, *musa); });
    chain.knowsMusa = twin != forMusa.end();
    chain.rival = chain.knowsMusa ? *twin : forMusa.front();
    for (Branch *branch : chain.branches)
      branch->condition.keepsCudaMacros = chain.knowsMusa;
  }
}

} // namespace musaport::guards
