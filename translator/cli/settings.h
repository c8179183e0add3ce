#pragma once

// A port's settings come from three places. The command line goes before the project file, and that
// before what the output folder's manifest has kept of the last run. Everything throws UserError.

#include "cli/options.h"
#include "workspace/manifest.h"

namespace musaport {

/// The last run into an output folder, with paths that hold from the current folder. Those within
/// its inputs lead into `root` where that has them, since it may be a later release of those.
std::optional<LastRun> readLastRun(const std::filesystem::path &folder,
                                   const std::filesystem::path &root);

/// Adds --exclude, --rules, -I, -D and -p to `options`. `paths` are the inputs as typed.
void addSharedOptions(const Options &given, const std::vector<std::string> &paths,
                      RecordedOptions &options);

/// `options.target` becomes the one that counts.
PortOptions makePortOptions(const Options &given, RecordedOptions &options,
                            const std::filesystem::path &root);

std::unique_ptr<RuleSet> readRules(const RecordedOptions &options, const ProjectFile *project,
                                   Target target);

} // namespace musaport
