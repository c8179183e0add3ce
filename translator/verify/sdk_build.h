#pragma once

#include "verify/verify.h"

namespace musaport {

/// `verify --sdk`: compiles a port with an SDK's own mcc, and finds each error's line in the
/// original. Everything throws UserError.
class SdkBuild {
public:
  SdkBuild(const VerifyOptions &options, const std::filesystem::path &sdk);

  [[nodiscard]] const Tree &original() const { return original_; }
  /// Gives the report each source of the original, with mcc's errors as findings.
  void run(const RuleSet &rules, Report &report) const;

private:
  const VerifyOptions &options_;
  std::filesystem::path sdk_;
  Tree original_;
  Tree ported_;
};

} // namespace musaport
