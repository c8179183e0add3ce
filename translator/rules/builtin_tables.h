#pragma once

#include <span>
#include <string_view>

namespace musaport {

struct BuiltinTable {
  std::string_view family;
  std::string_view text;
};

/// The files of rules/, which cmake/EmbedRules.cmake compiles in.
std::span<const BuiltinTable> builtinTables();

} // namespace musaport
