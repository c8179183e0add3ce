// AddressSanitizer's interface. libmusart is built without it, so these are null unless the program
// has it.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's names.
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void *start, size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *start, size_t size);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fakeStack, const void *bottom,
                                                  size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fakeStack, const void **oldBottom,
                                                   size_t *oldSize);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace musaport::cpu {

inline bool hasSanitizer() {
  return __asan_poison_memory_region != nullptr;
}

} // namespace musaport::cpu
