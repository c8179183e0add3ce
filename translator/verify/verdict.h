#pragma once

#include "verify/machine_code.h"

#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace musaport::verify {

/// From best to worst. docs/verify.md has their spellings, which are a public contract.
enum class Verdict : std::uint8_t {
  Identical,
  Rewritten,
  OriginalDoesNotCompile,
  Different,
  DoesNotCompile
};

struct ItemVerdict {
  Part part;
  /// Demangled.
  std::string name;
  Verdict verdict;
};

/// A name, an instruction or a function in the port.
struct Remnant {
  enum class Kind : std::uint8_t {
    Name,
    Ptx,
    /// A function that gives up or does nothing, where the original's does work.
    LostWork,
  };

  std::string file;
  unsigned line;
  std::string name;
  Kind kind = Kind::Name;

  auto operator<=>(const Remnant &) const = default;
};

struct UnitVerdict {
  /// Relative to the original's root.
  std::string file;
  Verdict verdict = Verdict::Identical;
  std::string message;
  bool timedOut = false;
  std::vector<std::string> rewrites;
  /// Each kernel, and whatever else is not identical.
  std::vector<ItemVerdict> items;
  /// Where the build compiles the file in several ways, the flags that tell this one.
  std::string configuration;
};

struct Verification {
  std::vector<UnitVerdict> units;
  /// CUDA names that the port has, with no finding or exclusion.
  std::vector<Remnant> untranslated;
  /// With --as: what mcc would meet and could not compile, and what would not work.
  std::vector<Remnant> live;
  /// Whether a unit that could not be checked fails it.
  bool isStrict = false;

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  /// Also false if nothing could be compared.
  [[nodiscard]] bool passed() const;
};

/// What musaport itself makes of the original, with its rewrites and without them.
struct References {
  const MachineCode *rewritten = nullptr;
  const MachineCode *renamed = nullptr;
};

/// A difference is a rewrite's only if the port has just musaport's own code there, and the code
/// without the rewrites is the original's.
void compare(const MachineCode &original, const MachineCode &ported, References references,
             UnitVerdict &unit);

void printUnit(llvm::raw_ostream &out, const UnitVerdict &unit);
void printEnd(llvm::raw_ostream &out, const Verification &result);
void printJson(llvm::raw_ostream &out, const Verification &result);

} // namespace musaport::verify
