#pragma once

#include "verify/reference_port.h"
#include "verify/verify.h"
#include "workspace/manifest.h"

namespace musaport::verify {

/// The two ports that tell a rewrite from any other change: musaport's own with the options that
/// the user's port was made with, and one with names alone. Safe on any thread. Throws UserError.
class ReferencePorts {
public:
  ReferencePorts(const VerifyOptions &options, const RuleSet &rules, const Tree &ported,
                 std::filesystem::path folder);

  /// The original, with the names that the port's options give its files.
  [[nodiscard]] Tree discoverOriginal() const;
  ReferencePort &rewritten();
  ReferencePort &renamed() { return *renamed_; }
  /// The rewrites that were made in these files of the user's port.
  RewriteNames rewritesIn(const std::set<std::string> &files);

private:
  [[nodiscard]] std::unique_ptr<ReferencePort> make(bool lowersPtx, bool polyfills,
                                                    bool isSemantic) const;
  [[nodiscard]] std::unique_ptr<ReferencePort> findNearest() const;

  const VerifyOptions &options_;
  const RuleSet &rules_;
  std::filesystem::path portedRoot_;
  std::filesystem::path folder_;
  Manifest manifest_;
  bool keepsExtensions_;
  std::unique_ptr<ReferencePort> renamed_;
  std::unique_ptr<ReferencePort> rewritten_;
  std::once_flag chosen_;
};

} // namespace musaport::verify
