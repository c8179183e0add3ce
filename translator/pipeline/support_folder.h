#pragma once

#include "base/card.h"
#include "support_headers/instruction_headers.h"

#include <filesystem>
#include <vector>

namespace musaport {

/// Gathers what the files of a port need of one musaport_support/, and gives just that.
class SupportFolder {
public:
  void addHeaders(const std::set<std::string> &headers);
  void addFunctions(const InstructionFunctions &functions);
  /// With all that they include.
  [[nodiscard]] const std::set<std::string> &headers() const { return headers_; }

  /// The text of each file, by its name. `present` are the folders in which this one exists or
  /// will, among the inputs and in the output; files that an earlier run has ported still need what
  /// those have. A header is left out if it has lost its functions. Throws UserError.
  [[nodiscard]] std::map<std::string, std::string>
  texts(llvm::ArrayRef<std::filesystem::path> present, const CardChoice &cards) const;

private:
  std::set<std::string> headers_;
  InstructionFunctions functions_;
};

} // namespace musaport
