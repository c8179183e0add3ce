// Prints matrix.cu, a CUDA program that checks each matrix instruction against plain arithmetic
// (check.h). Which thread holds which element is taken from CuTe's traits, NVIDIA's own statement
// of it.

#include <cute/tensor.hpp>

#include <cute/atom/copy_traits_sm75.hpp>
#include <cute/atom/copy_traits_sm90.hpp>
#include <cute/atom/mma_traits_sm120_sparse.hpp>
#include <cute/atom/mma_traits_sm70.hpp>
#include <cute/atom/mma_traits_sm75.hpp>
#include <cute/atom/mma_traits_sm80.hpp>
#include <cute/atom/mma_traits_sm89.hpp>
#include <cute/atom/mma_traits_sm90.hpp>
#include <cute/atom/mma_traits_sm90_gmma_sparse.hpp>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace {

using namespace cute;
using std::string;
using std::to_string;

string calls;
int kernelCount = 0;

template <typename... Parts>
string joined(const Parts &...parts) {
  string text;
  ((text += parts), ...);
  return text;
}

template <typename Atom>
struct LayoutsOf : MMA_Traits<Atom> {};

// Two layouts of CuTe 4.2 cannot be right, and are taken from neighbouring shapes. This B puts two
// elements in one place.
template <>
struct LayoutsOf<SM80_16x8x32_S32U4U4S32_TN> : MMA_Traits<SM80_16x8x32_S32U4U4S32_TN> {
  using BLayout = MMA_Traits<SM80_8x8x32_S32U4U4S32_TN>::BLayout;
};

// This A has strides of another rank than its shape. It is the first half of the longer shape's.
template <>
struct LayoutsOf<SM80_16x8x128_S32U1U1S32_TN_XORPOPC>
    : MMA_Traits<SM80_16x8x128_S32U1U1S32_TN_XORPOPC> {
  using ALayout = decltype(composition(MMA_Traits<SM80_16x8x256_S32U1U1S32_TN_XORPOPC>::ALayout(),
                                       Layout<Shape<_32, _64>>()));
};

/// Many forms share a table, so each is printed once.
string nameOfTable(const string &text) {
  static std::map<string, string> names;
  const auto [found, isNew] = names.try_emplace(text, "layout" + to_string(names.size()));
  if (isNew)
    std::printf("const Layout %s%s;\n", found->second.c_str(), text.c_str());
  return found->second;
}

/// A table of the index of each `step`th value of each thread, in units of `step`.
template <typename Layout>
string table(Layout layout, int step = 1) {
  string text = "{";
  for (int thread = 0; thread < size<0>(layout); ++thread) {
    text += "{";
    for (int value = 0; value < size<1>(layout); value += step)
      text += to_string(layout(thread, value) / step) + ",";
    text += "},";
  }
  return nameOfTable(text + "}");
}

/// Numbers the operands of one asm statement. Each is a register of the thread's `r`.
struct Operands {
  string add(string &list, const string &constraint, int count, const string &array) {
    string names;
    for (int i = 0; i < count; ++i) {
      names += (i == 0 ? "%" : ",%") + to_string(next++);
      list += joined(list.empty() ? "\"" : ", \"", constraint, "\"(r.", array, "[", to_string(i),
                     "].", constraint.back(), ")");
    }
    return "{" + names + "}";
  }

  string outputs;
  string inputs;
  int next = 0;
};

string printKernel(const string &text, const Operands &operands) {
  const string name = "kernel" + to_string(kernelCount++);
  std::printf("__global__ void %s(Thread *threads) {\n  WITH_REGISTERS;\n"
              "  asm volatile(\"%s;\" : %s : %s : \"memory\");\n}\n",
              name.c_str(), text.c_str(), operands.outputs.c_str(), operands.inputs.c_str());
  return name;
}

/// `Atom` gives the layouts, which depend on the shape and the width of the elements alone.
template <typename Atom>
void mma(const string &d, const string &a, const string &b, const string &before = "row.col",
         const string &after = "") {
  using Traits = LayoutsOf<Atom>;
  const auto [m, n, k] = typename Traits::Shape_MNK();
  const string form = "mma.sync.aligned.m" + to_string(m) + "n" + to_string(n) + "k" +
                      to_string(k) + "." + before + "." + d + "." + a + "." + b + "." + d + after;
  const string sum = d == "f32" ? "f" : d == "f64" ? "d" : "r";
  const string input = a == "f64" ? "d" : "r";
  const int sums = size<1>(typename Traits::CLayout()) / (d == "f16" ? 2 : 1);
  Operands list;
  string text = form + " " + list.add(list.outputs, "=" + sum, sums, "d");
  text += ", " + list.add(list.inputs, input, std::extent_v<typename Atom::ARegisters>, "a");
  text += ", " + list.add(list.inputs, input, std::extent_v<typename Atom::BRegisters>, "b");
  text += ", " + list.add(list.inputs, sum, sums, "c");
  string lanes;
  for (int thread = 0; thread < size(typename Traits::ThrID()); ++thread)
    lanes += to_string(typename Traits::ThrID()(thread)) + ",";
  calls += "  check(Product{\"" + form + "\", " + printKernel(text, list) + ", " + to_string(m) +
           ", " + to_string(k) + ", " + d + ", " + a + ", " + b + ", {" + lanes + "}, " +
           table(typename Traits::ALayout()) + ", " + table(typename Traits::BLayout()) + ", " +
           table(typename Traits::CLayout()) + "});\n";
}

/// The elements below `k` in one warp's part of a layout with `rows` rows, as indexes for 16 rows.
template <typename Layout>
std::vector<std::vector<int>> warpsPart(Layout layout, int rows, int k) {
  std::vector<std::vector<int>> part(32);
  for (int thread = 0; thread < 32; ++thread)
    for (int value = 0; value < size<1>(layout); ++value)
      if (const int index = layout(thread, value); index / rows < k)
        part[thread].push_back((index % rows) + (index / rows * 16));
  return part;
}

string table(const std::vector<std::vector<int>> &threads) {
  string text = "{";
  for (const std::vector<int> &indexes : threads) {
    text += "{";
    for (const int index : indexes)
      text += to_string(index) + ",";
    text += "},";
  }
  return nameOfTable(text + "}");
}

/// CuTe has the layouts of A and of the metadata only for the longer of a type's two sparse shapes,
/// and for some types only as wgmma has them. The shorter shape is the first half in k. B is that
/// of the dense atom, twice for the longer shape.
template <typename Dense, typename ALayout, typename MetadataLayout, int Rows>
struct Sparse {
  static void mma(const string &d, const string &a, const string &b, bool isLonger,
                  const string &variant = "sp::ordered_metadata", const string &after = "") {
    const int denseK = size<2>(typename LayoutsOf<Dense>::Shape_MNK());
    const int k = denseK * (isLonger ? 2 : 1);
    std::vector<std::vector<int>> bLayout(32);
    for (int half = 0; half < k / denseK; ++half)
      for (int thread = 0; thread < 32; ++thread)
        for (int value = 0; value < denseK / 4; ++value)
          bLayout[thread].push_back(typename LayoutsOf<Dense>::BLayout()(thread, value) +
                                    (8 * denseK * half));
    const auto first = warpsPart(MetadataLayout(), Rows, k);
    const int holders = 16 * k / int(first[0].size()) / 8;
    for (int selector = 0; selector < 4 / holders; ++selector) {
      std::vector<std::vector<int>> metadata(32);
      for (int thread = 0; thread < 32; ++thread)
        if (thread % 4 / holders == selector)
          metadata[thread] = first[thread - (holders * selector)];
      const string form = joined("mma.", variant, ".sync.aligned.m16n8k", to_string(k), ".row.col.",
                                 d, ".", a, ".", b, ".", d, after);
      const string sum = d == "f32" ? "f" : "r";
      const int sums = d == "f16" ? 2 : 4;
      Operands list;
      string text = form + " " + list.add(list.outputs, "=" + sum, sums, "d");
      text += ", " + list.add(list.inputs, "r", isLonger ? 4 : 2, "a");
      text += ", " + list.add(list.inputs, "r", isLonger ? 4 : 2, "b");
      text += ", " + list.add(list.inputs, sum, sums, "c");
      text += joined(", %", to_string(list.next), ", ", to_string(selector));
      list.add(list.inputs, "r", 1, "e");
      calls += joined("  check(Product{\"", form, "\", ", printKernel(text, list), ", 16, ",
                      to_string(k), ", ", d, ", ", a, ", ", b, ", allLanes(), ",
                      table(warpsPart(ALayout(), Rows, k)), ", ", table(bLayout), ", ",
                      table(typename LayoutsOf<Dense>::CLayout()), ", ", table(metadata), "});\n");
    }
  }
};

void sparseForms() {
  namespace gmma = SM90::GMMA;
  using Nibbles =
      MMA_Traits<SM120::BLOCKSCALED::SPARSE::SM120_SPARSE_16x8x128_TN_VS<float_e2m1_t, float_e2m1_t,
                                                                         float, float_ue8m0_t, 64>>;
  using Bytes =
      MMA_Traits<SM120::SPARSE::SM120_SPARSE_16x8x64_TN<float_e4m3_t, float_e4m3_t, float>>;
  using Of4 = Sparse<SM80_16x8x64_S32U4U4S32_TN, Nibbles::ALayout, Nibbles::ELayout, 16>;
  using Of8 = Sparse<SM80_16x8x32_S32S8S8S32_TN, Bytes::ALayout, Bytes::ELayout, 16>;
  using Of16 = Sparse<SM80_16x8x16_F16F16F16F16_TN, gmma::ALayout_64x32, gmma::ELayout_64x32, 64>;
  using Of32 = Sparse<SM80_16x8x8_F32TF32TF32F32_TN, gmma::ALayout_64x16, gmma::ELayout_64x16, 64>;
  for (const bool isLonger : {false, true}) {
    Of16::mma("f32", "f16", "f16", isLonger, "sp");
    Of32::mma("f32", "tf32", "tf32", isLonger);
    Of8::mma("s32", "s8", "u8", isLonger);
    Of4::mma("s32", "u4", "s4", isLonger, "sp", ".satfinite");
  }
  Of16::mma("f16", "f16", "f16", true);
  Of16::mma("f32", "bf16", "bf16", true);
  Of8::mma("f32", "e4m3", "e5m2", true);
}

template <typename Atom>
void floatMma(const string &input, const string &other = "") {
  for (const char *sum : {"f16", "f32"})
    mma<Atom>(sum, input, other.empty() ? input : other);
}

template <typename Atom>
void integerMma(const string &width) {
  mma<Atom>("s32", "s" + width, "s" + width);
  mma<Atom>("s32", "u" + width, "s" + width, "row.col.satfinite");
  mma<Atom>("s32", "s" + width, "u" + width, "row.col", ".satfinite");
  mma<Atom>("s32", "u" + width, "u" + width);
}

template <typename Atom>
void bitMma() {
  for (const char *operation : {".xor.popc", ".and.popc"})
    mma<Atom>("s32", "b1", "b1", "row.col", operation);
}

/// CuTe's layouts for copies count bits.
template <typename Load, typename Store>
void transfers(int count, const string &modifiers) {
  const string form = "matrix.sync.aligned.m8n8.x" + to_string(count) + modifiers;
  for (const string space : {".shared", ""}) {
    const string address = space.empty() ? "\"l\"(row)" : "\"r\"(sharedRow)";
    Operands load{"", address};
    Operands store;
    const string loaded = load.add(load.outputs, "=r", count, "d");
    const string stored = store.add(store.inputs, "r", count, "a");
    store.inputs += ", " + address;
    const string place = "[%" + to_string(count) + "]";
    const string name = form + space + ".b16";
    calls += "  check(Load{\"ld" + name + "\", " +
             printKernel(joined("ld", name, " ", loaded, ", ", place), load) + ", " +
             table(typename Copy_Traits<Load>::DstLayout(), 16) + "});\n";
    calls += "  check(Store{\"st" + name + "\", " +
             printKernel(joined("st", name, " ", place, ", ", stored), store) + ", " +
             table(typename Copy_Traits<Store>::SrcLayout(), 16) + "});\n";
  }
}

/// A transposed register holds what ldmatrix.trans would have loaded.
void transposition() {
  const string form = "movmatrix.sync.aligned.m8n8.trans.b16";
  calls += "  check(Transposition{\"" + form + "\", " +
           printKernel(form + " %0, %1", {"\"=r\"(r.d[0].r)", "\"r\"(r.a[0].r)"}) + ", " +
           table(Copy_Traits<SM75_U32x1_LDSM_N>::DstLayout(), 16) + ", " +
           table(Copy_Traits<SM75_U16x2_LDSM_T>::DstLayout(), 16) + "});\n";
}

} // namespace

int main() {
  std::puts("/* Generated from CuTe's traits by generate.cpp. */");
  std::puts("#include \"check.h\"");
  mma<SM70_8x8x4_F16F16F16F16_TN>("f16", "f16", "f16", "row.col");
  mma<SM70_8x8x4_F16F16F16F16_TT>("f16", "f16", "f16", "row.row");
  mma<SM70_8x8x4_F16F16F16F16_NN>("f16", "f16", "f16", "col.col");
  mma<SM70_8x8x4_F16F16F16F16_NT>("f16", "f16", "f16", "col.row");
  mma<SM70_8x8x4_F32F16F16F32_TN>("f32", "f16", "f16", "row.col");
  mma<SM70_8x8x4_F32F16F16F32_TT>("f32", "f16", "f16", "row.row");
  mma<SM70_8x8x4_F32F16F16F32_NN>("f32", "f16", "f16", "col.col");
  mma<SM70_8x8x4_F32F16F16F32_NT>("f32", "f16", "f16", "col.row");
  floatMma<SM80_16x8x8_F16F16F16F16_TN>("f16");
  floatMma<SM80_16x8x16_F16F16F16F16_TN>("f16");
  mma<SM80_16x8x8_F32BF16BF16F32_TN>("f32", "bf16", "bf16");
  mma<SM80_16x8x16_F32BF16BF16F32_TN>("f32", "bf16", "bf16");
  mma<SM80_16x8x4_F32TF32TF32F32_TN>("f32", "tf32", "tf32");
  mma<SM80_16x8x8_F32TF32TF32F32_TN>("f32", "tf32", "tf32");
  mma<SM80_8x8x4_F64F64F64F64_TN>("f64", "f64", "f64");
  mma<SM90_16x8x4_F64F64F64F64_TN>("f64", "f64", "f64");
  mma<SM90_16x8x8_F64F64F64F64_TN>("f64", "f64", "f64");
  mma<SM90_16x8x16_F64F64F64F64_TN>("f64", "f64", "f64");
  floatMma<SM89_16x8x32_F32E5M2E4M3F32_TN>("e5m2", "e4m3");
  floatMma<SM89_16x8x32_F32E5M2E4M3F32_TN>("e4m3", "e5m2");
  // CuTe has this shape only for 8-bit integers.
  floatMma<SM80_16x8x16_S32S8S8S32_TN>("e4m3");
  integerMma<SM80_8x8x16_S32S8S8S32_TN>("8");
  integerMma<SM80_16x8x16_S32S8S8S32_TN>("8");
  integerMma<SM80_16x8x32_S32S8S8S32_TN>("8");
  integerMma<SM80_8x8x32_S32U4U4S32_TN>("4");
  integerMma<SM80_16x8x32_S32U4U4S32_TN>("4");
  integerMma<SM80_16x8x64_S32U4U4S32_TN>("4");
  bitMma<SM80_8x8x128_S32U1U1S32_TN_XORPOPC>();
  bitMma<SM80_16x8x128_S32U1U1S32_TN_XORPOPC>();
  bitMma<SM80_16x8x256_S32U1U1S32_TN_XORPOPC>();
  transfers<SM75_U32x1_LDSM_N, SM90_U32x1_STSM_N>(1, "");
  transfers<SM75_U32x2_LDSM_N, SM90_U32x2_STSM_N>(2, "");
  transfers<SM75_U32x4_LDSM_N, SM90_U32x4_STSM_N>(4, "");
  transfers<SM75_U16x2_LDSM_T, SM90_U16x2_STSM_T>(1, ".trans");
  transfers<SM75_U16x4_LDSM_T, SM90_U16x4_STSM_T>(2, ".trans");
  transfers<SM75_U16x8_LDSM_T, SM90_U16x8_STSM_T>(4, ".trans");
  transposition();
  sparseForms();
  std::printf("int main() {\n%s  return failures == 0 ? 0 : 1;\n}\n", calls.c_str());
}
