#include "harness/cuda.h"

namespace musaport::test {
namespace {

/// Ports a project, and builds it against the stand-in toolkit.
class PortedProject : public CudaTest {
protected:
  static Outcome run(const std::string &variable, const std::string &script) {
    const std::string toolkit = execute({MUSAPORT_PROGRAM, "toolkit"}).out;
    return execute({"env", "-u", "MUSA_PATH",
                    variable + "=" + toolkit.substr(0, toolkit.size() - 1),
                    std::string("CMAKE=") + MUSAPORT_CMAKE, std::string("CXX=") + MUSAPORT_CXX,
                    "NVCC_APPEND_FLAGS=-Ofc=max", "bash", "-ec", script});
  }

  static Files twoKernelsAnd(const std::string &name, const std::string &text) {
    return {
        {name, text},
        {"twice.cu", "__device__ int twice(int x) { return 2 * x; }\n"},
        {"kernel.cu", "__device__ int twice(int);\n__global__ void k(int *p) { *p = twice(*p); }\n"
                      "void launch() { k<<<1, 1>>>(nullptr); }\n"},
        {"main.cpp",
         "#include <cuda_runtime.h>\n#include <cuda_fp16.h>\n#include <cstdio>\nvoid launch();\n"
         "int main(int n, char **) { if (n > 1) launch(); puts(cudaGetErrorName(cudaSuccess)); "
         "}\n"}};
  }
};

TEST_F(PortedProject, TheSamplesBuildWithCMake) {
  ASSERT_TRUE(succeeded(musaport({"translate", sourceFolder() / "samples", "-o", "out"})));
  EXPECT_TRUE(succeeded(
      run("MUSA_PATH", "$CMAKE -S out -B b -G Ninja; $CMAKE --build b -j 1; test -x b/int8_dot")));
}

TEST_F(PortedProject, TheSamplesBuildWithMake) {
  ASSERT_TRUE(succeeded(musaport({"translate", sourceFolder() / "samples", "-o", "out"})));
  EXPECT_TRUE(succeeded(run("MUSA_HOME", "make -C out; test -x out/int8_dot")));
}

TEST_F(PortedProject, SeparableCompilationAcrossALibrary) {
  portTree(twoKernelsAnd("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
project(p CXX)
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()
find_package(CUDAToolkit 11.0 REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(kernels STATIC twice.cu kernel.cu)
target_compile_features(kernels PUBLIC cuda_std_17)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE kernels CUDA::cudart)
)"));
  const Outcome built = run("MUSA_HOME", "$CMAKE -S out -B b; $CMAKE --build b; b/app");
  EXPECT_TRUE(succeeded(built));
  EXPECT_THAT(built.out, HasSubstr("Success\n"));
}

TEST_F(PortedProject, TheOlderFindCuda) {
  portTree(twoKernelsAnd("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.10)
project(p CXX)
find_package(CUDA 10 REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
set(CUDA_NVCC_FLAGS "${CUDA_NVCC_FLAGS};-gencode arch=compute_80,code=sm_80;-O2")
include_directories(${CUDA_INCLUDE_DIRS})
cuda_add_executable(app main.cpp twice.cu kernel.cu)
target_link_libraries(app ${CUDA_LIBRARIES} ${CUDA_CUBLAS_LIBRARIES})
)"));
  EXPECT_TRUE(
      succeeded(run("MUSA_PATH", "$CMAKE -S out -B b -G Ninja; $CMAKE --build b -j 1; b/app")));
}

TEST_F(PortedProject, AMakefileThatCallsTheHostCompilerToo) {
  portTree(twoKernelsAnd("Makefile",
                         "app: main.o twice.o kernel.o\n\tnvcc -arch=sm_80 -rdc=true $^ -o $@\n"
                         "%.o: %.cu\n\tnvcc -arch=sm_80 -dc $< -o $@\n"
                         "%.o: %.cpp\n\t$(CXX) -I/usr/local/cuda/include -c $< -o $@\n"));
  EXPECT_TRUE(succeeded(run("MUSA_PATH", "make -C out; out/app")));
}

} // namespace
} // namespace musaport::test
