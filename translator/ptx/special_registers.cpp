#include "ptx/special_registers.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

using Found = std::optional<Expression>;

Found registerOfBlock(llvm::StringRef name) {
  const auto [group, axis] = name.split('.');
  if (llvm::is_contained({"x", "y", "z"}, axis) &&
      llvm::is_contained({"%tid", "%ntid", "%ctaid", "%nctaid"}, group))
    return call(group.drop_front() + "_" + axis);
  const auto shifted = [](const char *mask) { return literal(mask) << call("lane_id"); };
  return llvm::StringSwitch<Found>(name)
      .Case("%laneid", call("lane_id"))
      .Case("%warpid", call("warp_id"))
      .Case("%lanemask_eq", shifted("1u"))
      .Case("%lanemask_lt", shifted("1u") - number(1))
      .Case("%lanemask_le", shifted("2u") - number(1))
      .Case("%lanemask_ge", shifted("0xFFFFFFFFu"))
      .Case("%lanemask_gt", shifted("0xFFFFFFFEu"))
      .Case("WARP_SZ", literal("32u"))
      .Default(std::nullopt);
}

/// Each block of a port is a cluster by itself.
Found registerOfCluster(llvm::StringRef name) {
  const auto [group, axis] = name.split('.');
  if (!llvm::is_contained({"x", "y", "z"}, axis))
    return llvm::StringSwitch<Found>(name)
        .Case("%cluster_ctarank", literal("0u"))
        .Case("%cluster_nctarank", literal("1u"))
        .Default(std::nullopt);
  return llvm::StringSwitch<Found>(group)
      .Case("%clusterid", call("ctaid_" + axis))
      .Case("%nclusterid", call("nctaid_" + axis))
      .Case("%cluster_ctaid", literal("0u"))
      .Case("%cluster_nctaid", literal("1u"))
      .Default(std::nullopt);
}

/// A counter of cycles or nanoseconds. MUSA is known to have clock64() alone.
Found clockRegister(llvm::StringRef name, unsigned width) {
  const bool isHigh = llvm::is_contained({"%clock_hi", "%globaltimer_hi"}, name);
  const bool fits = llvm::is_contained({"%clock64", "%globaltimer"}, name)
                        ? width == 64
                        : width == 32 && (isHigh || name == "%clock" || name == "%globaltimer_lo");
  if (!fits)
    return std::nullopt;
  return isHigh ? call("clock64") >> number(32) : call("clock64");
}

} // namespace

std::optional<SpecialRegister> findSpecialRegister(llvm::StringRef name, const Type &type) {
  using enum SpecialRegister::Kind;
  if (!type.isInteger())
    return std::nullopt;
  if (const Found value = clockRegister(name, type.width))
    return SpecialRegister{*value, name.starts_with("%clock") ? Cycles : Nanoseconds};
  if (const Found value = registerOfBlock(name); value && type.width <= 32)
    return SpecialRegister{*value, Exact};
  if (const Found value = registerOfCluster(name); value && type.width <= 32)
    return SpecialRegister{*value, OfCluster};
  return std::nullopt;
}

} // namespace musaport::ptx
