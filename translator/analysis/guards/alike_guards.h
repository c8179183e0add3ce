#pragma once

#include "analysis/guards/symbol_table.h"

namespace musaport::guards {

/// Trying one guard costs a pass over its whole conditional, so trying each guard of a generated
/// chain of #elif would take quadratic time. In a conditional with more than 64 branches, guards
/// are therefore chosen together if their conditions have the same values on every target and their
/// branches the same harm. The first of each group becomes the leader of the others.
void joinAlikeGuards(SymbolTable &symbols);

} // namespace musaport::guards
