#pragma once

#include "base/card.h"

#include "llvm/Support/JSON.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace musaport {

/// The options that decide a port. An output folder's manifest keeps them, so that a later run and
/// `verify` make the same port again. docs/merging.md has the format.
struct RecordedOptions {
  /// Empty where nothing has named one.
  std::optional<Target> target;
  /// A target from the command line goes before the project file's. Any other follows that file.
  bool isTargetGiven = false;
  /// The card of --like. One from the project file is not kept, since that file keeps it.
  std::optional<Card> like;
  bool isBack = false;
  bool keepExtensions = false;
  bool lowersPtx = true;
  bool portsBuildFiles = true;
  /// Whether polyfills and the Clang pass were used, and whether the user has turned them off. Both
  /// were off by default in earlier releases, so only a refusal is kept for the next run.
  bool polyfills = false;
  bool refusesPolyfills = false;
  bool isSemantic = false;
  bool refusesSemantic = false;
  bool clearsMapping = false;
  /// Whether CUTLASS itself was ported. Each run decides that anew.
  bool portsCutlass = false;
  bool trapsUnported = false;
  std::vector<std::string> excludes;
  std::vector<std::string> macros;
  std::vector<std::string> ruleFiles;
  std::vector<std::string> mappingFiles;
  std::vector<std::string> includeFolders;
  /// The folder of -p, or empty.
  std::string buildFolder;
  /// The folder of --cutlass, or empty.
  std::string cutlassFolder;

  /// Replaces each of the paths by what `change` makes of it.
  void changePaths(llvm::function_ref<std::filesystem::path(const std::filesystem::path &)> change);
  /// Those that differ from the defaults, as a command line spells them.
  [[nodiscard]] std::vector<std::string> words() const;

  bool operator==(const RecordedOptions &other) const;
};

/// LLVM's JSON library finds these by their names.
llvm::json::Value toJSON(const CardChoice &choice);
bool fromJSON(const llvm::json::Value &json, CardChoice &choice, llvm::json::Path path);
llvm::json::Value toJSON(const RecordedOptions &options);
bool fromJSON(const llvm::json::Value &json, RecordedOptions &options, llvm::json::Path path);

/// JSON holds only UTF-8, so other bytes are stored as a slash and their hex digits. No relative
/// path starts with a slash.
std::string toJsonText(llvm::StringRef bytes);
std::string fromJsonText(llvm::StringRef text);

} // namespace musaport
