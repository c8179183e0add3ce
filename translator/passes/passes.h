#pragma once

// The chain for one file. Each pass reads the tokens and proposes edits and findings to the
// planner. No two edit the same token; lowered PTX takes over the new spellings of its operands.

#include "passes/planner.h"
#include "ptx/lower.h"

namespace musaport {

void keepTemplatePlaceholders(Planner &planner);
/// The keys of mapping files that are no names.
void translatePhrases(Planner &planner);
void translateGuardsBack(Planner &planner);
/// Toolkit names, pasted names and polyfills.
void translateNames(Planner &planner);
/// For a name that translateNames() meets. False if it is no guard that support/guards.h serves.
bool translateGuard(Planner &planner, const Cursor &at, const Directive *directive);
void reportGuards(Planner &planner);
/// Toolkit headers, and includes of renamed files.
void translateIncludes(Planner &planner);
void translateInlinePtx(Planner &planner);
/// Includes the headers that the passes before it need.
void includeSupport(Planner &planner);

/// Clashes, enum values, and how deeply the file was checked.
void reportSemantics(Planner &planner);
void checkEncoding(Planner &planner);
void checkWarpSize(Planner &planner);
void checkCapabilityTests(Planner &planner);
void checkNumberFormats(Planner &planner);
void checkWmmaShapes(Planner &planner);
void checkSharedMemory(Planner &planner);
void checkStrings(Planner &planner);
void checkStringizedSource(Planner &planner);
/// PTX behind macros that no lowering can see through.
void checkHiddenPtx(Planner &planner);
void checkScales(Planner &planner);
void checkBarriers(Planner &planner);
void checkLaunches(Planner &planner);
void checkFrameworkGlue(Planner &planner);

/// For a path, with or without the marks around a header's name.
bool isInTorchCudaFolder(llvm::StringRef path);

/// What decides how many files an error reaches.
void noteReach(Planner &planner);

/// Runs them all.
FilePlan planFile(const TreeContext &context, const Entry &entry, const SourceText &source);
/// For a file of another language, or an excluded one: only findings.
FilePlan planCopiedFile(const TreeContext &context, const Entry &entry);

/// The arguments of a macro call that becomes a string, and is not just an assertion's message.
struct StringizedSource {
  const Token *macro;
  Span text;
  bool holdsDeviceFunction;
};
std::vector<StringizedSource> findStringizedSource(const Planner &planner);

/// False only if the file has no asm statement, under any name.
bool mayHaveAsm(const TreeFacts &facts, const FileSummary &file);
/// The file's PTX, with a refusal wherever the options or kept text forbid its lowering.
std::vector<ptx::Lowering> findLowerings(const Planner &planner);
/// What the tree-wide choice of guards needs from this file: all, or just what the `asked` names
/// depend on.
std::unique_ptr<guards::Outline> outlineFile(const Planner &planner,
                                             const guards::ShortKeys *asked);
/// The sources that a directive can include.
std::vector<const Entry *> includedSources(const Planner &planner, const Directive &directive);

} // namespace musaport
