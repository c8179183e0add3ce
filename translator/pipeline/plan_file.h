#pragma once

#include "languages/context.h"
#include "rewrite/included_needs.h"
#include "workspace/output.h"

namespace musaport {

/// Copies the plan's errors and emulations to its obstacles.
void noteObstacles(FilePlan &plan);

/// Plans the entries of one tree. Any thread may use it.
class Planner {
public:
  /// It reads build files and some headers, so it must be made before the first write. Throws
  /// UserError.
  Planner(const TreeFacts &facts, const Output &output, unsigned jobs);

  using Take = llvm::function_ref<void(FilePlan plan, const SourceText &source)>;

  /// Reads an entry, and hands its plan to `take` with its text, which is empty for one that is
  /// only copied. Throws UserError and LimitError.
  void plan(const Entry &entry, Take take) const;
  /// Where the entry's support headers would be among the inputs.
  [[nodiscard]] std::filesystem::path supportFolderOf(const Entry &entry) const;
  /// The text of the module that ported Python files import.
  [[nodiscard]] std::string pythonModule() const;

private:
  [[nodiscard]] FilePlan planSource(const FileView &file) const;
  void findReachedInCutlass(unsigned jobs);

  const TreeFacts &facts_;
  const Output &output_;
  build::Context builds_;
  IncludedNeeds includedNeeds_;
  /// The places of the findings inside CUTLASS that count, by entry index. Empty while they are
  /// being found.
  std::optional<std::set<std::pair<std::size_t, Position>>> reachedInCutlass_;
};

} // namespace musaport
