#include "analysis/semantic_pass.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/process.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr std::chrono::seconds timeLimit{600};

std::string namesFor(const RuleSet &rules) {
  std::string names;
  for (const Rule &rule : rules.rows())
    if (rule.kind <= RuleKind::Constant && rules.findName(rule.cuda) == &rule)
      names += rule.cuda.str() + " " + (rule.renames() ? rule.musa.str() : "") + "\n";
  return names;
}

/// Clang is told where everything is, since it knows only one layout of a toolkit, and older
/// releases.
std::vector<std::string> clangFlags(const Unit &unit, const CudaToolkit &cuda) {
  const fs::path headers = findOwnToolkit() / "libexec/clang";
  std::vector<std::string> flags{"-w", "-ferror-limit=0", "-Wno-everything", "-fno-spell-checking"};
  if (unit.isCuda)
    flags.insert(flags.end(),
                 {"-x", "cuda", "-nocudainc", "-nocudalib", "--no-cuda-version-check", "-fgpu-rdc",
                  "--cuda-feature=+ptx87", "-Xclang", "-target-sdk-version=12.8",
                  "--cuda-gpu-arch=" + (unit.arch.empty() ? "sm_90" : unit.arch), "-include",
                  "__clang_cuda_runtime_wrapper.h", "-include", headers / "prelude.h"});
  if (!unit.standard.empty())
    flags.push_back("-std=" + unit.standard);
  for (const auto &[flag, path] : unit.paths)
    flags.insert(flags.end(), {flag, path});
  flags.insert(flags.end(), {"-isystem", cuda.include, "-isystem", cuda.include / "cccl",
                             "-idirafter", headers});
  llvm::append_range(flags, unit.macros);
  flags.push_back(unit.source);
  return flags;
}

struct ParsedUnit {
  std::vector<SemanticFact> facts;
  /// Empty if it parsed cleanly.
  std::string trouble;
};

} // namespace

Semantics runSemanticPass(const Tree &tree, const RuleSet &rules, const SemanticOptions &options,
                          unsigned jobs, llvm::raw_ostream &progress) {
  const fs::path worker = fs::canonical("/proc/self/exe").parent_path() / "musaport-clang";
  if (!fs::exists(worker))
    throw UserError(worker, "is missing; the semantic pass needs it beside musaport");
  const std::vector<Unit> units = findUnits(tree, options.units);
  const TemporaryFolder scratch;
  writeFile(scratch.path() / "names", namesFor(rules), ordinaryFilePermissions);

  Semantics semantics;
  Progress bar(progress, "Parsing", units.size());
  bar.show(0);
  mapInOrder(
      units.size(), jobs,
      [&](std::size_t i) {
        const fs::path facts = scratch.path() / std::to_string(i);
        std::vector<std::string> command{worker, tree.root(), scratch.path() / "names", facts};
        llvm::append_range(command, clangFlags(units[i], options.cuda));
        const ProcessResult result = runProcess(command, facts.native() + ".log", timeLimit);
        return ParsedUnit{parseFacts(fs::exists(facts) ? readFile(facts) : ""),
                          result.failure.empty() ? result.output : result.failure};
      },
      [&](std::size_t i, ParsedUnit result) {
        semantics.add(tree, *tree.find(units[i].source), std::move(result.facts),
                      std::move(result.trouble));
        bar.show(i + 1);
      });
  semantics.settle();
  return semantics;
}

} // namespace musaport
