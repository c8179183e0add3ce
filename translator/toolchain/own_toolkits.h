#pragma once

#include <filesystem>

namespace musaport {

/// The roots of the two toolkits, which are installed beside this program. Both throw UserError.
std::filesystem::path findOwnToolkit();
std::filesystem::path findCpuToolkit();

} // namespace musaport
