#include "verify/verdict.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace musaport::verify {

std::size_t Verification::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(units, verdict, &UnitVerdict::verdict));
}

bool Verification::passed() const {
  return count(Verdict::Identical) + count(Verdict::Rewritten) > 0 && untranslated.empty() &&
         live.empty() && (!isStrict || count(Verdict::OriginalDoesNotCompile) == 0) &&
         llvm::none_of(units, [](const UnitVerdict &unit) {
           return unit.verdict >= Verdict::Different || unit.timedOut;
         });
}

void compare(const MachineCode &original, const MachineCode &ported, References references,
             UnitVerdict &unit) {
  MachineCode all = original;
  all.insert(ported.begin(), ported.end());
  unit.verdict = Verdict::Identical;
  unit.items.clear();
  for (const MachineCode::key_type &key : llvm::make_first_range(all)) {
    const auto agree = [&](const MachineCode &one, const MachineCode *other) {
      return other != nullptr && one.contains(key) == other->contains(key) &&
             (!one.contains(key) || one.at(key) == other->at(key));
    };
    Verdict verdict = Verdict::Identical;
    if (!agree(original, &ported))
      verdict = agree(ported, references.rewritten) && agree(original, references.renamed)
                    ? Verdict::Rewritten
                    : Verdict::Different;
    unit.verdict = std::max(unit.verdict, verdict);
    if (key.first == Part::Kernel || verdict != Verdict::Identical)
      unit.items.push_back({key.first, llvm::demangle(key.second), verdict});
  }
}

} // namespace musaport::verify
