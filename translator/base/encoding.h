#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace musaport {

/// How a file's bytes form code units. Only a byte-order mark makes them wider than one byte.
struct Encoding {
  llvm::StringRef byteOrderMark;
  std::size_t unitSize = 1;
  bool bigEndian = false;
  /// The name that iconv knows. With one-byte units, it names the encoding of the text which is not
  /// UTF-8.
  const char *name = "GB18030";
};

Encoding encodingOf(llvm::StringRef bytes);

/// Converts bytes that follow the mark. What cannot be converted is returned as it is.
std::string toUtf8(llvm::StringRef bytes, const Encoding &encoding);

} // namespace musaport
