#pragma once

// This folder has all of a port's dealings with the user's folders. Discovery walks the inputs and
// gives a Tree, with the settings of musaport.json (project_file.h) and the exclusions applied. At
// the other end an Output (output.h) takes each ported file. No output overwrites a hand edit
// unasked (manifest.h), or leaves a half-written file under a final name (safe_write.h).

#include "base/tree.h"
#include "workspace/cutlass_copies.h"
#include "workspace/project_file.h"

#include <string>
#include <vector>

namespace musaport {

struct DiscoverOptions {
  std::vector<std::string> excludes;
  bool keepExtensions = false;
  const ProjectFile *project = nullptr;
  Direction direction;
  bool findsBuildFiles = true;
  /// Whether a file of no known kind is a source when it is named. An only input always is.
  bool takesNamedAsSources = false;
  /// Further files, which the inputs include. Globs still start at the root of the inputs.
  std::vector<std::string> headers;
  CutlassOptions cutlass;
};

/// The deepest folder that holds every input. Throws UserError.
std::filesystem::path rootOf(const std::vector<std::string> &paths);

/// Lists the inputs, and settles each entry's kind and ported name. Links inside a folder are not
/// followed. Throws UserError, also when two inputs would get one name.
Tree discover(const std::vector<std::string> &paths, const DiscoverOptions &options);

} // namespace musaport
