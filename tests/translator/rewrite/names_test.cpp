#include "harness/scratch.h"

namespace musaport::test {
namespace {

using Names = ScratchTest;

TEST_F(Names, IrregularSpellings) {
  const Files spellings{
      {"__nv_cvt_float_to_fp8", "__musa_cvt_float_to_fp8"},
      {"__nv_saturation_t", "__musa_saturation_t"},
      {"__nv_fp8_interpretation_t", "__mt_fp8_interpretation_t"},
      {"nv_bfloat162", "mt_bfloat162"},
      {"nv_half", "__half"},
      {"cublasSgemm_v2", "mublasSgemm"},
      {"CUBLAS_TF32_TENSOR_OP_MATH", "MUBLAS_TF32_TENSOR_OP_MATH"},
      {"CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED",
       "MU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED"},
      {"CU_JIT_INPUT_CUBIN", "MU_JIT_INPUT_MUBIN"},
      {"CU_JIT_INPUT_NVVM", "MU_JIT_INPUT_NVVM"},
      {"CU_CUBEMAP_FACE_POSITIVE_X", "MU_CUBEMAP_FACE_POSITIVE_X"},
      {"CUDA_ERROR_NVLINK_UNCORRECTABLE", "MUSA_ERROR_MTLINK_UNCORRECTABLE"},
      {"cudaErrorCudartUnloading", "musaErrorMusartUnloading"},
      {"cublasLtGetCudartVersion", "mublasLtGetCudartVersion"},
      {"ncclCommCuDevice", "mcclCommMuDevice"},
      {"ncclFloat8e4m3", "mcclFp8E4M3"},
      {"cusolverDnCungqr", "musolverDnCungqr"},
      {"curandStatePhilox4_32_10_t", "murandStatePhilox4_32_10_t"},
      {"make_cuFloatComplex", "make_muFloatComplex"},
      {"CUBLAS_STATUS_INTERNAL_ERROR", "MUBLAS_STATUS_INTERNAL_ERROR"},
      {"struct CUctx_st", "struct MUctx_st"},
      {"cudaThreadSynchronize", "musaThreadSynchronize"},
      {"cudaBindTexture", "musaBindTexture"},
  };
  for (const auto &[cuda, musa] : spellings)
    EXPECT_EQ(portCode(cuda).out, musa);
}

TEST_F(Names, StatusDecidesTheFinding) {
  const Outcome port = portCode("cudaMalloc(); __nv_fp8_e4m3 a;\n"
                                "cudaArrayGetInfo(); cudaArrayGetInfo();\n"
                                "__log2f(abc); __nv_cvt_double_to_fp8(x);\n"
                                "nvmlInit();\n",
                                {"--no-polyfill"});
  EXPECT_THAT(port.findings(), ElementsAre("2:1 mapped-api", "3:1 unlisted-api",
                                           "3:15 unlisted-api", "4:1 unsupported-api"));
  EXPECT_THAT(port.err, HasSubstr("in/a.cu:3:1: warning: '__log2f' is not in the MUSA Math API "
                                  "Reference; --polyfill supplies it [unlisted-api]\n"));
  EXPECT_THAT(port.err, HasSubstr("Findings: 1 error, 2 warnings, 1 note\n"));
  EXPECT_THAT(port.out, HasSubstr("__musa_cvt_double_to_fp8(x);\nnvmlInit();"));
}

TEST_F(Names, OtherLibrariesAreReportedAndStay) {
  const std::string code =
      "#include <cutensor.h>\n"
      "typedef struct Context *cutensorHandle_t;\n"
      "nppsFree(p);\ncuptiPCSamplingStart();\nnvrtcGetLTOIR(a, b);\nnvtxMarkW();\n"
      "nvjpegCreate();\n"
      "cutensorHandle_t cutensorHandle;\n";
  const Outcome port = portCode(code);
  EXPECT_EQ(port.out, code);
  EXPECT_THAT(port.findings(),
              ElementsAre("1:10 unsupported-api", "2:25 unsupported-api", "3:1 unsupported-api",
                          "4:1 unsupported-api", "5:1 unsupported-api", "6:1 unsupported-api",
                          "7:1 unsupported-api", "8:1 unsupported-api"));
}

TEST_F(Names, ALookalikeIsReportedAndNeverInvented) {
  for (const std::string use :
       {"cudaFrobnicate(p);", "return cudaFrobnicate(p);", "x = a * cudaFrobnicate(p);",
        "x = flags & CU_FROB_MASK;", "f(a, cudaFrobnicate);", "const cudaFrob_t x;",
        "if (a > cudaFrobLimit) {}", "case cudaErrorFrob: break;", "int x = f(1, cudaFrob);",
        "ok = a && cudaFrob(b);", "void f(int a, cudaFrob_t);", "V<int, cudaFrob_t> v;"}) {
    const Outcome port = portWords(use);
    EXPECT_EQ(port.out, use);
    EXPECT_THAT(port.findings(), ElementsAre(HasSubstr("unknown-name"))) << use;
  }
}

TEST_F(Names, TheTreesOwnLookalikesAreSilent) {
  for (const std::string declaration :
       {"int cudaMine;", "int a, *cudaMine;", "void cudaMine(int);", "std::vector<int> cudaMine;",
        "#define cudaMine 1", "enum { a, cudaMine };", "struct cudaMine;", "using cudaMine = int;",
        "typedef struct { int a; } cudaMine;", "void (*cudaMine)(int);",
        "void f(const T &cudaMine) {}", "float * cudaMine = 0;",
        "template <class cudaMine> void f();", "T *const cudaMine = p;", "namespace cudaMine {}"})
    EXPECT_THAT(portTree({{"own.h", declaration}, {"use.cu", "g(cudaMine);"}}).findings(),
                IsEmpty())
        << declaration;
  EXPECT_THAT(portCode("#if CUDA_ENABLED\nx.cudaSlot = p->cuIndex;\n#endif").findings(), IsEmpty());
  EXPECT_THAT(portTree({{"a.cu", "int n = CUDA_BLOCK;"}}, {"-DCUDA_BLOCK=4"}).findings(),
              IsEmpty());
}

TEST_F(Names, EverydayWordsCountOnlyAsCallsInDeviceCode) {
  EXPECT_THAT(portCode("double host(double y1) { return j0(y1); }\n"
                       "__device__ float f(float y1) { return v.j0(y1) + j0f(y1); }\n")
                  .findings(),
              ElementsAre("2:50 precision"));
}

TEST_F(Names, Namespaces) {
  EXPECT_EQ(
      portCode("using namespace nvcuda; nvcuda::wmma::fragment<> f; const ::cuda::std::byte b;"
               "cuda::atomic<int> a; thrust::cuda::par.on(s); thrust::system::cuda::error e;"
               "thrust::cuda_cub::tag t; cv::cuda::GpuMat m; int cuda = cu;")
          .out,
      "using namespace mtmusa; mtmusa::wmma::fragment<> f; const ::musa::std::byte b;"
      "musa::atomic<int> a; thrust::musa::par.on(s); thrust::system::musa::error e;"
      "thrust::cuda_cub::tag t; cv::cuda::GpuMat m; int cuda = cu;");
  EXPECT_EQ(portCode("#include <cuda/barrier>\nnamespace c = cuda;").out,
            "#include <musa/barrier>\nnamespace c = musa;");
  EXPECT_EQ(portCode("namespace cuda { namespace std {} }").out,
            "namespace musa { namespace std {} }");
  EXPECT_THAT(portCode("using namespace cv; using namespace cuda;").out, Not(HasSubstr("musa")));
  EXPECT_THAT(portCode("at::cuda::getStream();").findings(), ElementsAre("1:11 framework-api"));
}

TEST_F(Names, TheTreesOwnCudaNamespaceStays) {
  const Outcome port =
      portTree({{"own.h", "namespace app::cuda { struct barrier {}; void start(); }"},
                {"a.cu", "cuda::barrier b; cuda::start(); cuda::std::byte c;"}});
  EXPECT_EQ(readFiles("out")["a.mu"], "cuda::barrier b; cuda::start(); musa::std::byte c;");
  EXPECT_THAT(port.findings(), IsEmpty());
}

TEST_F(Names, ProseInDirectivesStays) {
  EXPECT_EQ(portCode("#error don't call cudaFree \\\n or cudaMalloc\n/**/ # warning cudaFree\n"
                     "#pragma region cudaFree\nint a = 1'000; cudaFree(p); char c = 'x';")
                .out,
            "#error don't call cudaFree \\\n or cudaMalloc\n/**/ # warning cudaFree\n"
            "#pragma region cudaFree\nint a = 1'000; musaFree(p); char c = 'x';");
}

TEST_F(Names, TheLinkersWrappersFollowTheirFunction) {
  EXPECT_EQ(
      portCode("int __wrap_cudaFree(void *p) { return __real_cudaFree(p) + __wrap_free(); }").out,
      "int __wrap_musaFree(void *p) { return __real_musaFree(p) + __wrap_free(); }");
}

TEST_F(Names, TheAtomicFunctionsGetNoWarning) {
  EXPECT_THAT(portCode("__device__ void f(unsigned *p) { atomicExch(p, 1); atomicSub(p, 1); "
                       "atomicInc(p, 1); atomicXor(p, 1); }")
                  .findings(),
              IsEmpty());
}

TEST_F(Names, SplicesSurviveAChangeOfLength) {
  EXPECT_EQ(portCode("__nv_\\\r\ncvt_float_to_fp8 \\\ncublasSgemm_\\\nv2;").out,
            "__mus\\\r\na_cvt_float_to_fp8 \\\nmublasSgemm\\\n;");
}

} // namespace
} // namespace musaport::test
