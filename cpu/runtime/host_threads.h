#pragma once

#include <functional>

namespace musaport::cpu {

/// Runs a task at once on an idle thread, or else on a new one. A pool of fixed size would not do:
/// tasks wait for each other.
void runOnHostThread(std::function<void()> task);

/// Whether the caller is such a task.
bool isRuntimeThread();

} // namespace musaport::cpu
