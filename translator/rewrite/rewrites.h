#pragma once

// A rewrite makes one kind of change to a source. It is one function in a file of its own, which
// reads a FileView and adds to a Draft. Rewrites always read the original text, never each other's
// edits; where two want the same text, the rules of EditSet decide. rewriteSource() lists them in
// order.

#include "edit/edit_set.h"
#include "edit/finding_sink.h"
#include "support_headers/instruction_headers.h"

namespace musaport {

/// The text at `offset` uses a header of support/.
struct SupportNeed {
  llvm::StringRef header;
  std::size_t offset;
};

/// What the rewrites have made of one file so far.
struct Draft {
  explicit Draft(const FileView &file) : edits(file.source().view()), findings(file) {}

  EditSet edits;
  FindingSink findings;
  std::vector<SupportNeed> needs;
  InstructionFunctions instructionFunctions;
  Changes changes;
  Uses uses;
  Aliases aliases;
  /// Set for the text that Clang is to read, and to find the tree's own names in.
  bool renamesOwnNames = false;
};

/// Runs all but the last step, which is includeSupport() of support_includes.h.
void rewriteSource(const FileView &file, Draft &draft);

void keepTemplatePlaceholders(const FileView &file, Draft &draft);
/// The keys of mapping files that are no names.
void translatePhrases(const FileView &file, Draft &draft);
/// Makes the fixes that the Clang pass has found, and reports what has none.
void mendMccErrors(const FileView &file, Draft &draft);
/// Mends what mcc refuses and Clang 22 does not show: `<< <`, and `alignas` after `__shared__`.
void mendSyntax(const FileView &file, Draft &draft);
/// Gives host code that reads a compute capability the port's card.
void showCardToHost(const FileView &file, Draft &draft);
bool mayReadCapability(const FileSummary &file);
void translateGuardsBack(const FileView &file, Draft &draft);
void giveCallsCuda12sForm(const FileView &file, Draft &draft);
void supplyPolyfills(const FileView &file, Draft &draft);
/// Toolkit names and pasted names.
void translateNames(const FileView &file, Draft &draft);
void translatePyTorchDevices(const FileView &file, Draft &draft);
void giveAutocastItsDevice(const FileView &file, Draft &draft);
/// Puts what PyTorch 2.7 has in place of torch/headeronly.
void useOlderPyTorchNames(const FileView &file, Draft &draft);
/// Runs after translateIncludes(), and adds to the includes that it has renamed.
void includeWhatTorchMusaOmits(const FileView &file, Draft &draft);
void reportMissingMembers(const FileView &file, Draft &draft);
/// Ports a guard's macro that translateNames() meets. False if it is no guard that support/guards.h
/// serves.
bool translateGuard(const FileView &file, Draft &draft, const Cursor &at,
                    const Directive *directive);
/// Puts a support header in place of <mma.h>, where the target may lack a shape.
void emulateWmma(const FileView &file, Draft &draft);
/// Toolkit headers, and includes of renamed files.
void translateIncludes(const FileView &file, Draft &draft);
void translateHeaderName(const FileView &file, Draft &draft, const Token &name);
/// The same where a macro names the header.
void translateMacroIncludes(const FileView &file, Draft &draft);
void translateInlinePtx(const FileView &file, Draft &draft);
/// What lowered PTX needs elsewhere: a first statement in each kernel with named barriers, and
/// limits that leave room for emulations.
void prepareNamedBarriers(const FileView &file, Draft &draft);
void lowerSharedLimits(const FileView &file, Draft &draft);
/// MUSA has no dependent launch, so its calls do nothing and kernels do not overlap.
void turnOffKernelOverlap(const FileView &file, Draft &draft);
/// Lets the driver's lookup find the emulated encoder of tensor maps.
void findTensorMapEncoders(const FileView &file, Draft &draft);
/// Takes libcu++'s bulk copies, and the barrier that they complete on, from a support header.
void emulateLibcuCopies(const FileView &file, Draft &draft);
/// Drops clusters of one block, and refuses larger ones where lowered PTX would be wrong in them.
void keepClustersToOneBlock(const FileView &file, Draft &draft);
/// Mends a function that returns a CuTe tensor over one of its own locals.
void returnOwningTensors(const FileView &file, Draft &draft);

/// Gives a token a new spelling, around its line splices. False if the text is claimed or must
/// stay; the latter is reported.
bool respell(const FileView &file, Draft &draft, const Token &token, llvm::StringRef spelling);
/// Replaces a span, and keeps later passes from editing or reporting anything in it.
void claim(Draft &draft, Span span, std::string text);
/// The call that Clang saw at this name, if MUSA's reference lacks its overload. Else null.
const SemanticFact *findUnlistedOverload(const FileView &file, const Token &name);
/// Counts a use of a rule's name, and reports what its status and advice call for, if anything.
void reportRule(const FileView &file, Draft &draft, std::size_t offset, const Rule &rule,
                llvm::StringRef name);

} // namespace musaport
