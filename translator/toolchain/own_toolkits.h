#pragma once

#include <filesystem>

namespace musaport {

/// The roots of the two toolkits, which are installed beside this program. Both throw UserError.
std::filesystem::path findOwnToolkit();
std::filesystem::path findCpuToolkit();
/// The headers that declare what the CPU toolkit lacks, so that code which uses it still parses.
std::filesystem::path findOutlines();
/// The sources of `musaport selftest`.
std::filesystem::path findSelftest();

} // namespace musaport
