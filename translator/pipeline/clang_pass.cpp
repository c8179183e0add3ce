#include "pipeline/clang_pass.h"

#include "pipeline/draft_port.h"
#include "toolchain/clang_runs.h"
#include "toolchain/cpu_toolkit_flags.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/pytorch.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

using Kind = SemanticFact::Kind;

/// PyTorch's headers that take seconds to parse. Each includes those after it.
constexpr std::array<llvm::StringLiteral, 5> largeHeaders{
    "torch/extension.h", "torch/torch.h", "torch/all.h", "torch/types.h", "ATen/ATen.h"};

/// Makes Clang's commands for the units of a draft.
class Commands {
public:
  Commands(const TreeFacts &facts, const DraftPort &draft, llvm::ArrayRef<Unit> units)
      : facts_(facts), draft_(draft) {
    if (!facts.libraries.usesPyTorch)
      return;
    const TemporaryFolder scratch;
    // Without PyTorch, each unit's own trouble names the header that it lacks.
    std::string failure;
    pyTorch_ = findPyTorch(toolkit_, units, scratch.path() / "log", failure);
    if (!failure.empty())
      return;
    for (const llvm::StringRef header : largeHeaders)
      includers_.push_back(
          facts.includeGraph.withIncluders(draft.filesWhere([&](const DraftPort::File &file) {
            return llvm::is_contained(file.libraryHeaders, header);
          })));
  }

  [[nodiscard]] ParseRequest::Item commandsFor(const Unit &original, std::size_t file) const {
    Unit unit = draft_.portOf(original);
    unit.paths.insert(unit.paths.begin(), pyTorch_.forPort.begin(), pyTorch_.forPort.end());
    addPyTorch(unit);
    if (!unit.isCuda)
      return {clangCommand({"-w"}, unit, toolkitFolders())};
    // The toolkit's headers need C++17.
    if (!llvm::StringRef(unit.standard).contains("++2"))
      unit.standard = "gnu++17";
    if (llvm::is_contained(unit.nvccFlags, "-rdc=true"))
      unit.macros.emplace_back("-D__MUSACC_RDC__");

    Unit headers{.source = "/dev/null", .standard = unit.standard};
    for (const auto [header, includers] : llvm::zip(largeHeaders, includers_))
      if (headers.paths.empty() && includers.test(static_cast<unsigned>(file))) {
        headers.paths = pyTorch_.forPort;
        addPyTorch(headers);
        headers.paths.push_back({"-include", header.str()});
      }
    return {asMusa(unit), asMusa(headers)};
  }

private:
  void addPyTorch(Unit &unit) const {
    llvm::append_range(unit.paths, pyTorch_.common.paths);
    llvm::append_range(unit.macros, pyTorch_.common.macros);
  }

  [[nodiscard]] Command toolkitFolders() const {
    return {"-isystem", outlines_, "-isystem", toolkit_ / "include"};
  }

  [[nodiscard]] Command asMusa(const Unit &unit) const {
    const Target &target = facts_.options.target;
    Command flags =
        cpuToolkitFlags(toolkit_, target.warpSize != 0 ? target.warpSize : defaultTarget.warpSize);
    flags.insert(flags.end(),
                 {"--cuda-path=/dev/null", "--no-cuda-version-check", "--cuda-gpu-arch=sm_90",
                  "-fgpu-rdc", "-Xarch_device", "-D__MUSA_ARCH__=" + std::to_string(target.arch)});
    return clangCommand(flags, unit, toolkitFolders());
  }

  const TreeFacts &facts_;
  const DraftPort &draft_;
  fs::path toolkit_ = findCpuToolkit();
  fs::path outlines_ = findOutlines();
  PyTorchFlags pyTorch_;
  /// The files that include each of the large headers.
  std::vector<llvm::BitVector> includers_;
};

std::size_t fileOf(const Tree &tree, const Unit &unit) {
  return tree.indexOf(*tree.find(unit.source));
}

/// The host's compiler gets C and C++ sources, so only their use of the toolkit matters. One that
/// the port does not edit is needed only for an edited header which no other unit reads.
void dropIdleHostUnits(std::vector<Unit> &units, const TreeFacts &facts, const DraftPort &draft) {
  llvm::BitVector unread = draft.filesWhere(std::mem_fn(&DraftPort::File::isEdited));
  const llvm::BitVector edited = unread;
  const auto isNeeded = [&](const Unit &unit) {
    return unit.isCuda || edited.test(static_cast<unsigned>(fileOf(facts.tree, unit)));
  };
  // True if that leaves fewer edited files unread.
  const auto read = [&](const Unit &unit) {
    bool readsNew = false;
    for (const std::size_t file :
         facts.includeGraph.withIncludes(IncludeGraph::Files{fileOf(facts.tree, unit)})) {
      readsNew |= unread.test(static_cast<unsigned>(file));
      unread.reset(static_cast<unsigned>(file));
    }
    return readsNew;
  };
  for (const Unit &unit : llvm::make_filter_range(units, isNeeded))
    read(unit);
  std::erase_if(units, [&](const Unit &unit) { return !isNeeded(unit) && !read(unit); });
}

bool isRenamedIn(const DraftPort &draft, const SemanticFact &name) {
  const DraftPort::File *file = draft.find(name.file);
  return file != nullptr && file->map.isNew(name.span.end - 1);
}

/// An entity of the tree's that the draft has renamed is to keep its name. One that bore MUSA's
/// name all along clashes with each name that the draft has renamed to it.
void settleOwnNames(std::vector<SemanticFact> &facts, const DraftPort &draft) {
  std::map<std::uint64_t, SemanticFact> withMusaName;
  for (const SemanticFact &fact : facts)
    if (fact.kind == Kind::OwnDeclaration && !isRenamedIn(draft, fact))
      withMusaName.try_emplace(fact.number, fact);
  std::vector<SemanticFact> settled;
  for (SemanticFact &fact : facts) {
    const bool isOwn = fact.kind >= Kind::OwnDeclaration && fact.kind <= Kind::OwnMember;
    const auto entity = isOwn ? withMusaName.find(fact.number) : withMusaName.end();
    if (entity != withMusaName.end()) {
      if (fact.kind == Kind::OwnUse && isRenamedIn(draft, fact)) {
        SemanticFact &clash = settled.emplace_back(entity->second);
        clash.kind = Kind::Clash;
        clash.number = 0;
      }
    } else if (fact.kind != Kind::Clash || !isRenamedIn(draft, fact)) {
      if (fact.kind == Kind::OwnDeclaration)
        fact.kind = Kind::OwnUse;
      settled.push_back(std::move(fact));
    }
  }
  facts = std::move(settled);
}

/// Moves a fact from the draft to the original. False for one that is about no text of the tree's.
bool carryBack(SemanticFact &fact, const DraftPort &draft, const TranslationOptions &options) {
  const DraftPort::File *file = draft.find(std::exchange(fact.file, {}));
  if (file == nullptr)
    return fact.isOfGraph();
  // Lowered PTX may keep its asm under a conditional of its own, and support code may be inlined.
  const bool isOfPort = fact.kind == Kind::Skipped || fact.kind == Kind::Unseen ||
                        (fact.kind == Kind::MccError && options.inlinesSupport);
  if (isOfPort && file->map.isInsideNewText(fact.span.begin))
    return false;
  fact.file = file->entry->path;
  fact.span = file->map.toOriginal(fact.span);
  fact.fix = file->map.toOriginal(std::move(fact.fix));
  return true;
}

} // namespace

Semantics runClangPass(const TreeFacts &facts, const UnitOptions &options, unsigned jobs,
                       llvm::raw_ostream &progress) {
  const Tree &tree = facts.tree;
  Semantics semantics(/*knowsFlags=*/!options.buildFolder.empty());
  std::vector<Unit> units = findUnits(tree, options);
  if (units.empty())
    return semantics;
  const DraftPort draft(facts, jobs);
  dropIdleHostUnits(units, facts, draft);
  if (units.empty())
    return semantics;

  const Commands commands(facts, draft, units);
  ParseRequest request{"Parsing", draft.root()};
  for (const Unit &unit : units)
    request.units.push_back(commands.commandsFor(unit, fileOf(tree, unit)));
  parseUnits(request, facts.rules, jobs, progress, [&](std::size_t i, ParsedUnit parsed) {
    settleOwnNames(parsed.facts, draft);
    llvm::erase_if(parsed.facts, [&](SemanticFact &fact) {
      return (fact.isOfGraph() && !facts.options.assesses && !facts.options.portsCutlass) ||
             !carryBack(fact, draft, facts.options);
    });
    semantics.add(tree, fileOf(tree, units[i]), std::move(parsed.facts), std::move(parsed.trouble));
  });
  semantics.settle();
  return semantics;
}

} // namespace musaport
