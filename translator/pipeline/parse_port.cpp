#include "pipeline/parse_port.h"

#include "pipeline/write_port.h"
#include "toolchain/cpu_toolkit_flags.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/process.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// An error can hide others, as in a template that Clang then does not instantiate. So a unit is
/// parsed again after it has been mended.
constexpr int mostRounds = 4;

/// Leads from a byte of a ported file back to the original's.
class OffsetMap {
public:
  OffsetMap() = default;
  OffsetMap(const SourceText &source, llvm::ArrayRef<Edit> edits) {
    // Clang reads no wide encoding, so a byte-order mark is all that parts bytes from the view.
    const std::size_t mark = source.bytes().size() - source.size();
    std::size_t ported = 0;
    std::size_t original = 0;
    const auto add = [&](std::size_t from, std::size_t size, bool isNew) {
      if (size > 0)
        pieces_.push_back({ported, from, isNew});
      ported += size;
    };
    for (const Edit &edit : edits) {
      add(original, mark + edit.span.begin - original, false);
      add(mark + edit.span.begin, edit.text.size(), true);
      add(mark + edit.copied.begin, edit.copied.size(), false);
      original = mark + edit.span.end;
    }
    add(original, 1, false);
  }

  /// New text leads to the start of what it has replaced.
  [[nodiscard]] std::size_t toOriginal(std::size_t offset) const {
    const Piece &piece = pieceAt(offset);
    return piece.original + (piece.isNew ? 0 : offset - piece.ported);
  }
  [[nodiscard]] bool isInsideNewText(std::size_t offset) const {
    return pieceAt(offset).isNew && pieceAt(offset).ported != offset;
  }

private:
  struct Piece {
    std::size_t ported;
    std::size_t original;
    bool isNew;
  };

  [[nodiscard]] const Piece &pieceAt(std::size_t offset) const {
    return *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::ported));
  }

  std::vector<Piece> pieces_;
};

/// The port, with the fixes so far, in a scratch folder.
class ScratchPort : private Report {
public:
  ScratchPort(const TreeFacts &facts, const PortOptions &options)
      : Report(llvm::nulls()), tree_(facts.tree), maps_(tree_.entries().size()) {
    writePort(facts, options, *makeMirrorOutput(tree_, root_), llvm::nulls(), *this);
    for (const Entry &entry : tree_.entries())
      if (entry.isCode())
        entries_[counterpartOf(entry.source()).native()] = &entry;
  }

  [[nodiscard]] const fs::path &root() const { return root_; }

  [[nodiscard]] Unit portOf(Unit unit) const {
    // For what the unit includes from outside the inputs.
    const fs::path folder = unit.source.parent_path();
    unit.source = counterpartOf(unit.source);
    for (auto &[flag, path] : unit.paths)
      path = counterpartOf(path);
    unit.paths.push_back({"-idirafter", folder});
    return unit;
  }

  /// False for a fact that is about none of the tree's files.
  bool carryBack(SemanticFact &fact) const {
    const Entry *entry = entries_.lookup(fact.file);
    if (entry == nullptr)
      return false;
    const OffsetMap &map = maps_[tree_.indexOf(*entry)];
    fact.file = entry->path;
    fact.span.begin = fact.span.end = map.toOriginal(fact.span.begin);
    if (llvm::any_of(fact.fix,
                     [&](const Edit &edit) { return map.isInsideNewText(edit.span.begin); }))
      fact.fix.clear();
    for (Edit &edit : fact.fix)
      edit.span = {map.toOriginal(edit.span.begin),
                   map.toOriginal(edit.span.begin) + edit.span.size()};
    return true;
  }

private:
  void study(const Entry &entry, const FilePlan &plan, const SourceText &source,
             llvm::StringRef) override {
    if (entry.isCode())
      maps_[tree_.indexOf(entry)] = {source, plan.edits};
  }

  [[nodiscard]] fs::path counterpartOf(const fs::path &path) const {
    const Entry *entry = tree_.find(path);
    if (entry == nullptr && path != tree_.root())
      return path;
    const fs::path ported = entry != nullptr ? fs::path(entry->ported()) : path;
    return (root_ / ported.lexically_relative(tree_.root())).lexically_normal();
  }

  const Tree &tree_;
  TemporaryFolder scratch_;
  fs::path root_ = fs::canonical(scratch_.path()) / "port";
  std::vector<OffsetMap> maps_;
  llvm::StringMap<const Entry *> entries_;
};

std::vector<std::string> commandAsMusa(Unit unit, Target target) {
  const fs::path toolkit = findCpuToolkit();
  std::vector<std::string> flags =
      cpuToolkitFlags(toolkit, target.warpSize != 0 ? target.warpSize : defaultTarget.warpSize);
  flags.insert(flags.end(), {"--no-cuda-version-check", "--cuda-gpu-arch=sm_90", "-fgpu-rdc",
                             "-Xarch_device", "-D__MUSA_ARCH__=" + std::to_string(target.arch)});
  // The toolkit's headers need C++17.
  if (!llvm::StringRef(unit.standard).contains("++2"))
    unit.standard = "gnu++17";
  return clangCommand(flags, unit, {"-isystem", toolkit / "include"});
}

} // namespace

void parsePort(TreeFacts &facts, const PortOptions &options, const UnitOptions &flags,
               llvm::raw_ostream &progress) {
  std::vector<Unit> units = findUnits(facts.tree, flags);
  llvm::erase_if(units, [](const Unit &unit) { return !unit.isCuda; });
  Semantics found;
  facts.asMusa = found;
  std::set<std::pair<std::string, std::vector<Edit>>> fixes;
  for (int round = 0; round < mostRounds && !units.empty(); ++round) {
    const ScratchPort port(facts, options);
    ParseRequest request{"Parsing the port", port.root()};
    for (const Unit &unit : units)
      request.commands.push_back(commandAsMusa(port.portOf(unit), facts.options.target));
    std::vector<Unit> mended;
    const auto made = fixes;
    parseUnits(request, facts.rules, options.jobs, progress, [&](std::size_t i, ParsedUnit parsed) {
      llvm::erase_if(parsed.facts, [&](SemanticFact &fact) {
        using enum SemanticFact::Kind;
        return (fact.kind != Parsed && fact.kind != MccError) || !port.carryBack(fact);
      });
      bool hasNewFix = false;
      for (const SemanticFact &fact : parsed.facts) {
        if (fact.fix.empty())
          continue;
        hasNewFix = hasNewFix || !made.contains({fact.file, fact.fix});
        fixes.emplace(fact.file, fact.fix);
      }
      if (hasNewFix)
        mended.push_back(units[i]);
      found.add(facts.tree, *facts.tree.find(units[i].source), std::move(parsed.facts),
                std::move(parsed.trouble));
    });
    units = std::move(mended);
    facts.asMusa.emplace(found).settle();
  }
}

} // namespace musaport
