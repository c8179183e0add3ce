// CUTLASS, NVTX, NVRTC, CUPTI and NVSHMEM.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

using Libraries = ScratchTest;

TEST_F(Libraries, CutlassTwinsAreRenamed) {
  const Outcome port = portCode(
      "#include <cute/tensor.hpp>\nusing namespace cute;\nnamespace cutlass { struct Mine; }\n"
      "CUTLASS_DEVICE cutlass::Mine f(cutlass::gemm::GemmShape<1, 2, 3>, cute::array_aligned<int, "
      "2>) {\n"
      "  return cutlass::make_cute_packed_stride(make_shape(Trait<int>::value, detail::own)); }\n");
  EXPECT_EQ(
      port.out,
      "#include <mute/tensor.hpp>\nusing namespace mute;\nnamespace mutlass { struct Mine; }\n"
      "MUTLASS_DEVICE mutlass::Mine f(mutlass::gemm::GemmShape<1, 2, 3>, mute::array_aligned<int, "
      "2>) {\n"
      "  return mutlass::make_mute_packed_stride(make_shape(Trait<int>::value, detail::own)); }\n");
  EXPECT_THAT(port.findings(), IsEmpty());
}

TEST_F(Libraries, CutlassNamesWithoutATwinAreErrorsAndOneItemOfWork) {
  const Outcome port = portTree(
      {{"common.h", "using namespace cute;\nnamespace ca = cutlass::arch;\n"},
       {"a.cu", "#include \"common.h\"\n#include <cutlass/arch/mma_sm80.h>\nca::Sm90 "
                "a;\nca::NamedBarrier b;\n"
                "auto c = make_tma_copy(SM90_TMA_LOAD());\ncutlass::gemm::device::GemmGrouped d;\n"
                "cute::SM80_16x8x16_F32F16F16F32_TN e;\n"}});
  EXPECT_THAT(port.findings(),
              ElementsAre("2:10 unsupported-api", "3:5 unsupported-api", "4:5 unsupported-api",
                          "5:10 unsupported-api", "5:24 unsupported-api", "6:24 unsupported-api",
                          "7:7 unsupported-api"));
  for (const char *analogue : {"Mp22 or Mp31", "AsyncBarrier", "make_tme_copy", "a TME atom"})
    EXPECT_THAT(port.err, HasSubstr(analogue));
  EXPECT_THAT(musaport({"check", "in", "--all"}).out,
              HasSubstr("Work list: 1\n  1. CUTLASS: host code, 7 uses"));
}

TEST_F(Libraries, AVendoredCutlassIsCopiedAndTheTreeGetsMutlass) {
  const Files copy{{"third_party/cutlass/include/cutlass/cutlass.h", "cudaError_t e;\n"},
                   {"third_party/cutlass/examples/a.cu", "int n = nvmlInit();\n"}};
  Files tree = copy;
  tree["k.cu"] = "#include \"cutlass/cutlass.h\"\n";
  for (const std::vector<std::string> &options :
       {std::vector<std::string>{}, {"-I", "in/third_party/cutlass/include"}}) {
    EXPECT_THAT(portTree(tree, options).findings(), ElementsAre("1:1 unported-file"));
    Files expected = copy;
    expected["k.mu"] = "#include \"mutlass/mutlass.h\"\n";
    EXPECT_EQ(readFiles("out"), expected);
  }
}

TEST_F(Libraries, ProfilersAreRenamedAndNvshmemKeepsItsNames) {
  const Outcome port = portCode("nvtxRangePush(\"a\"); nvtx3::scoped_range r; "
                                "cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET);\n"
                                "nvshmem_init();\nnvtxDomainCreateA(\"d\");\nnvtx3::rgb c;\n");
  EXPECT_THAT(port.out,
              HasSubstr("mttxRangePushA(\"a\"); mttx::scoped_range r; "
                        "muptiActivityEnable(MUPTI_ACTIVITY_KIND_MEMSET);\nnvshmem_init();"));
  EXPECT_THAT(port.findings(), ElementsAre("3:1 unsupported-api", "4:8 unsupported-api"));
  portTree({{"Makefile", "LIBS = -lnvrtc -lcupti -lnvToolsExt -lnvshmem\n"}});
  EXPECT_EQ(readFile("out/Makefile"), "LIBS = -lmtrtc -lmupti -ldl -lnvshmem\n");
}

TEST_F(Libraries, KernelsInStringsForNvrtcArePortedAsCode) {
  const Outcome port =
      portTree({{"rtc.cpp", "void f() { nvrtcCreateProgram(&p); nvrtcGetPTX(p, code); }\n"},
                {"seven.cuh", "#define SEVEN 7\n"},
                {"print.cpp", R"cpp(#include <cstdio>
const char *escaped = "#include <cuda_bf16.h>\n#include \"seven.cuh\"\n"
                      "__device__ unsigned flip(unsigned x) { asm(\"brev.b32 %0, \" "
                      "\"%0;\" : \"+r\"(x)); return x; }\n";
const char *raw = R"(
__global__ void k(unsigned *p) {
#if __CUDA_ARCH__ >= 800
  *p = flip(0x80000000) + unsigned(float(__nv_bfloat16(SEVEN)));
#endif
}
int main() { unsigned *p; cudaMallocManaged(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; })";
int main() { std::printf("%s%s", escaped, raw); }
)cpp"}});
  EXPECT_THAT(port.findings(), ElementsAre("1:36 api-difference"));
  EXPECT_THAT(readFile("out/rtc.cpp"), HasSubstr("mtrtcGetFatBin(p, code)"));
  writeFiles("out", {{"printed.mu", buildAndRunOnCpu({"-w", "out/print.cpp"}).out}});
  EXPECT_EQ(buildAndRunOnCpu({"-w", "out/printed.mu"}).status, 8);
}

} // namespace
} // namespace musaport::test
