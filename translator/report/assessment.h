#pragma once

// A port tells a Report (report.h) about each file as it is planned. `translate` prints those
// findings at once (running_report.h). `check` gathers them into an Assessment (assessor.h),
// compares that with a baseline if there is one (baseline.h), and prints it in one of the formats
// (formats.h).

#include "base/target.h"
#include "report/excerpt.h"
#include "report/report.h"
#include "report/side_by_side.h"

namespace musaport {

struct AssessedFile {
  /// From the root.
  std::string path;
  std::string portedPath;
  /// Starting as the user typed it, so that a terminal can open it.
  std::string shown;
  SeverityCounts findings{};
  std::size_t edits = 0;
  std::vector<Hunk> diff;

  [[nodiscard]] bool needsHandWork() const { return hasAtOrAbove(findings, Severity::Error); }
};

struct AssessedFinding : Finding {
  /// An index into the files.
  std::size_t file = 0;
  Excerpt excerpt;
  std::string fingerprint;
  /// False if the baseline has it.
  bool isNew = true;
};

/// A finding of an earlier report.
struct PastFinding {
  std::string id;
  Severity severity = Severity::Note;
  std::string file;
  Position position;
  std::string name;
  std::string message;
  std::string fingerprint;
};

struct Comparison {
  SeverityCounts added{};
  std::size_t unchanged = 0;
  std::vector<PastFinding> fixed;

  [[nodiscard]] std::size_t addedCount() const { return added[0] + added[1] + added[2]; }
};

struct Assessment {
  /// The root's own name.
  std::string title;
  /// The root, from the top of its repository. Empty if it is the top, or there is none.
  std::filesystem::path placeInRepository;
  Target target = defaultTarget;
  Totals totals;
  Uses uses;
  /// In path order: all code, and whatever else has a finding.
  std::vector<AssessedFile> files;
  std::vector<AssessedFinding> findings;
  /// Indexes of the files that have errors, the worst first.
  std::vector<std::size_t> handWork;
  /// All the work that is left, in the order in which to do it.
  std::vector<WorkItem> workList;
  /// Empty where the sources were not analysed, as for `verify --sdk`.
  std::optional<KernelTable> kernels;
  /// Only with a baseline.
  std::optional<Comparison> comparison;
};

} // namespace musaport
