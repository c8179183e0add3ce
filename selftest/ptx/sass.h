#pragma once

// Reads NVIDIA's machine code, as nvdisasm prints it.

#include "form.h"

#include <optional>

namespace ptxcheck {

struct SassInstruction {
  /// With its modifiers: "STG.E.64". A label is an instruction with none.
  std::string opcode;
  std::vector<std::string> operands;
  bool isPredicated = false;
};

using SassKernel = std::vector<SassInstruction>;

/// By their names.
std::map<std::string, SassKernel> readSass(const std::string &file);

/// The constants that a kernel stores, by their offsets. A value that it computes is left out.
std::map<std::size_t, Bits> findStoredConstants(const SassKernel &kernel);

/// In bits, for each instruction that has one of these opcodes.
std::multiset<unsigned> findAccessWidths(const SassKernel &kernel,
                                         const std::set<std::string> &opcodes);

} // namespace ptxcheck
