#pragma once

// The pipeline joins the other folders into one port. A Tree (workspace/discover.h) is analysed as
// a whole (analysis/tree_facts.h). Then each file is planned by itself (plan_file.h): a plan is its
// edits and its findings. The edited text goes to an Output, and the findings to a Report.

#include "analysis/units.h"
#include "base/translation_options.h"
#include "report/report.h"
#include "rules/rule_set.h"
#include "workspace/compile_flags.h"
#include "workspace/cutlass_copies.h"
#include "workspace/output.h"
#include "workspace/project_file.h"

namespace musaport {

struct PortOptions {
  CompileFlags flags;
  TranslationOptions translation;
  /// The flags for the Clang pass, or empty to leave it out.
  std::optional<UnitOptions> semantic;
  /// 0: one for each core.
  unsigned jobs = 0;
  std::shared_ptr<const ProjectFile> project;
  /// The copy of CUTLASS that --cutlass names, or empty.
  std::string cutlassFolder;

  [[nodiscard]] CutlassOptions cutlass() const { return {translation.portsCutlass, cutlassFolder}; }
};

/// Throws UserError before the first write. After that, a file that fails goes to the report and
/// the others are finished.
void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report);

/// Prints a patch in place of writing.
std::unique_ptr<Output> makePatchOutput(const Tree &tree);

} // namespace musaport
