#pragma once

// What `check` says about a tree's kernels, and about the work that is left. kernels/ finds it, and
// docs/kernels.md describes it.

#include "base/finding.h"

#include <array>
#include <map>
#include <vector>

namespace musaport {

/// From best to worst.
enum class KernelStatus : std::uint8_t { Ready, Emulated, Traps, Blocked };

constexpr std::array<llvm::StringLiteral, 4> kernelStatusNames{"ready", "emulated", "traps",
                                                               "blocked"};

inline llvm::StringRef spelling(KernelStatus status) {
  return kernelStatusNames.at(static_cast<std::size_t>(status));
}

/// Something with a name, on a line of a file.
struct NamedPlace {
  std::string name;
  /// The index of an entry of the tree; in an Assessment, of one of its files.
  std::size_t file = 0;
  unsigned line = 1;

  bool operator==(const NamedPlace &) const = default;
};

struct Kernel : NamedPlace {
  KernelStatus status = KernelStatus::Ready;
  /// The functions, macros and headers that lead from the kernel to the worst that it reaches, and
  /// last that cause itself. Empty for a kernel that is ready.
  std::vector<NamedPlace> chain;
  /// What the finding at the end of the chain says.
  std::string reason;
  /// Whether its file, with what that includes, has errors in code that it does not reach.
  bool sharesFileWithErrors = false;
  /// Whether its status follows from Clang's edges alone, with no guess from tokens.
  bool isExact = false;
};

/// What a cause stands in the way of, in the order of the work list.
enum class Concern : std::uint8_t { Kernels, HostCode, Build, Speed, UnusedCode, Tests, Vendored };

constexpr std::array<llvm::StringLiteral, 7> concernNames{"kernels", "host",  "build",   "speed",
                                                          "unused",  "tests", "vendored"};

inline llvm::StringRef spelling(Concern concern) {
  return concernNames.at(static_cast<std::size_t>(concern));
}

/// The errors or emulations that one piece of work removes. Its place is the one to start at.
struct WorkItem : NamedPlace {
  FindingId id{};
  Concern concern = Concern::Vendored;
  /// What the finding at that place says.
  std::string message;
  llvm::StringRef advice;
  std::size_t uses = 0;
  /// The files that hold it, each with whether it stands outside the branches that a build decides.
  std::map<std::size_t, bool> files;
  /// How many files hold it, or include one that always reads it.
  std::size_t reach = 0;
  /// The names that a missing library is used by, with how often.
  std::map<std::string, std::size_t> names;
  /// The kernels that reach it, and those of them that nothing else stops, or slows.
  std::size_t affects = 0;
  std::size_t frees = 0;

  /// Counts one more error or emulation towards it.
  void add(const Finding &finding, std::size_t inFile, bool isOptional) {
    ++uses;
    files[inFile] |= !isOptional;
    if (!finding.library.empty())
      ++names[finding.name];
  }
  void startAt(const Finding &finding, std::size_t inFile) {
    file = inFile;
    line = finding.position.line;
    message = finding.message;
    advice = finding.advice;
  }
};

struct KernelTable {
  /// In the order of their files and lines.
  std::vector<Kernel> kernels;

  [[nodiscard]] std::array<std::size_t, kernelStatusNames.size()> counts() const {
    std::array<std::size_t, kernelStatusNames.size()> counts{};
    for (const Kernel &kernel : kernels)
      ++counts.at(static_cast<std::size_t>(kernel.status));
    return counts;
  }
};

} // namespace musaport
