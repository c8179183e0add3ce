#pragma once

#include "rules/rule.h"

#include <optional>
#include <set>
#include <string>

namespace musaport {

/// The text of these headers and of those that they include, to stand in place of their includes.
std::string inlinedSupport(const std::set<std::string> &headers, llvm::StringRef lineEnd);

/// The text of a header of shim/support/, such as "guards.h". Empty if there is none.
llvm::StringRef supportText(llvm::StringRef header);

std::set<std::string> withTheirIncludes(std::set<std::string> headers);

/// The header that gives lowered PTX a name, such as "musaport_hadd". Empty if none does.
llvm::StringRef headerExporting(llvm::StringRef name);

/// Whether it includes the toolkit's fp16 header, directly or through that of another format.
bool bringsToolkitHalf(llvm::StringRef header);

struct Polyfill {
  std::string name;
  llvm::StringRef header;
};

/// What --polyfill puts in place of a call of an unlisted overload.
std::optional<Polyfill> findOverloadPolyfill(llvm::StringRef name);
/// What --polyfill puts in place of an unlisted name.
std::optional<Polyfill> findPolyfill(const Rule &rule);

} // namespace musaport
