#pragma once

// Ported guards, lowered PTX and polyfills use the small headers of support/, which a port
// carries with it in musaport_support/. Their text is compiled into the program. This folder reads
// that text to learn which header defines what, and adds the pragmas that hide a program's macros
// from them.

#include "base/card.h"
#include "support_headers/instruction_headers.h"

#include <set>
#include <string>

namespace musaport {

/// Those that the way back has no more use for.
constexpr std::array<llvm::StringRef, 5> cardHeaders{
    "card.h", "dependent_launch.h", "lone_blocks.h", "tensor_map_api.h", "guards.h"};

constexpr llvm::StringLiteral constantsPolyfillHeader = "polyfill_constants.h";
/// Its functions have the names of device functions, so headerDefining() does not give it.
constexpr llvm::StringLiteral hostPolyfillHeader = "polyfill_host.h";

/// The text of these headers and of those that they include, to stand in place of their includes.
std::string inlinedSupport(const std::set<std::string> &headers,
                           const InstructionFunctions &functions, const CardChoice &cards,
                           llvm::StringRef lineEnd);

/// The text of a header of support/, such as "guards.h". Empty if there is none.
llvm::StringRef supportText(llvm::StringRef header);

/// Whether it is one of those, or one that musaport writes for lowered PTX.
bool isSupportHeader(llvm::StringRef header);

/// enter.h and leave.h, with the pragmas that hide a program's macros from some headers.
struct Shield {
  /// Takes each header's text by its name.
  explicit Shield(const std::map<std::string, std::string> &headers);

  std::string enter;
  std::string leave;
};

/// A header for lowered PTX counts as including nothing, since that depends on the port.
std::set<std::string> withTheirIncludes(std::set<std::string> headers);

/// The header that gives lowered PTX a name, such as "musaport_hadd". Empty if none does.
llvm::StringRef headerExporting(llvm::StringRef name);

/// The header that gives host code CUDA's names for tensor maps.
constexpr llvm::StringLiteral tensorMapHeader = "tensor_map_api.h";
bool isTensorMapName(llvm::StringRef name);

/// The header with libcu++'s bulk copies and barrier, and the namespace that it has them in.
constexpr llvm::StringLiteral libcuCopiesHeader = "libcu_copies.h";
constexpr llvm::StringLiteral emulatedLibcudacxx = "musaport_libcu";

/// Whether a header only stands in for functions of CUDA's, so that the way back needs it no more.
inline bool suppliesWhatCudaHas(llvm::StringRef header) {
  return header.starts_with("polyfill") || header == libcuCopiesHeader;
}

/// Whether it includes the toolkit's header for a number format itself.
bool includesToolkitFormat(const std::string &header);
/// Whether it includes the toolkit's fp16 header, directly or through that of another format.
bool bringsToolkitHalf(llvm::StringRef header);

/// The header that defines a function or a macro, such as a polyfill. Empty if none does.
llvm::StringRef headerDefining(llvm::StringRef name);

} // namespace musaport
