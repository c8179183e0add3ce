// An operator may have one function for CPUs and one for the card. Both would be for CPU tensors
// here, and the one registered last would win. So the card's keeps its own key, and a function on
// BackendSelect, which PyTorch asks before any back end, sends CPU tensors there.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace musaport::cpu {

inline void callCardsFunction(const c10::OperatorHandle &op, c10::DispatchKeySet keys,
                              torch::jit::Stack *stack) {
  const c10::DispatchKeySet later(c10::DispatchKeySet::FULL_AFTER, c10::DispatchKey::BackendSelect);
  if (keys.has_backend(c10::BackendComponent::MetaBit))
    op.redispatchBoxed(keys & later, stack);
  else
    op.callBoxedForDispatchKey(c10::DispatchKey::PrivateUse1, *stack);
}

/// Runs the block of one TORCH_LIBRARY_IMPL.
class Implementations {
public:
  /// `written` is the key's name. The card's has the CPU's value and a name of its own: see
  /// _headers.py.
  Implementations(void (*block)(torch::Library &), const char *space, c10::DispatchKey key,
                  std::string_view written, const char *file, std::uint32_t line)
      : own_(torch::Library::IMPL, space,
             written == "MusaportCard" ? c10::DispatchKey::PrivateUse1 : key, file, line),
        routes_(torch::Library::IMPL, space, c10::DispatchKey::BackendSelect, file, line) {
    block(own_);
    c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName &name : dispatcher.getAllOpNames()) {
      if (name.getNamespace() != space)
        continue;
      const auto op = dispatcher.findOp(name);
      if (op && op->hasKernelForDispatchKey(c10::DispatchKey::PrivateUse1) &&
          !op->hasKernelForDispatchKey(c10::DispatchKey::BackendSelect))
        routes_.impl(c10::toString(name).c_str(),
                     torch::CppFunction::makeFromBoxedFunction<&callCardsFunction>());
    }
  }

private:
  torch::Library own_;
  torch::Library routes_;
};

} // namespace musaport::cpu

#undef TORCH_LIBRARY_IMPL
#define TORCH_LIBRARY_IMPL(space, key, library)                                                    \
  MUSAPORT_CPU_IMPLEMENT(#space, key, library, C10_ANONYMOUS_VARIABLE(musaportBlock))
#define MUSAPORT_CPU_IMPLEMENT(space, key, library, block)                                         \
  static void block(torch::Library &);                                                             \
  static const musaport::cpu::Implementations C10_CONCATENATE(block, Run)(                         \
      &block, space, c10::DispatchKey::key, #key, __FILE__, __LINE__);                             \
  void block(torch::Library &library)
