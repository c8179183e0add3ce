#pragma once

// What the formats share to keep users' text as text.

#include "base/finding.h"

#include "llvm/Support/raw_ostream.h"

namespace musaport {

/// `text` with control characters, direction overrides and bytes that are not UTF-8 spelled as
/// \xNN, so that it can neither steer a terminal nor forge or reorder a line.
std::string printable(llvm::StringRef text);

/// `text` with only the bytes that are not UTF-8 so spelled, for JSON.
std::string validUtf8(llvm::StringRef text);

/// "1 file", "2 files".
std::string counted(std::size_t count, const std::string &noun);

/// Colours text for a terminal, unless NO_COLOR is set.
class Painter {
public:
  Painter() = default;
  explicit Painter(const llvm::raw_ostream &out);

  [[nodiscard]] std::string bold(llvm::StringRef text) const { return paint("1", text); }
  [[nodiscard]] std::string inColourOf(Severity severity, llvm::StringRef text) const;

private:
  [[nodiscard]] std::string paint(llvm::StringRef code, llvm::StringRef text) const;

  bool isOn_ = false;
};

/// "file:line:column: severity: message [id]", with a line end.
std::string formatFinding(llvm::StringRef file, const Finding &finding, Painter painter);

} // namespace musaport
