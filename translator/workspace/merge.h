#pragma once

// `translate --merge` joins a user's edit of an output file with a changed port of its source. The
// merge itself is Git's (toolchain/git_merge.h). Here is what surrounds it.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace musaport {

/// The user's text, the port that it started from, and the new port.
using ThreeTexts = std::array<llvm::StringRef, 3>;
/// What the markers of a conflict call them.
constexpr ThreeTexts mergeLabels{"edited by hand", "last port", "new port"};

struct MergedText {
  std::string text;
  bool hasConflicts = false;
};

/// Gets the three texts and their labels. Safe on any thread. Throws UserError.
using MergeTool = std::function<MergedText(const ThreeTexts &texts, const ThreeTexts &labels)>;

/// What became of one edited file.
struct MergeOutcome {
  enum class Kind : std::uint8_t {
    Merged,
    Conflict,
    /// It still has the markers of an earlier run, and was left as it is.
    Unresolved,
    /// Its source has gone, and it was left as it is.
    Orphaned,
  };

  std::filesystem::path path;
  Kind kind;
  /// Where the edit was, if its source has been renamed.
  std::filesystem::path formerPath;
};

/// A change of all line ends, on either side, is kept and conflicts with nothing.
MergedText mergeEdit(const MergeTool &tool, const ThreeTexts &texts);
bool hasConflictMarkers(llvm::StringRef text);

} // namespace musaport
