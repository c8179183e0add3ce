#include "verify/verify.h"

#include "analysis/library_use.h"
#include "base/characters.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "report/plain_text.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/pytorch.h"
#include "verify/port_layout.h"
#include "verify/port_options.h"
#include "verify/preprocessed_unit.h"
#include "verify/reference_port.h"
#include "verify/remnants.h"
#include "workspace/discover.h"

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

bool usesPyTorch(const Tree &tree, const RuleSet &rules) {
  return llvm::any_of(tree.entries(), [&](const Entry &entry) {
    if (!entry.isCode())
      return false;
    const ScannedSource source(readSource(entry));
    return findLibraryUse(Syntax(source.tokens), rules, false).usesPyTorch;
  });
}

/// Of the form `x = x]` or `x = x,`.
std::size_t countOwnInitialisers(llvm::StringRef text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(" = "); at != llvm::StringRef::npos;
       at = text.find(" = ", at + 1)) {
    const llvm::StringRef rest = text.substr(at + 3);
    const llvm::StringRef name = rest.take_while(isNamePart);
    count += static_cast<std::size_t>(!name.empty() && text.take_front(at).ends_with(name) &&
                                      rest.substr(name.size(), 1).find_first_of(",]") == 0);
  }
  return count;
}

class Verifier {
public:
  Verifier(const VerifyOptions &options, const RuleSet &rules)
      : options_(options), rules_(rules), ported_(discoverPort(options)),
        original_(discoverOriginal()), shim_(findOwnToolkit() / "include"),
        rewritten_(discoverOriginal(), rules, portOptions(made_), scratch_.path() / "rewritten"),
        renamed_(discoverOriginal(), rules,
                 portOptions({.keepExtensions = made_.keepExtensions, .lowersPtx = false}),
                 scratch_.path() / "renamed") {
    if (fs::is_directory(options.original) != fs::is_directory(options.ported))
      throw UserError(options.ported, "give two folders, or two files");
    if (options.compiler.keepsResults)
      cache_.emplace(options.compiler.cuda.nvcc, scratch_.path());
  }

  Verification run(llvm::raw_ostream &progress,
                   llvm::function_ref<void(const UnitVerdict &)> onUnit) {
    std::vector<Unit> units = findUnits(original_, options_.units);
    if (units.empty())
      throw UserError(options_.original, "has no C, C++ or CUDA source to compile");
    Verification result;
    PortOptions leftovers = options_.port;
    leftovers.semantic = {options_.compiler.cuda, options_.units};
    leftovers.flags.includeFolders.clear();
    for (const Unit &unit : units)
      for (const auto &[flag, path] : unit.paths)
        if (const fs::path folder = layout_.moved(path, ported_.root());
            flag != "-idirafter" && !llvm::is_contained(leftovers.flags.includeFolders, folder))
          leftovers.flags.includeFolders.push_back(folder);
    result.untranslated =
        findUntranslated(discoverPort(options_), original_, rules_, leftovers, progress);

    if (usesPyTorch(original_, rules_))
      addPyTorch(units, progress);

    std::set<Remnant> live;
    Progress bar(progress, "Compiling", units.size());
    bar.show(0);
    mapInOrder(
        units.size(), options_.port.jobs, [&](std::size_t i) { return checkOrFail(units[i], i); },
        [&](std::size_t i, UnitResult unit) {
          bar.clear();
          onUnit(result.units.emplace_back(std::move(unit.verdict)));
          live.insert(unit.live.begin(), unit.live.end());
          bar.show(i + 1);
        });
    result.live.assign(live.begin(), live.end());
    return result;
  }

private:
  void addPyTorch(std::vector<Unit> &units, llvm::raw_ostream &progress) {
    std::string failure;
    pyTorch_ = findPyTorch(units, scratch_.path() / "pytorch.log", failure);
    if (!failure.empty())
      progress << "musaport: warning: PyTorch's headers were not found (" << printable(failure)
               << "); activate its environment, or give its include folder with -I\n";
    for (Unit &unit : units) {
      llvm::append_range(unit.paths, pyTorch_.common.paths);
      llvm::append_range(unit.macros, pyTorch_.common.macros);
    }
  }

  [[nodiscard]] Tree discoverOriginal() const {
    return discover({options_.original},
                    {options_.excludes, made_.keepExtensions, options_.port.project.get()});
  }

  [[nodiscard]] PortOptions portOptions(const TranslationOptions &translation) const {
    PortOptions options = options_.port;
    options.flags.addFlagsFile(original_.root());
    options.translation = translation;
    if (translation.isSemantic)
      options.semantic = {options_.compiler.cuda, options_.units};
    return options;
  }

  [[nodiscard]] Unit originalOf(Unit unit) const {
    for (auto &[flag, path] : unit.paths)
      path = layout_.moved(path, original_.root());
    return unit;
  }

  [[nodiscard]] Unit portOf(Unit unit, const fs::path &root, bool actsAsMusa) const {
    const bool isLoneFile = !fs::is_directory(options_.original);
    unit.source = isLoneFile && root == ported_.root() ? ported_.entries().front().source()
                                                       : layout_.moved(unit.source, root);
    for (auto &[flag, path] : unit.paths)
      path = layout_.moved(path, root);
    if (isLoneFile)
      unit.paths.push_back({"-idirafter", original_.root()});
    // The tree's own folders come before the shim's, as they come before the toolkit's.
    unit.paths.insert(unit.paths.begin(), {"-include", shim_ / "musaport/prelude.h"});
    unit.paths.insert(unit.paths.begin(), pyTorch_.forPort.begin(), pyTorch_.forPort.end());
    unit.paths.push_back({"-I", shim_});
    // The original gets CUDA's own struct, and may pass it to libraries that take nothing else.
    unit.macros.emplace_back("-DMUSAPORT_PLAIN_DEVICE_PROP");
    if (actsAsMusa && options_.as)
      unit.macros.push_back("-DMUSAPORT_AS=" + std::to_string(options_.as->arch));
    return unit;
  }

  [[nodiscard]] MachineCode read(const Compiled &compiled) const {
    return readMachineCode(compiled.output,
                           [&](llvm::StringRef text) { return withMusaNames(text, rules_); });
  }

  /// The rewrites that the text of a unit's port shows.
  [[nodiscard]] std::vector<std::string> rewritesIn(llvm::StringRef original,
                                                    llvm::StringRef ported) const {
    std::vector<std::string> names;
    const bool hasGuards = options_.as && ported.contains("musaport_support/guards.h");
    // Guards take PTX away too, but they leave no calls of the support headers in its place.
    if (made_.lowersPtx && (!hasGuards || ported.contains("musaport_support/exports.h")) &&
        PreprocessedUnit(original.str(), original_, rules_).findLive().size() !=
            PreprocessedUnit(ported.str(), ported_, rules_).findLive().size())
      names.emplace_back("lowered PTX");
    if (ported.contains("musaport_support/polyfill"))
      names.emplace_back("polyfill");
    // Of the fixes for mcc, only this one can change code: it may reorder a lambda's captures.
    if (made_.isSemantic && countOwnInitialisers(ported) > countOwnInitialisers(original))
      names.emplace_back("captured bindings");
    if (hasGuards)
      names.emplace_back("guards");
    return names;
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
    const Compiled before = compiler.compileOriginal(originalOf(unit));
    const Unit port = portOf(unit, ported_.root(), true);
    if (!before.error.empty()) {
      if (const Entry *entry = ported_.find(port.source); entry != nullptr && options_.as)
        result.live = findFrameworkUses(*entry, ported_, rules_);
      return failed(Verdict::OriginalDoesNotCompile, before);
    }
    const Compiled after = isWithin(port.source, ported_.root())
                               ? compiler.compile(port)
                               : Compiled{.error = "the port has no such file"};
    if (!after.error.empty())
      return failed(Verdict::DoesNotCompile, after);

    if (compiler.isDeviceOnly())
      verdict.message = "device code only, since the original does not compile for the host";
    const MachineCode original = read(before);
    const MachineCode ported = read(after);
    compare(original, ported, {}, verdict);
    const std::string text = options_.as || verdict.verdict == Verdict::Different
                                 ? compiler.preprocess(port).output
                                 : "";
    const bool differs = verdict.verdict == Verdict::Different;
    const std::string originalText = differs ? compiler.preprocess(originalOf(unit)).output : "";
    if (options_.as) {
      const PreprocessedUnit asMusa(text, ported_, rules_);
      result.live = asMusa.findLive();
      if (differs)
        llvm::append_range(result.live,
                           asMusa.findLostWork(PreprocessedUnit(originalText, original_, rules_)));
    }
    if (!differs)
      return result;
    verdict.rewrites = rewritesIn(originalText, text);
    if (verdict.rewrites.empty())
      return result;
    const MachineCode rewritten =
        rewritten_.equals(ported_.root())
            ? ported
            : readReference(compiler.compile(portOf(unit, rewritten_.root(), true)));
    const MachineCode renamed =
        readReference(compiler.compile(portOf(unit, renamed_.root(), false)));
    compare(original, ported,
            {rewritten.empty() ? nullptr : &rewritten, renamed.empty() ? nullptr : &renamed},
            verdict);
    return result;
  }

  [[nodiscard]] MachineCode readReference(const Compiled &compiled) const {
    return compiled.error.empty() ? read(compiled) : MachineCode();
  }

  const VerifyOptions &options_;
  const RuleSet &rules_;
  Tree ported_;
  /// The options that the port was made with.
  TranslationOptions made_ = findOptionsOf(ported_);
  Tree original_;
  PortLayout layout_{original_, ported_};
  fs::path shim_;
  PyTorchFlags pyTorch_;
  TemporaryFolder scratch_;
  ReferencePort rewritten_;
  ReferencePort renamed_;
  std::optional<CompileCache> cache_;
};

} // namespace

Verification verifyPort(const VerifyOptions &options, const RuleSet &rules,
                        llvm::raw_ostream &progress,
                        llvm::function_ref<void(const UnitVerdict &)> onUnit) {
  return Verifier(options, rules).run(progress, onUnit);
}

} // namespace musaport
