#pragma once

#include "sdk/declarations.h"

namespace musaport::sdk {

struct SdkRules {
  /// The rule file.
  std::string text;
  std::optional<Version> version;
  std::size_t declared = 0;
  std::size_t lacking = 0;
  std::size_t differing = 0;
  /// The main headers of the libraries that are absent, and so stay unknown.
  std::vector<std::string> absentLibraries;
};

/// Without `cuda`, no signature or value is compared. Throws UserError.
SdkRules makeSdkRules(const std::filesystem::path &root, const std::optional<CudaToolkit> &cuda,
                      llvm::raw_ostream &progress);

/// How such a file starts.
constexpr llvm::StringLiteral rulesBanner = "# Written by 'musaport sdk', which ";

} // namespace musaport::sdk
