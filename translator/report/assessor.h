#pragma once

#include "base/include_graph.h"
#include "report/assessment.h"

namespace musaport {

class Baseline;

struct AssessorOptions {
  /// What the paths of the report start from.
  std::filesystem::path root;
  std::filesystem::path repository;
  Target target = defaultTarget;
  bool keepsDiffs = false;
};

/// The report of `check`. It keeps all that it is given.
class Assessor : public Report {
public:
  Assessor(llvm::raw_ostream &diagnostics, const Tree &tree, AssessorOptions options);

  void study(const Entry &entry, const FilePlan &plan, const SourceText &source,
             llvm::StringRef ported) override;
  void add(const Entry &entry, const FilePlan &plan) override;
  void addKernels(KernelTable &&table, std::vector<WorkItem> &&workList) override;
  /// With a baseline, only new findings count.
  [[nodiscard]] bool failsAt(Severity severity) const override;

  const Assessment &finish(const Baseline *baseline);

private:
  struct Studied {
    std::vector<Excerpt> excerpts;
    std::vector<Hunk> diff;
  };

  void addFinding(const Entry &entry, const Finding &finding, std::size_t index) override;
  [[nodiscard]] std::string fingerprintOf(const Finding &finding, const std::string &path);
  void listWorkWithoutKernels();
  [[nodiscard]] static std::size_t reachOf(const WorkItem &item, const IncludeGraph &includes);

  const Tree &tree_;
  AssessorOptions options_;
  Assessment result_;
  /// These three go by entry index.
  std::vector<std::size_t> fileIndexes_;
  std::vector<Studied> studied_;
  std::vector<IncludeGraph::Edge> includes_;
  llvm::StringMap<unsigned> occurrences_;
  /// The index of each file's entry.
  std::vector<std::size_t> entries_;
};

} // namespace musaport
