#include "targets.h"

#include "base/limits.h"
#include "base/user_error.h"
#include "harness/preprocess.h"
#include "pipeline/port.h"
#include "report/assessor.h"
#include "report/baseline.h"
#include "report/formats.h"
#include "workspace/discover.h"

#include <fstream>

namespace fs = std::filesystem;

namespace musaport::test {
namespace {

/// Takes a file through the whole chain, as far as the reports.
void assess(const fs::path &scratch, const char *name, llvm::StringRef text, const RuleSet &rules) {
  std::ofstream(scratch / name, std::ios::binary) << std::string_view(text);
  const std::ofstream sibling(scratch / "k.cu");
  Tree tree = discover({scratch / name, scratch / "k.cu"}, {.direction = rules.direction()});
  Assessor assessor(llvm::nulls(), tree, {.root = tree.root(), .keepsDiffs = true});
  port(tree, rules, {.translation = {.target = targets[1], .assesses = true}, .jobs = 1},
       *makePatchOutput(tree), llvm::nulls(), assessor);
  const Assessment &assessment = assessor.finish(nullptr);
  for (const auto print : {printText, printJson, printMarkdown})
    print(llvm::nulls(), assessment);
}

void parse(llvm::StringRef target, llvm::StringRef input, const fs::path &scratch) {
  static const RuleSet builtIn;
  static const RuleSet back({.isBack = true});
  if (target == "rules" || target == "mapping") {
    RuleSet rules({.isBack = input.size() % 4 == 0}, /*hasBuiltins=*/false);
    if (target == "rules")
      rules.overlay(input.str(), "input");
    else
      rules.addMapping(parseMapping(input, "input"));
    assess(scratch, "a.h",
           "#include <a.h>\n#if __CUDA_ARCH__ > 1\n#define P(x) a##x\nP(b) a::b(c.d(), "
           "\"e\");\n#endif\n",
           rules);
  } else if (target == "baseline") {
    Assessment assessment;
    assessment.comparison =
        Baseline(input, "input").compare({}, [](const std::string &) { return true; });
    for (const auto print : {printText, printJson, printMarkdown})
      print(llvm::nulls(), assessment);
  } else if (target == "project") {
    const ProjectFile project(input, "/p/musaport.json");
    FilePlan plan{.findings = {{FindingId::Precision, Severity::Note}}};
    if (!project.excludes("/p/src/a.cu"))
      project.suppress("/p/src/a.cu", plan);
  } else if (target == "preprocess") {
    // Alone, and then as the search for pastes, the choice of guards and array sizes use it.
    const WholeText expanded(input.str());
    assess(scratch, "a.cu", input, builtIn);
  } else if (target == "guards") {
    assess(scratch, "a.h", input, input.size() % 8 == 0 ? back : builtIn);
  } else if (target == "ptx") {
    assess(scratch, "a.cu", ("__device__ void f() { asm volatile(" + input + "); }\n").str(),
           builtIn);
  } else if (target == "cmake" || target == "make") {
    assess(scratch, target == "cmake" ? "a.cmake" : "a.mk", input, builtIn);
  } else {
    throw std::invalid_argument("no fuzz target is called " + target.str());
  }
}

} // namespace

void fuzz(llvm::StringRef target, llvm::StringRef input, const fs::path &scratch) try {
  parse(target, input, scratch);
} catch (const UserError &) {
  return;
} catch (const LimitError &) {
  return;
}

} // namespace musaport::test
