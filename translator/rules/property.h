#pragma once

// What the tables say of names apart from how to rename them: which are libraries, which have a
// polyfill, which end the program. The built-in lines are in rules/properties/, with their
// meanings.

#include "rules/platform.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/GlobPattern.h"

#include <array>

namespace musaport {

enum class PropertyKind : std::uint8_t {
  Library,
  Polyfill,
  OverloadPolyfill,
  HostPolyfill,
  Accuracy,
  Size,
  NumberFormat,
  StandsFor,
  OlderName,
  NeedsMacro,
  // These have any number of words.
  List,
  Members,
  Declares,
  Brings,
};
constexpr auto propertyKindNames = std::to_array<llvm::StringLiteral>(
    {"library", "polyfill", "overload-polyfill", "host-polyfill", "accuracy", "size",
     "number-format", "stands-for", "older-name", "needs-macro", "list", "members", "declares",
     "brings"});

inline constexpr std::array polyfillKinds{PropertyKind::Polyfill, PropertyKind::OverloadPolyfill,
                                          PropertyKind::HostPolyfill};

/// One line of a table. Its strings point into the table's text.
struct Property {
  PropertyKind kind;
  llvm::StringRef name;
  /// Empty for `-`. A kind that takes many words has them all here.
  llvm::StringRef value;
  Platforms platforms;
  llvm::StringRef advice;

  [[nodiscard]] llvm::SmallVector<llvm::StringRef> words() const;
};

enum class ListId : std::uint8_t {
  DriverLibrary,
  FortranModule,
  UnportedPackage,
  NvidiaTool,
  CudaScriptWord,
  MusaScriptWord,
  FrameworkFolder,
  StopsProgram,
  GivesUp,
  SpeedHint,
  AsyncWait,
  RecentIntrinsic,
  OtherVendorWord,
  OtherVendorName,
  SymbolLookup,
  ErrorDescription,
  ErrorName,
  RenumberedEnum,
  ToolkitBarrier,
  LastingOverlap,
  CudaPythonPackage,
  GccOnlyFlag,
  RemovedFromCuda,
  LibcuBulkCall,
};
/// In the order of ListId.
constexpr auto listNames = std::to_array<llvm::StringLiteral>(
    {"driver-library",    "fortran-module",    "unported-package",
     "nvidia-tool",       "cuda-script-word",  "musa-script-word",
     "framework-folder",  "stops-program",     "gives-up",
     "speed-hint",        "async-wait",        "recent-intrinsic",
     "other-vendor-word", "other-vendor-name", "symbol-lookup",
     "error-description", "error-name",        "renumbered-enum",
     "toolkit-barrier",   "lasting-overlap",   "cuda-python-package",
     "gcc-only-flag",     "removed-from-cuda", "libcu-bulk-call"});
static_assert(listNames.size() == static_cast<std::size_t>(ListId::LibcuBulkCall) + 1);

/// Names and glob patterns.
class NameList {
public:
  /// Takes words parted by blanks or commas, whose text must outlive the list. Throws UserError.
  void add(llvm::StringRef words);

  [[nodiscard]] bool contains(llvm::StringRef name) const;
  /// Without the patterns.
  [[nodiscard]] llvm::ArrayRef<llvm::StringRef> names() const { return names_; }

private:
  std::vector<llvm::StringRef> names_;
  std::vector<llvm::GlobPattern> patterns_;
};

} // namespace musaport
