#pragma once

#include <filesystem>

namespace musaport {

/// The roots of the two toolkits, which are installed beside this program. Both throw UserError.
std::filesystem::path findOwnToolkit();
std::filesystem::path findCpuToolkit();
/// The sources of `musaport selftest`.
std::filesystem::path findSelftest();

} // namespace musaport
