#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <cstdint>
#include <string>

namespace musaport {

/// How a file's bytes form characters.
struct Encoding {
  /// For one-byte units: what the lines that are not valid UTF-8 are written in. Files that
  /// several people have edited often mix the two.
  enum class Legacy : std::uint8_t { Latin1, Gbk };

  std::size_t bomSize = 0;
  std::size_t unitSize = 1;
  bool bigEndian = false;
  Legacy legacy = Legacy::Latin1;
};

Encoding detectEncoding(llvm::StringRef bytes);

/// The size of `bytes` if there is none.
std::size_t findNonAscii(llvm::StringRef bytes, std::size_t from = 0);
bool isValidUtf8(llvm::StringRef bytes);

/// Whether a two-byte GBK character starts at `at`.
bool isGbkPair(llvm::StringRef bytes, std::size_t at);

/// Converts bytes without a BOM. What cannot be converted is returned as it is.
std::string toUtf8(llvm::StringRef bytes, const Encoding &encoding);

/// Calls `visit(line, offset)` for each line that is not valid UTF-8.
void forEachLegacyLine(llvm::StringRef bytes,
                       llvm::function_ref<void(llvm::StringRef, std::size_t)> visit);

} // namespace musaport
