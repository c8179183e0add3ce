#include "harness/scratch.h"

namespace musaport::test {
namespace {

using KeptText = ScratchTest;

TEST_F(KeptText, MarkersCountInCommentsOnly) {
  EXPECT_EQ(portCode("puts(\"MUSIFY_EXCL_START\"); cudaFree(a);\n"
                     "cudaFree(b); // MUSIFY_EXCL_START\n"
                     "cudaFree(c);\n"
                     "/* MUSIFY_EXCL_STOP */ cudaFree(d);\n"
                     "cudaFree(e);\n")
                .out,
            "puts(\"MUSIFY_EXCL_START\"); musaFree(a);\n"
            "cudaFree(b); // MUSIFY_EXCL_START\n"
            "cudaFree(c);\n"
            "/* MUSIFY_EXCL_STOP */ cudaFree(d);\n"
            "musaFree(e);\n");
}

TEST_F(KeptText, AnUnclosedBlockRunsToTheEndWithAWarning) {
  const std::string code = "// MUSIFY_EXCL_START\ncudaFree(p); cudnnCreate(h);";
  const Outcome port = portCode(code);
  EXPECT_EQ(port.out, code);
  EXPECT_THAT(port.findings(), ElementsAre("1:4 exclusion-marker"));
}

TEST_F(KeptText, AliasHeadersSurviveAndAreNoted) {
  const std::string header = "#ifndef cudaMalloc\n#define cudaMalloc hipMalloc\n#endif\n"
                             "#define cudaFree(p) musaFree(p)\n"
                             "#define CUBLAS_COMPUTE_32F CUDA_R_32F\n"
                             "#define __CUDA_ARCH__ 1300\n"
                             "typedef __mt_bfloat16 nv_bfloat16;\n"
                             "using cudaStream_t = hipStream_t;\n";
  const Outcome port = portCode(header);
  EXPECT_EQ(port.out, header);
  EXPECT_THAT(port.findings(),
              testing::AllOf(testing::SizeIs(8), testing::Each(HasSubstr("kept-name"))));
}

TEST_F(KeptText, RedefinitionsWithinCudaKeepTheirMeaning) {
  EXPECT_EQ(portCode("#ifdef HIP\n#define cudaFree hipFree\n#else\n"
                     "#define cudaMalloc cudaMallocManaged\n#define gpuFree cudaFree\n#endif\n"
                     "#define cublasSgemm cublasSgemm_v2\n")
                .out,
            "#ifdef HIP\n#define cudaFree hipFree\n#else\n"
            "#define musaMalloc musaMallocManaged\n#define gpuFree musaFree\n#endif\n"
            "#define cublasSgemm cublasSgemm_v2\n");
}

TEST_F(KeptText, MusaFilesAreReportedOnButNotEdited) {
  const std::string code = "#include \"k.cuh\"\nvoid f() { cudaFree(0); }\n";
  const Outcome port = portTree({{"a.mu", code}, {"k.cuh", ""}});
  EXPECT_EQ(readFiles("out")["a.mu"], code);
  EXPECT_THAT(port.findings(), ElementsAre("1:10 unported-include", "2:12 kept-name"));
}

} // namespace
} // namespace musaport::test
