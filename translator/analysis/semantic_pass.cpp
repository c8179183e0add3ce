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

} // namespace

std::vector<std::string> commandWithCuda(const Unit &unit, const CudaToolkit &cuda) {
  const fs::path headers = findOwnToolkit() / "libexec/clang";
  std::vector<std::string> flags{"-w", "-Wno-everything"};
  if (unit.isCuda)
    flags = {"-x",
             "cuda",
             "-nocudainc",
             "-nocudalib",
             "--no-cuda-version-check",
             "-fgpu-rdc",
             "--cuda-feature=+ptx87",
             "-Xclang",
             "-target-sdk-version=12.8",
             "--cuda-gpu-arch=" + unit.newestArch(),
             "-include",
             "__clang_cuda_runtime_wrapper.h",
             "-include",
             headers / "prelude.h"};
  return clangCommand(
      flags, unit,
      {"-isystem", cuda.include, "-isystem", cuda.include / "cccl", "-idirafter", headers});
}

std::vector<std::string> clangCommand(std::vector<std::string> before, const Unit &unit,
                                      const std::vector<std::string> &after) {
  std::vector<std::string> command = std::move(before);
  command.insert(command.end(), {"-ferror-limit=0", "-fno-spell-checking"});
  if (!unit.standard.empty())
    command.push_back("-std=" + unit.standard);
  for (const auto &[flag, path] : unit.paths)
    command.insert(command.end(), {flag, path});
  llvm::append_range(command, after);
  llvm::append_range(command, unit.macros);
  command.push_back(unit.source);
  return command;
}

void parseUnits(const ParseRequest &request, const RuleSet &rules, unsigned jobs,
                llvm::raw_ostream &progress,
                llvm::function_ref<void(std::size_t, ParsedUnit)> take) {
  const fs::path worker = fs::canonical("/proc/self/exe").parent_path() / "musaport-clang";
  if (!fs::exists(worker))
    throw UserError(worker, "is missing; the semantic pass needs it beside musaport");
  const TemporaryFolder scratch;
  writeFile(scratch.path() / "names", namesFor(rules), ordinaryFilePermissions);

  Progress bar(progress, request.label, request.commands.size());
  bar.show(0);
  mapInOrder(
      request.commands.size(), jobs,
      [&](std::size_t i) {
        const fs::path facts = scratch.path() / std::to_string(i);
        std::vector<std::string> command{worker, request.root, scratch.path() / "names", facts};
        if (request.listsDeclarations)
          command.insert(command.begin() + 1, "--declarations");
        llvm::append_range(command, request.commands[i]);
        const ProcessResult result = runProcess(command, facts.native() + ".log", timeLimit);
        return ParsedUnit{parseFacts(fs::exists(facts) ? readFile(facts) : ""),
                          result.failure.empty() ? result.output : result.failure,
                          !result.succeeded};
      },
      [&](std::size_t i, ParsedUnit result) {
        take(i, std::move(result));
        bar.show(i + 1);
      });
}

Semantics runSemanticPass(const Tree &tree, const RuleSet &rules, const CudaToolkit &cuda,
                          const UnitOptions &options, unsigned jobs, llvm::raw_ostream &progress) {
  const std::vector<Unit> units = findUnits(tree, options);
  ParseRequest request{"Parsing", tree.root()};
  for (const Unit &unit : units)
    request.commands.push_back(commandWithCuda(unit, cuda));
  Semantics semantics;
  parseUnits(request, rules, jobs, progress, [&](std::size_t i, ParsedUnit result) {
    semantics.add(tree, *tree.find(units[i].source), std::move(result.facts),
                  std::move(result.trouble));
  });
  semantics.settle();
  return semantics;
}

} // namespace musaport
