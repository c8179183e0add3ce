#pragma once

// Every option of `nvcc --help`: how it is written, what it is for, and what mcc gets in its place.
// Makefiles, CMake files and compile commands are all read with this table.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace musaport {

struct NvccOption {
  enum class Value : std::uint8_t {
    None,
    One,
    List, ///< nvcc splits it at commas.
  };

  enum class Purpose : std::uint8_t {
    Code,        ///< It may change the code, in a way that has no purpose of its own here.
    Output,      ///< It names or adds outputs, or is about messages.
    Step,        ///< It stops nvcc before the link.
    Relocatable, ///< It stops nvcc before the link, and asks for relocatable code.
    Architecture,
    Language,
    Standard,
    Define,
    Undefine,
    IncludeFolder,
    SystemFolder,
    ForcedInclude,
    Library,
    OptionsFile,
    HostFlags,
    LinkerFlags,
    ToolFlags, ///< Its value holds flags for another of NVIDIA's tools.
  };

  enum class ForMcc : std::uint8_t {
    Spelling,    ///< `mcc` is its spelling, with the value after it.
    Drop,        ///< It changes nothing under mcc, or only messages and the speed of the build.
    DropAndWarn, ///< It changes the code, and mcc has no known twin.
    Refuse,      ///< Nothing shows that mcc has it, and the build is nothing without it.
    Target,      ///< It becomes the flag for MUSA's architecture.
  };

  /// A name that other tools have too ends in `?`.
  llvm::StringRef markedLongName;
  llvm::StringRef markedShortName;
  Value value;
  Purpose purpose;
  ForMcc forMcc;
  llvm::StringRef mcc;
  /// With this value, the whole option becomes `mccForSpecial` instead, which may be nothing.
  llvm::StringRef special;
  llvm::StringRef mccForSpecial;
  /// What an option that is dropped leaves behind with any other value, if anything.
  llvm::StringRef mccOtherwise;

  [[nodiscard]] llvm::StringRef longName() const { return markedLongName.rtrim('?'); }
  [[nodiscard]] llvm::StringRef shortName() const { return markedShortName.rtrim('?'); }
  /// Whether its value may itself start with a dash.
  [[nodiscard]] bool takesFlags() const { return purpose >= Purpose::HostFlags; }
};

llvm::ArrayRef<NvccOption> nvccOptions();

/// An option at the start of a word.
struct NvccFlag {
  const NvccOption *option;
  /// Where its value starts in the word. Empty if it has none, or that is the next word.
  std::optional<std::size_t> valueStart;
  /// Whether other tools have an option that is written so.
  bool isShared;
};

/// Reads `-std`, `--std=c++17` or `-O3`.
std::optional<NvccFlag> readNvccFlag(llvm::StringRef word);

} // namespace musaport
