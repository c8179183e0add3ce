#include "ptx/facts.h"

namespace musaport {

ptx::TreeContext PtxFacts::seenFrom(std::size_t file) const {
  ptx::TreeContext context = tree;
  const auto index = static_cast<unsigned>(file);
  context.takesCarry = tree.takesCarry && nearTakenCarry.test(index);
  if (!tree.toolkitBarrier.empty() && !nearToolkitBarrier.test(index))
    context.toolkitBarrier.clear();
  return context;
}

} // namespace musaport
