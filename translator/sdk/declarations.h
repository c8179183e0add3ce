#pragma once

// Most rules are unverified, while a user has the truth on disk: the headers of an SDK. This folder
// has Clang read what they declare (declarations.h), and writes that as rules (sdk_rules.h).

#include "rules/rule_set.h"
#include "toolchain/cuda.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

namespace musaport::sdk {

struct Signature {
  /// Such as "musaError_t (void **, size_t)".
  std::string written;
  /// The same without the names of structs and enums, which differ between toolkits.
  std::string shape;
  bool isC = false;

  auto operator<=>(const Signature &) const = default;
};

struct Declaration {
  /// From the toolkit's root.
  std::string header;
  std::set<Signature> signatures;
  /// The value of an enumerator, or of a macro that is a number. Empty otherwise.
  std::string value;
};

/// What a toolkit declares at file scope, for the host or for the device.
struct Declarations {
  llvm::StringMap<Declaration> names;
  /// Those in declarations that Clang could not read.
  llvm::StringSet<> doubtful;
  /// The headers of the rules that it has.
  llvm::StringSet<> headers;
};

/// Throws UserError, also if the folder declares no name of MUSA's.
Declarations readMusaSdk(const std::filesystem::path &given, const RuleSet &rules,
                         llvm::raw_ostream &progress);
/// Headers that the toolkit lacks are passed over. Throws UserError.
Declarations readCudaToolkit(const CudaToolkit &cuda, const std::vector<std::string> &headers,
                             const RuleSet &rules, llvm::raw_ostream &progress);

/// Whether the row is for a plain name that an SDK's own headers would declare.
bool isForSdkName(const Rule &rule, const RuleSet &rules);

} // namespace musaport::sdk
