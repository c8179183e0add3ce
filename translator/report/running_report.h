#pragma once

#include "report/plain_text.h"
#include "report/report.h"

namespace musaport {

/// For `translate`: prints each finding on one line as it comes, and keeps none.
class RunningReport : public Report {
public:
  explicit RunningReport(llvm::raw_ostream &out) : Report(out), painter_(out) {}

  void printSummary() const;

private:
  void addFinding(const Entry &entry, const Finding &finding, std::size_t) override {
    stream() << formatFinding(entry.shown, finding, painter_);
  }

  Painter painter_;
};

} // namespace musaport
