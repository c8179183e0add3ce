#include "guards/outline/compiler_tests.h"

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

bool isCudaTest(llvm::StringRef word) {
  return findGuardMacro(word) != nullptr || word == "__CUDACC__" || word == "__CUDA__";
}

/// Whether MUSA's own numbers are compared, or a later branch than CUDA's is MUSA's.
bool knowsMusa(const Conditional &conditional) {
  bool testedCuda = false;
  for (const Branch *branch : conditional.branches) {
    const auto &words = branch->condition.words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool isTested = (i > 0 && words[i - 1] == "defined") ||
                            (i > 1 && words[i - 2] == "defined" && words[i - 1] == "(");
      if (!isTested && llvm::is_contained({"__MUSA_ARCH__", "MUSART_VERSION", "MUSA_VERSION",
                                           "__MUSACC_VER_MAJOR__"},
                                          words[i]))
        return true;
    }
    const bool testsCuda = llvm::any_of(words, isCudaTest);
    if (testedCuda && !testsCuda && llvm::any_of(words, isMusaMacro))
      return true;
    testedCuda |= testsCuda;
  }
  return false;
}

bool testsForClang(const Branch *branch) {
  const auto &words = branch->condition.words;
  return llvm::is_contained(words, "__clang__") && !llvm::is_contained(words, "__CUDA__");
}

/// A file may have one conditional for CUDA's compiler and a separate one for MUSA's. Renaming the
/// first would give mcc both. So it keeps its CUDA macros where the two are plainly alternatives:
/// they define the same name, or one follows the other.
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

} // namespace

void markCompilerTests(Outline &outline) {
  for (Conditional &conditional : outline.conditionals) {
    conditional.knowsMusa = knowsMusa(conditional);
    const bool hasClangsBranch = llvm::any_of(conditional.branches, testsForClang);
    for (Branch *branch : conditional.branches) {
      branch->condition.keepsCudaMacros |= conditional.knowsMusa;
      if (Guard *guard = branch->condition.guards[static_cast<std::size_t>(GuardFamily::Compiler)])
        guard->excludesClang = hasClangsBranch && !conditional.knowsMusa && !guard->isFixed;
    }
  }
  findTwinConditionals(outline);
}

} // namespace musaport::guards
