#pragma once

#include "analysis/guards/verdicts.h"

namespace musaport::guards {

/// Chooses the guards that become NVIDIA's only, so that all targets together get the least harm.
/// The choice does not depend on the run's target, so one port serves every card.
GuardSet chooseNvidiaOnly(SymbolTable &symbols);

/// The branch with work in it that `verdicts` exchanges for one without, or null.
const Branch *findLostWork(const Conditional &conditional, Verdicts &verdicts);

} // namespace musaport::guards
