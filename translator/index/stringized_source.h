#pragma once

#include "index/source_file.h"

namespace musaport {

/// The arguments of a macro call that becomes a string, and is not just an assertion's message.
struct StringizedSource {
  const Token *macro;
  Span text;
  bool holdsDeviceFunction;

  /// The message of a finding about it.
  [[nodiscard]] std::string describe() const;
};

std::vector<StringizedSource> findStringizedSource(const SourceFile &file);

} // namespace musaport
