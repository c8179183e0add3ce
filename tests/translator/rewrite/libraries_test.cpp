// NVTX, NVRTC, CUPTI and NVSHMEM.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

using Libraries = ScratchTest;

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
