#pragma once

#include "report/plain_text.h"
#include "report/report.h"

namespace musaport {

/// From Info on, each level leaves out one more severity.
enum class LogLevel : std::uint8_t { Debug, Info, Warning, Error, Critical };

/// The report of `translate`. It prints each finding on one line as it comes, and keeps none.
class RunningReport : public Report {
public:
  explicit RunningReport(llvm::raw_ostream &out, LogLevel level = LogLevel::Info)
      : Report(out), painter_(out), level_(level) {}

  void add(const Entry &entry, const FilePlan &plan) override;

  void printSummary() const;
  void printCard() const;

private:
  void addFinding(const Entry &entry, const Finding &finding, std::size_t) override;

  /// The file whose findings are being added.
  std::string shown_;
  Painter painter_;
  LogLevel level_;
};

} // namespace musaport
