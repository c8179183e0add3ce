#pragma once

// The whole chain: a Tree (workspace/discover.h) is surveyed (survey.h); then each file is scanned
// and planned (passes/passes.h), and goes to an Output while its findings go to the report.

#include "passes/options.h"
#include "pipeline/analyse.h"
#include "report/report.h"
#include "rules/rule_set.h"
#include "workspace/compile_flags.h"
#include "workspace/output.h"
#include "workspace/project_file.h"

namespace musaport {

struct PortOptions {
  CompileFlags flags;
  TranslationOptions translation;
  std::optional<SemanticOptions> semantic;
  /// 0: one for each core.
  unsigned jobs = 0;
  std::shared_ptr<const ProjectFile> project;
};

/// Throws UserError before the first write. After that, a file that fails goes to the report and
/// the others are finished.
void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report);

/// Prints a patch in place of writing.
std::unique_ptr<Output> makePatchOutput(const Tree &tree);

} // namespace musaport
