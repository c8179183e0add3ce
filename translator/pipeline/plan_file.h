#pragma once

#include "languages/context.h"
#include "rewrite/included_needs.h"
#include "workspace/output.h"

namespace musaport {

/// Plans the entries of one tree. Any thread may use it.
class Planner {
public:
  /// It reads build files and some headers, so it must be made before the first write. Throws
  /// UserError.
  Planner(const TreeFacts &facts, const Output &output, unsigned jobs);

  /// `source` is the entry's text, if it has one. Throws LimitError.
  [[nodiscard]] FilePlan plan(const Entry &entry, const SourceText &source) const;
  /// Where the entry's support headers would be among the inputs.
  [[nodiscard]] std::filesystem::path supportFolderOf(const Entry &entry) const;

private:
  [[nodiscard]] FilePlan planSource(const Entry &entry, const SourceText &source) const;

  const TreeFacts &facts_;
  const Output &output_;
  build::Context builds_;
  IncludedNeeds includedNeeds_;
};

} // namespace musaport
