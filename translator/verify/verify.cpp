#include "verify/verify.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "index/library_use.h"
#include "report/plain_text.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/pytorch.h"
#include "verify/configurations.h"
#include "verify/port_layout.h"
#include "verify/ported_build.h"
#include "verify/preprocessed_unit.h"
#include "verify/references.h"
#include "verify/remnants.h"
#include "verify/text_comparison.h"
#include "workspace/discover.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <set>

namespace fs = std::filesystem;

namespace musaport {
namespace {

using namespace verify;

struct UnitResult {
  UnitVerdict verdict;
  std::vector<Remnant> live;
};

/// A port's own copy of the project file says what was excluded from it.
Tree discoverPort(const VerifyOptions &options) {
  return discover({options.ported},
                  {options.excludes, true, ProjectFile::find(rootOf({options.ported})).get()});
}

/// nvcc drives other programs, and reads more flags from the environment.
std::string identityOfCompiler(const fs::path &nvcc) {
  const fs::path folder = fs::canonical(nvcc).parent_path();
  std::string identity = identityOf(nvcc);
  for (const char *part : {"nvcc.profile", "cudafe++", "ptxas", "../nvvm/bin/cicc"})
    identity += identityOf(folder / part);
  for (const char *name : {"gcc", "g++"})
    if (const auto program = llvm::sys::findProgramByName(name))
      identity += identityOf(*program);
  for (const char *name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"})
    if (const char *value = std::getenv(name))
      identity += llvm::join_items('\n', name, value, identityOf(value));
  // Commands have relative paths.
  return identity + fs::current_path().native();
}

bool usesPyTorch(const Tree &tree, const RuleSet &rules) {
  return llvm::any_of(tree.entries(), [&](const Entry &entry) {
    if (!entry.isCode())
      return false;
    const ScannedSource source(readSource(entry));
    return findLibraryUse(Syntax(source.tokens), rules, false).usesPyTorch;
  });
}

class Verifier {
public:
  Verifier(const VerifyOptions &options, const RuleSet &rules)
      : options_(options), rules_(rules), ported_(discoverPort(options)),
        shim_(findOwnToolkit() / "include") {
    if (fs::is_directory(options.original) != fs::is_directory(options.ported))
      throw UserError(options.ported, "give two folders, or two files");
    if (options.compiler.keepsResults)
      cache_.emplace("verify", identityOfCompiler(options.compiler.cuda.nvcc), scratch_.path());
  }

  Verification run(llvm::raw_ostream &progress,
                   llvm::function_ref<void(const UnitVerdict &)> onUnit) {
    std::vector<Unit> units = findUnits(original_, options_.units);
    if (units.empty())
      throw UserError(options_.original, "has no C, C++ or CUDA source to compile");
    Verification result;
    PortOptions leftovers = options_.port;
    UnitOptions portsUnits = options_.units;
    if (options_.portReadAllUnits)
      portsUnits.buildFolder.clear();
    leftovers.semantic = portsUnits;
    leftovers.flags.includeFolders.clear();
    for (const Unit &unit : units)
      for (const auto &[flag, path] : unit.paths)
        if (const fs::path folder = layout_.moved(path, ported_.root());
            flag != "-idirafter" && !llvm::is_contained(leftovers.flags.includeFolders, folder))
          leftovers.flags.includeFolders.push_back(folder);
    result.untranslated = findUntranslated(discoverPort(options_), references_.discoverOriginal(),
                                           rules_, leftovers, progress);

    if (usesPyTorch(original_, rules_))
      addPyTorch(units, progress);

    if (options_.compiler.arch.empty())
      units = withEachArchitecture(units);
    const std::vector<std::string> configurations = nameConfigurations(units);
    const std::vector<fs::path> spare = readPortedBuild(units);
    std::set<Remnant> live;
    Progress bar(progress, "Compiling", units.size());
    bar.show(0);
    mapInOrder(
        units.size(), options_.port.jobs, [&](std::size_t i) { return checkOrFail(units[i], i); },
        [&](std::size_t i, UnitResult unit) {
          bar.clear();
          unit.verdict.configuration = configurations[i];
          onUnit(result.units.emplace_back(std::move(unit.verdict)));
          live.insert(unit.live.begin(), unit.live.end());
          bar.show(i + 1);
        });
    for (const fs::path &source : spare)
      onUnit(result.units.emplace_back(
          UnitVerdict{source.lexically_relative(ported_.root()), Verdict::Different,
                      "the port's build has a command for it that the original's lacks"}));
    result.live.assign(live.begin(), live.end());
    return result;
  }

private:
  void addPyTorch(std::vector<Unit> &units, llvm::raw_ostream &progress) {
    std::string failure;
    pyTorch_ = findPyTorch(findOwnToolkit(), units, scratch_.path() / "pytorch.log", failure);
    if (!failure.empty())
      progress << "musaport: warning: PyTorch's headers were not found (" << printable(failure)
               << "); activate its environment, or give its include folder with -I\n";
    for (Unit &unit : units)
      addPyTorchFlags(unit);
  }

  void addPyTorchFlags(Unit &unit) const {
    llvm::append_range(unit.paths, pyTorch_.common.paths);
    llvm::append_range(unit.macros, pyTorch_.common.macros);
  }

  /// Finds each unit in the port's own build. Gives the sources of that build's other commands.
  std::vector<fs::path> readPortedBuild(llvm::ArrayRef<Unit> units) {
    if (options_.portedBuild.empty())
      return {};
    PortedBuild build(options_.portedBuild, ported_, rules_, [&](Unit &unit) {
      const std::size_t own = unit.paths.size();
      completeUnit(unit, original_, options_.units);
      for (auto &[flag, path] : llvm::drop_begin(unit.paths, own))
        path = layout_.moved(path, ported_.root());
      addPyTorchFlags(unit);
    });
    for (const Unit &unit : units)
      portedUnits_.push_back(build.match(movedTo(unit, ported_.root())));
    return build.unmatched();
  }

  [[nodiscard]] Unit originalOf(Unit unit) const {
    for (auto &[flag, path] : unit.paths)
      path = layout_.moved(path, original_.root());
    return unit;
  }

  [[nodiscard]] Unit movedTo(Unit unit, const fs::path &root) const {
    const bool isLoneFile = !fs::is_directory(options_.original);
    unit.source = isLoneFile && root == ported_.root() ? ported_.entries().front().source()
                                                       : layout_.moved(unit.source, root);
    for (auto &[flag, path] : unit.paths)
      path = layout_.moved(path, root);
    if (isLoneFile)
      unit.paths.push_back({"-idirafter", original_.root()});
    return unit;
  }

  [[nodiscard]] Unit portOf(const Unit &unit, const fs::path &root, bool actsAsMusa) const {
    return withShim(movedTo(unit, root), actsAsMusa);
  }

  [[nodiscard]] Unit withShim(Unit unit, bool actsAsMusa = true) const {
    // The tree's own folders come before the shim's, as they come before the toolkit's.
    unit.paths.insert(unit.paths.begin(), {"-include", shim_ / "musaport/prelude.h"});
    unit.paths.insert(unit.paths.begin(), pyTorch_.forPort.begin(), pyTorch_.forPort.end());
    unit.paths.push_back({"-I", shim_});
    if (actsAsMusa && options_.as)
      unit.macros.push_back("-DMUSAPORT_AS=" + std::to_string(options_.as->arch));
    return unit;
  }

  [[nodiscard]] MachineCode read(const Compiled &compiled) const {
    return readMachineCode(compiled.output,
                           [&](llvm::StringRef text) { return withMusaNames(text, rules_); });
  }

  /// Fails a unit where the part of it that nvcc gave no code for is not musaport's own port.
  void compareTexts(const Unit &unit, const Unit &port, bool hasDeviceCode, UnitVerdict &verdict) {
    const std::string place = TextComparison(original_, references_, ported_.root())
                                  .findDifference(originalOf(unit), port.source, hasDeviceCode);
    if (place.empty())
      return;
    verdict.verdict = Verdict::Different;
    verdict.message = place + " is not what musaport makes of the original, and there is no " +
                      (hasDeviceCode ? "host code to compare"
                                     : "code to compare, since the original does not compile: " +
                                           verdict.message);
  }

  /// Code that cannot be read fails its unit, and the others are finished.
  UnitResult checkOrFail(const Unit &unit, std::size_t index) {
    try {
      return check(unit, index);
    } catch (const UserError &error) {
      return {{unit.source.lexically_relative(original_.root()), Verdict::Different,
               std::string("not compared: ") + error.what()}};
    }
  }

  UnitResult check(const Unit &unit, std::size_t index) {
    UnitResult result{{.file = unit.source.lexically_relative(original_.root())}};
    UnitVerdict &verdict = result.verdict;
    const auto failed = [&](Verdict how, const Compiled &compiled) {
      verdict = {verdict.file, how, compiled.error, compiled.timedOut};
      return result;
    };
    UnitCompiler compiler(options_.compiler, cache_ ? &*cache_ : nullptr,
                          scratch_.path() / std::to_string(index));
    Unit port = portOf(unit, ported_.root(), true);
    if (!isWithin(port.source, ported_.root()) || !isFile(port.source))
      return failed(Verdict::DoesNotCompile, {.error = "the port has no such file"});
    const PortedUnit *built = nullptr;
    if (!portedUnits_.empty()) {
      const std::optional<PortedUnit> &found = portedUnits_[index];
      if (!found)
        return failed(Verdict::DoesNotCompile, {.error = "the port's build has no command for it"});
      built = &*found;
      port = withShim(built->unit());
    }
    const Compiled before = compiler.compileOriginal(originalOf(unit));
    if (!before.error.empty()) {
      if (const Entry *entry = ported_.find(port.source); entry != nullptr && options_.as)
        result.live = findFrameworkUses(*entry, ported_, rules_);
      failed(Verdict::OriginalDoesNotCompile, before);
      compareTexts(unit, port, /*hasDeviceCode=*/false, verdict);
      return result;
    }
    const Compiled after = compiler.compile(port);
    if (!after.error.empty())
      failed(Verdict::DoesNotCompile, after);
    else
      compareCode(unit, port, compiler, before, after, result);
    if (after.error.empty() && compiler.isDeviceOnly()) {
      verdict.message = "device code only, since the original does not compile for the host";
      compareTexts(unit, port, /*hasDeviceCode=*/true, verdict);
    }
    if (built != nullptr && verdict.verdict >= Verdict::Different && !after.timedOut)
      blameFlags(*built, compiler, after, verdict);
    else if (built != nullptr && verdict.message.empty())
      verdict.message = built->describeLostMacros();
    return result;
  }

  /// Names each flag that one build lacks, and that alone changes the port's code or mends its
  /// error.
  void blameFlags(const PortedUnit &built, UnitCompiler &compiler, const Compiled &after,
                  UnitVerdict &verdict) const {
    const auto matters = [&](const Unit &changed) {
      const Compiled other = compiler.compile(withShim(changed));
      return other.error.empty() && (!after.error.empty() || read(other) != read(after));
    };
    std::vector<std::string> all;
    std::vector<std::string> causes;
    for (const bool isLost : {true, false})
      for (const BuildFlag &flag : isLost ? built.lost : built.added) {
        // One flag of mcc's can stand for one of nvcc's and one of the host compiler's.
        const std::string change = (isLost ? "lacks " : "adds ") + flag.shown;
        if (llvm::is_contained(all, change))
          continue;
        all.push_back(change);
        if (matters(isLost ? built.with(flag) : built.without(flag)))
          causes.push_back(change);
      }
    // It may take several together.
    if (causes.empty() && all.size() > 1 && matters(built.original))
      causes = all;
    if (!causes.empty())
      verdict.message = "the port's build " + llvm::join(causes, ", ") +
                        (verdict.message.empty() ? "" : "; ") + verdict.message;
  }

  void compareCode(const Unit &unit, const Unit &port, UnitCompiler &compiler,
                   const Compiled &before, const Compiled &after, UnitResult &result) {
    UnitVerdict &verdict = result.verdict;
    const MachineCode original = read(before);
    const MachineCode ported = read(after);
    compare(original, ported, {}, verdict);
    const bool differs = verdict.verdict == Verdict::Different;
    if (!differs && !options_.as)
      return;
    const PreprocessedUnit text(compiler.preprocess(port).output, ported_, rules_);
    if (options_.as)
      result.live = text.findLive();
    if (!differs)
      return;
    if (options_.as)
      llvm::append_range(result.live,
                         text.findLostWork(PreprocessedUnit(
                             compiler.preprocess(originalOf(unit)).output, original_, rules_)));
    llvm::append_range(verdict.rewrites, references_.rewritesIn(text.files()));
    if (verdict.rewrites.empty())
      return;
    const MachineCode rewritten =
        portedUnits_.empty() && references_.rewritten().equals(ported_.root())
            ? ported
            : readReference(compiler.compile(portOf(unit, references_.rewritten().root(), true)));
    const MachineCode renamed =
        readReference(compiler.compile(portOf(unit, references_.renamed().root(), false)));
    compare(original, ported,
            {rewritten.empty() ? nullptr : &rewritten, renamed.empty() ? nullptr : &renamed},
            verdict);
  }

  [[nodiscard]] MachineCode readReference(const Compiled &compiled) const {
    return compiled.error.empty() ? read(compiled) : MachineCode();
  }

  const VerifyOptions &options_;
  const RuleSet &rules_;
  Tree ported_;
  TemporaryFolder scratch_;
  ReferencePorts references_{options_, rules_, ported_, scratch_.path()};
  Tree original_ = references_.discoverOriginal();
  PortLayout layout_{original_, ported_};
  fs::path shim_;
  PyTorchFlags pyTorch_;
  /// With --ported-build, one for each unit.
  std::vector<std::optional<PortedUnit>> portedUnits_;
  std::optional<ResultCache> cache_;
};

} // namespace

Verification verifyPort(const VerifyOptions &options, const RuleSet &rules,
                        llvm::raw_ostream &progress,
                        llvm::function_ref<void(const UnitVerdict &)> onUnit) {
  return Verifier(options, rules).run(progress, onUnit);
}

} // namespace musaport
