#include "ptx/instructions.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace musaport::ptx {
namespace {

/// The lowering depends on the instruction's first type. A row with one entry serves all types.
struct Row {
  llvm::StringRef opcodes;
  Lower any;
  Lower onFloat = nullptr;
  Lower onHalf = nullptr;
};

constexpr std::array rows{
    Row{"add sub addc subc", lowerIntegerAdd, lowerFloatArithmetic, lowerHalfArithmetic},
    Row{"mul mad madc fma", lowerIntegerMultiply, lowerFloatArithmetic, lowerHalfArithmetic},
    Row{"mul24 mad24", lowerMultiply24},
    Row{"div rem", lowerIntegerDivide, lowerFloatDivide},
    Row{"rcp sqrt", lowerFloatDivide},
    Row{"abs neg", lowerIntegerSign, lowerFloatSign, lowerHalfUnary},
    Row{"copysign", lowerFloatSign},
    Row{"min max", lowerIntegerMinMax, lowerFloatMinMax, lowerHalfMinMax},
    Row{"ex2 lg2 sin cos tanh rsqrt", lowerFloatFunction, lowerFloatFunction, lowerHalfUnary},
    Row{"sad", lowerSad},
    Row{"dp4a dp2a", lowerDot},
    Row{"vadd2 vadd4 vsub2 vsub4 vabsdiff2 vabsdiff4 vmin2 vmin4 vmax2 vmax4", lowerPackedInteger},
    Row{"vadd vsub vabsdiff vmin vmax vshl vshr", lowerScalarVideo},
    Row{"and or xor", lowerLogic},
    Row{"not cnot", lowerNot},
    Row{"lop3", lowerLop3},
    Row{"shl shr", lowerShift},
    Row{"shf", lowerFunnelShift},
    Row{"prmt", lowerPermute},
    Row{"popc clz brev", lowerBitCount},
    Row{"bfind fns", lowerFindBit},
    Row{"bfe bfi bmsk szext", lowerBitField},
    Row{"setp", lowerSetp},
    Row{"set", lowerSet},
    Row{"selp slct", lowerSelect},
    Row{"testp", lowerTest},
    Row{"cvt", lowerConvert},
    Row{"mov", lowerMove},
    Row{"cvta", lowerConvertAddress},
    Row{"ld ldu", lowerLoad},
    Row{"st", lowerStore},
    Row{"atom red", lowerAtomic},
    Row{"fence membar", lowerFence},
    Row{"cp", lowerAsyncCopy},
    Row{"griddepcontrol", lowerGridDependency},
    Row{"prefetch prefetchu createpolicy applypriority nanosleep setmaxnreg", lowerHint},
    Row{"mma", lowerMma},
    Row{"ldmatrix", lowerLoadMatrix},
    Row{"stmatrix", lowerStoreMatrix},
    Row{"movmatrix", lowerMoveMatrix},
    Row{"shfl", lowerShuffle},
    Row{"vote", lowerVote},
    Row{"redux", lowerReduce},
    Row{"match", lowerMatch},
    Row{"elect", lowerElect},
    Row{"bar barrier", lowerBarrier},
    Row{"mbarrier", lowerMemoryBarrier},
    Row{"wgmma", lowerWarpgroupMma},
    Row{"mapa getctarank", lowerClusterAddress},
    Row{"activemask", lowerActiveMask},
    Row{"trap brkpt", lowerTrap},
    Row{"exit", lowerExit},
};

struct Advice {
  llvm::StringRef opcodes;
  llvm::StringRef text;
};

constexpr std::array advice{
    Advice{"mma wmma", "Use mtmusa::wmma, MUTLASS or muBLAS"},
    Advice{"wgmma tcgen05", "Use SQMMA, the warp-squad matrix unit of mp_31, through MUTLASS"},
    Advice{"ldmatrix stmatrix movmatrix",
           "Use mtmusa::wmma::load_matrix_sync, or plain loads and stores with __shfl_sync"},
    Advice{"cp", "Use plain loads and stores, then __syncthreads"},
    Advice{"mbarrier bar barrier", "Use __syncthreads, or MUTLASS's AsyncBarrier on mp_31"},
    Advice{"redux match elect shfl vote", "Use __shfl_sync, __ballot_sync or their kin"},
    Advice{"prefetch prefetchu createpolicy applypriority discard nanosleep setmaxnreg pmevent",
           "It only tunes speed, so leave it out for MUSA"},
    Advice{"griddepcontrol", "Launch without programmatic dependencies, and leave it out for MUSA"},
    Advice{"multimem", "Use MCCL, or atomic functions on each card's memory"},
    Advice{"bra brx call ret", "Write the control flow in C++"},
    Advice{"addc subc madc", "Put the whole carry chain in one statement, or use wider integers"},
    Advice{"tex tld4 txq suld sust sured suq", "Use the texture and surface functions"},
    Advice{"ld st atom red fence", "Use plain accesses, atomic functions and __threadfence"},
};

template <typename Table>
auto *findRow(const Table &table, const Statement &statement) {
  const auto found = llvm::find_if(table, [&](const auto &row) {
    return llvm::is_contained(llvm::split(row.opcodes, ' '), statement.opcode());
  });
  return found != table.end() ? &*found : nullptr;
}

/// Whether it changes a tensor map, or uses one in another way than by tiles.
bool usesOtherTensorMode(const Statement &statement) {
  const llvm::StringRef name = statement.name;
  return statement.opcode() == "tensormap" ||
         (!name.contains("prefetch") && (name.contains(".im2col") || name.contains(".tile::")));
}

/// Whether it makes sense only in a cluster of several blocks.
bool usesLargerCluster(const Statement &statement) {
  const llvm::StringRef name = statement.name;
  return statement.opcode() == "clusterlaunchcontrol" || name.starts_with("st.async") ||
         name.starts_with("red.async") || name.contains("multicast") ||
         (name.starts_with("cp.") && name.contains("cta_group::2"));
}

} // namespace

Lower findLowering(const Statement &statement) {
  const Row *row = findRow(rows, statement);
  if (row == nullptr)
    return nullptr;
  for (const llvm::StringRef modifier : llvm::split(statement.name, '.')) {
    const Type *type = findType(modifier);
    if (type == nullptr)
      continue;
    if (type->isHalf() && row->onHalf != nullptr)
      return row->onHalf;
    return type->kind == Type::Kind::Float && row->onFloat != nullptr ? row->onFloat : row->any;
  }
  return row->any;
}

llvm::StringRef whyNoLowering(const Statement &statement) {
  if (!statement.isInstruction())
    return {};
  if (usesOtherTensorMode(statement))
    return "tensor maps are emulated only as the host encodes them, and only for tiles";
  if (usesLargerCluster(statement))
    return "clusters of several blocks have no portable form";
  if (statement.opcode() == "bra" || findRow(rows, statement) != nullptr)
    return {};
  return findRow(advice, statement) != nullptr ? "it has no portable form" : "it has no lowering";
}

llvm::StringRef adviceFor(const Statement &statement) {
  if (usesOtherTensorMode(statement))
    return "Use TME, the tensor memory engine of mp_31, as through MuTe's make_tme_copy";
  if (usesLargerCluster(statement))
    return "MUSA is not known to have them: exchange the data through global memory, with atomic "
           "functions and __threadfence";
  if (statement.opcode() == "cvt" && llvm::StringRef(statement.name).contains(".rs"))
    return "Add the random bits yourself, and convert towards zero";
  const Advice *row = findRow(advice, statement);
  return row != nullptr ? row->text : "Rewrite it in C++ or with Math API calls";
}

} // namespace musaport::ptx
