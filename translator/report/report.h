#pragma once

#include "base/card.h"
#include "base/plan.h"
#include "base/source_text.h"
#include "base/tree.h"
#include "report/kernel_table.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

namespace musaport {

using SeverityCounts = std::array<std::size_t, 3>;

/// "1 error, 2 warnings, 0 notes".
std::string describe(const SeverityCounts &counts);
bool hasAtOrAbove(const SeverityCounts &counts, Severity severity);

/// What a summary says of a run that `lacksSemanticPass`.
constexpr llvm::StringLiteral byTokensAlone =
    "by tokens alone; without --no-semantic, Clang finds what mcc refuses";

struct Totals {
  SeverityCounts findings{};
  std::array<std::size_t, 3> byDepth{};
  /// Whether there are sources for mcc, and Clang was not asked about them.
  bool lacksSemanticPass = false;
  /// Empty on the way back, and where the sources were not analysed.
  std::optional<PortedAs> portedAs;
  /// What became of CUTLASS and why, as a sentence. Empty if the tree does not use it.
  std::string cutlass;
  std::size_t sources = 0;
  std::size_t edited = 0;
  std::size_t renamed = 0;
  std::size_t others = 0;
  std::size_t buildFilesEdited = 0;
  std::size_t names = 0;
  std::size_t includes = 0;
  std::size_t guards = 0;
  std::size_t lowered = 0;
  std::size_t suppressed = 0;
  /// About the entries that could not be read or written.
  std::vector<std::string> failures;
};

/// Takes what a port finds. On its own it only counts, and prints failures.
class Report {
public:
  explicit Report(llvm::raw_ostream &diagnostics) : diagnostics_(diagnostics) {}
  Report(const Report &) = delete;
  Report &operator=(const Report &) = delete;
  virtual ~Report() = default;

  /// Called on any thread, while the entry's text is at hand, and before add().
  virtual void study(const Entry &, const FilePlan &, const SourceText &,
                     llvm::StringRef /*ported*/) {}
  /// Called in the order of the entries.
  virtual void add(const Entry &entry, const FilePlan &plan);
  /// Called after all entries, and only for `check`.
  virtual void addKernels(KernelTable &&, std::vector<WorkItem> && /*workList*/) {}
  void setCard(const PortedAs &card) { totals_.portedAs = card; }
  /// `lacked` is a name of CUTLASS's that the tree uses, and that MUTLASS does not have.
  void setPortedCutlass(llvm::StringRef lacked);
  void addFailure(llvm::StringRef message);

  [[nodiscard]] virtual bool failsAt(Severity severity) const {
    return hasAtOrAbove(totals_.findings, severity);
  }
  [[nodiscard]] bool hasFailures() const { return !totals_.failures.empty(); }
  [[nodiscard]] const Totals &totals() const { return totals_; }
  /// Where progress may be shown.
  [[nodiscard]] llvm::raw_ostream &stream() const { return diagnostics_; }

protected:
  /// Gets the plan's finding at `index`, unless it repeats one that is made only once.
  virtual void addFinding(const Entry &, const Finding &, std::size_t /*index*/) {}

private:
  llvm::raw_ostream &diagnostics_;
  llvm::StringSet<> notedNames_;
  bool lacksCutlass_ = false;
  Totals totals_;
};

} // namespace musaport
