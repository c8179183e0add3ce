#include "ptx_tree/find_facts.h"

#include "base/parallel.h"
#include "ptx/carry.h"
#include "ptx_tree/asm_fillings.h"
#include "ptx_tree/lowerings.h"
#include "rules/card_queries.h"

namespace musaport {
namespace {

/// What the asm statements of one file do.
struct FileUse {
  bool setsCarry = false;
  bool takesCarry = false;
  bool hasBarrier = false;
  /// Whether a lowering takes each block for a cluster by itself.
  bool assumesLoneBlocks = false;
  bool arrives = false;
  bool arrivesAtZero = false;
  bool waitsForEarlierKernels = false;
  /// Whether macros supply the text of any.
  bool hasMacroText = false;

  /// Whether an operand is a number other than 0, in the text or as a C++ operand of `holder`.
  static bool isOtherThanZero(llvm::StringRef operand, const ptx::AsmStatement &holder) {
    operand = operand.trim();
    if (std::size_t index = 0; operand.consume_front("%")) {
      if (operand.getAsInteger(10, index) || index >= holder.operands.size() ||
          holder.operands[index].expression.size() != 1)
        return false;
      operand = holder.operands[index].expression[0].text();
    }
    unsigned number = 0;
    return !operand.getAsInteger(0, number) && number % 16 != 0;
  }

  void add(llvm::StringRef text, const ptx::AsmStatement &holder) {
    const ptx::Program program = ptx::parseProgram(text);
    const ptx::CarryUse carry = ptx::carryUseOf(program);
    setsCarry |= carry.sets;
    takesCarry |= carry.takes;
    for (const ptx::Statement &statement : program) {
      const bool isBarrier = llvm::is_contained({"bar", "barrier"}, statement.opcode()) &&
                             !statement.hasModifier("cluster");
      const llvm::StringRef name = statement.name;
      hasBarrier |=
          isBarrier || name.starts_with("barrier.cluster") || name.starts_with("wgmma.wait");
      assumesLoneBlocks |= name.starts_with("barrier.cluster") ||
                           name.contains("shared::cluster") || name.starts_with("mapa") ||
                           name.starts_with("getctarank") ||
                           llvm::StringRef(statement.arguments).contains("cluster");
      if (isBarrier && statement.hasModifier("arrive")) {
        arrives = true;
        arrivesAtZero |=
            !isOtherThanZero(llvm::StringRef(statement.arguments).split(',').first, holder);
      }
      waitsForEarlierKernels |= statement.name == "griddepcontrol.wait";
    }
  }
};

FileUse readUse(const Survey &survey, std::size_t index, const ptx::Fillings &fillings) {
  FileUse use;
  ptx::forEachAsmStatement(
      survey.read(survey.tree.entries()[index])->tokens, survey.macroRoles.asmAliases,
      [&](const ptx::AsmStatement &statement, llvm::ArrayRef<Token>, const Directive *) {
        use.hasMacroText |= !statement.isLiteral;
        if (!fillings.contains(statement.open))
          return use.add(statement.text, statement);
        for (const ptx::Filling &filling : fillings.at(statement.open))
          use.add(statement.textWith(filling), statement);
      });
  return use;
}

bool letsCarryLeave(const Survey &survey, std::size_t index, const PtxFacts &facts) {
  const SourceFile file(survey, survey.tree.entries()[index]);
  const auto fillings = facts.fillings.find(index);
  // An earlier port may have put the flag in shared memory.
  return file.mayMention({"musaport_carry_flag", "musaport_set_carry_flag"}) ||
         ptx::letsCarryLeaveFunctions(
             file.syntax(), {hasCudaExtension(file.entry().source()), &survey.macroRoles.asmAliases,
                             fillings != facts.fillings.end() ? &fillings->second : nullptr});
}

struct Mentions {
  /// One of the names, or empty if the tree has none.
  std::string name;
  llvm::BitVector files;
};

Mentions findMentions(const Survey &survey, ListId id, llvm::StringRef except = "") {
  const NameList &list = survey.rules.list(id);
  SoughtNames sought;
  for (const llvm::StringRef name : list.names())
    sought.insert(name);
  Mentions found{
      "", survey.filesWhere([&](const FileSummary &file) { return sought.mayBeIn(file.names()); })};
  // Most of CUTLASS is never read by a tree that holds it.
  if (found.files.any() && survey.options.portsCutlass) {
    llvm::BitVector own;
    for (const Entry &entry : survey.tree.entries())
      own.push_back(entry.cutlass == CutlassPart::None);
    found.files &= survey.includeGraph.withIncludes(own);
  }
  for (const unsigned index : llvm::to_vector(found.files.set_bits())) {
    found.files.reset(index);
    survey.read(survey.tree.entries()[index])
        ->tokens.forEachName(
            [&](const Token &token) { return list.contains(token.text()) && !token.is(except); },
            [&](const Cursor &at, const Directive *) {
              found.files.set(index);
              found.name = at->text();
            });
  }
  return found;
}

/// Whether the tree calls libcu++'s bulk copies. A tree may have wrappers of its own with the same
/// names, so a caller's unit must also name `cuda::device`.
bool needsOwnLibcuBarrier(const Survey &survey) {
  if (!survey.options.lowersPtx || survey.options.aliases || survey.own.declaresCudaBarrier())
    return false;
  const llvm::BitVector callers = findMentions(survey, ListId::LibcuBulkCall).files;
  if (callers.none())
    return false;
  bool isNamed = false;
  for (const llvm::BitVector near = survey.includeGraph.withUnitMates(callers);
       const unsigned index : near.set_bits())
    if (!isNamed && survey.files[index].names().mayHave("cuda"))
      survey.read(survey.tree.entries()[index])
          ->tokens.forEachName([](const Token &token) { return token.is("cuda"); },
                               [&](const Cursor &at, const Directive *) {
                                 isNamed |= at[1].is("::") && at[2].is("device");
                               });
  return isNamed;
}

} // namespace

PtxFacts findPtxFacts(const Survey &survey, unsigned jobs) {
  PtxFacts facts;
  facts.emulatesLibcuBarrier = needsOwnLibcuBarrier(survey);
  const llvm::BitVector withAsm = survey.filesWhere(
      [&](const FileSummary &file) { return mayHaveAsm(survey.macroRoles, file); });
  const auto files = llvm::to_vector(withAsm.set_bits());
  const auto findOverlap = [&] {
    facts.waitsForEarlierKernels |= llvm::any_of(survey.files, [](const FileSummary &file) {
      static const NameSet::Hash wait = NameSet::hashOf(dependentLaunchCalls().front().cuda);
      return llvm::is_contained(file.names().hashes(), wait);
    });
    if (facts.waitsForEarlierKernels)
      facts.tree.lastingOverlap = findMentions(survey, ListId::LastingOverlap).name;
  };
  if (files.empty()) {
    findOverlap();
    return facts;
  }
  FillingFinder finder(survey);
  llvm::BitVector takers(static_cast<unsigned>(survey.files.size()));
  mapInOrder(
      files.size(), jobs, [&](std::size_t i) { return readUse(survey, files[i], {}); },
      [&](std::size_t i, FileUse use) {
        if (use.hasMacroText)
          use = readUse(survey, files[i],
                        facts.fillings[files[i]] = finder.findIn(files[i], facts.filledMacros));
        takers[files[i]] = use.takesCarry;
        facts.tree.setsCarry |= use.setsCarry;
        facts.tree.arrivesAtBarriers |= use.arrives;
        // CUTLASS's NamedBarrier takes any number, and keeps 0 for __syncthreads.
        facts.tree.arrivesAtBarrierZero |=
            use.arrivesAtZero && survey.tree.entries()[files[i]].cutlass == CutlassPart::None;
        facts.assumesLoneBlocks |= use.assumesLoneBlocks && survey.options.lowersPtx;
        if (!facts.tree.carryLeavesFunctions && (use.setsCarry || use.takesCarry))
          facts.tree.carryLeavesFunctions = letsCarryLeave(survey, files[i], facts);
        facts.waitsForEarlierKernels |= use.waitsForEarlierKernels && survey.options.lowersPtx;
        if (use.hasBarrier)
          facts.withBarriers.push_back(files[i]);
      });
  facts.tree.takesCarry = takers.any();
  facts.nearTakenCarry = survey.includeGraph.withUnitMates(takers);
  const Mentions toolkitBarriers = findMentions(
      survey, ListId::ToolkitBarrier, facts.emulatesLibcuBarrier ? "barrier_native_handle" : "");
  facts.tree.toolkitBarrier = toolkitBarriers.name;
  facts.nearToolkitBarrier = survey.includeGraph.withUnitMates(toolkitBarriers.files);
  findOverlap();
  return facts;
}

} // namespace musaport
