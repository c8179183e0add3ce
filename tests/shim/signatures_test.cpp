// Compiles a kernel for each signature of the MUSA Math API Reference. The rename rules play no
// part.

#include "harness/cpu_toolkit.h"
#include "harness/long_tests.h"
#include "harness/tables.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace musaport::test {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t signatureCount = 1421;

/// The kernel calls the function; the cast fails unless exactly that overload exists.
std::string kernelFor(const Row &row, std::size_t number) {
  const std::string &name = row[1];
  const std::string &result = row[2];
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const llvm::StringRef written : llvm::split(row[3], ',')) {
    const llvm::StringRef parameter = written.split('=').first.trim();
    if (parameter.empty())
      continue;
    parameters.push_back(parameter.str());
    const llvm::StringRef type = parameter.take_front(parameter.find_last_of(" *&") + 1);
    arguments.push_back(llvm::formatv("load<{0}>(data[{1}])", type, arguments.size() + 1));
  }
  const std::string call = llvm::formatv("{0}({1})", name, llvm::join(arguments, ", "));
  std::string body;
  if (result.ends_with("constructor)")) {
    body = llvm::formatv("{0} value = {1}; memcpy(data[0], &value, sizeof value);", name, call);
  } else {
    body = llvm::formatv("static_assert(sizeof(static_cast<{0} (*)({1})>(&{2})) > 0); ", result,
                         llvm::join(parameters, ", "), name);
    body +=
        result == "void" ? call + ";" : "*static_cast<" + result + " *>(data[0]) = " + call + ";";
  }
  return llvm::formatv("extern \"C\" __global__ void kernel{0}(void **data) {{ {1} }\n", number,
                       body);
}

constexpr const char *preamble = R"(#include <musa_runtime.h>
#include <musa_fp16.h>
#include <musa_bf16.h>
#include <musa_fp8.h>
#include <musa_fp6.h>
#include <musa_fp4.h>
#include <type_traits>
template <typename T> __device__ T load(void *data) {
  return static_cast<T>(*static_cast<std::remove_reference_t<T> *>(data));
}
)";

std::string withCudaSpellings(std::string code) {
  for (const auto &[musa, cuda] : std::map<std::string, std::string>{{"__mt_", "__nv_"},
                                                                     {"__musa_", "__nv_"},
                                                                     {"<musa_", "<cuda_"},
                                                                     {"musaRound", "cudaRound"}})
    for (auto at = code.find(musa); at != std::string::npos; at = code.find(musa, at))
      code.replace(at, musa.size(), cuda);
  return code;
}

/// Machine code by kernel.
std::map<std::string, std::string> readKernels(const std::string &cubin) {
  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(cubin));
  std::map<std::string, std::string> kernels;
  for (const llvm::object::SectionRef &section : object.getBinary()->sections())
    if (llvm::StringRef name = llvm::cantFail(section.getName());
        name.consume_front(".text.kernel"))
      kernels[name.str()] = llvm::cantFail(section.getContents());
  return kernels;
}

class Signatures : public CudaTest, public testing::WithParamInterface<int> {
protected:
  static bool cudaHas(const Row &row) {
    if (row[1].starts_with("__mt_fp128"))
      return GetParam() >= 100;
    return GetParam() >= 80 || !row[2].starts_with("__mt_bfloat16") ||
           !llvm::Regex("^__h(fma|cmadd)").match(row[1]);
  }
};

TEST_P(Signatures, AllCompileAndThoseThatCudaHasGiveItsMachineCode) {
  // CI keeps the two extremes: the shim supplies the most for sm_75, and CUDA for sm_100.
  if (GetParam() != 75 && GetParam() != 100)
    MUSAPORT_LONG_TEST();
  const std::vector<Row> rows = readMusaTable("math-signatures.tsv");
  ASSERT_EQ(rows.size(), signatureCount);
  const std::string quad = "#include <crt/device_fp128_functions.h>\n";
  std::string native;
  std::string supplied;
  for (const auto &[number, row] : llvm::enumerate(rows))
    (cudaHas(row) ? native : supplied) += kernelFor(row, number);
  for (const Row &type : readMusaTable("math-types.tsv"))
    supplied += "static_assert(sizeof(" + type[0] + ") > 0);\n";
  // Apart, because a kernel's code holds offsets into tables that the whole file shares.
  writeFiles(".",
             {{"native.mu", preamble + quad + native},
              {"supplied.mu", preamble + quad + supplied},
              {"cuda.cu", withCudaSpellings(preamble + (GetParam() >= 100 ? quad : "") + native)}});

  const std::string arch = "-arch=sm_" + std::to_string(GetParam());
  for (const char *file : {"native.mu", "supplied.mu"})
    ASSERT_TRUE(succeeded(nvcc({arch, "-w", "-cubin", "-include", "musaport/prelude.h", file})));
  ASSERT_TRUE(succeeded(execute(
      {MUSAPORT_NVCC, "-ccbin", MUSAPORT_CXX, "-std=c++17", arch, "-w", "-cubin", "cuda.cu"})));

  auto throughShim = readKernels("native.cubin");
  const auto withoutShim = readKernels("cuda.cubin");
  EXPECT_EQ(throughShim.size() + readKernels("supplied.cubin").size(), signatureCount);
  EXPECT_EQ(withoutShim.size(), GetParam() >= 100 ? 1421U : GetParam() >= 80 ? 1375U : 1368U);
  for (const auto &[number, code] : withoutShim)
    EXPECT_TRUE(throughShim[number] == code) << llvm::join(rows[std::stoul(number)], " ");
}

using CpuSignatures = ScratchTest;

TEST_F(CpuSignatures, AllCompileAndRun) {
  const std::vector<Row> rows = readMusaTable("math-signatures.tsv");
  std::string source = preamble + std::string("#include <crt/device_fp128_functions.h>\n");
  std::string launches;
  for (const auto &[number, row] : llvm::enumerate(rows)) {
    source += kernelFor(row, number);
    std::size_t place = 0;
    for (const llvm::StringRef parameter : llvm::split(row[3], ','))
      launches += llvm::formatv("data[{0}] = {1}; ", ++place,
                                parameter.contains('*') ? "&pointer" : "zeros");
    launches += llvm::formatv(
        "kernel{0}<<<1, 1>>>(data); ran += musaDeviceSynchronize() == musaSuccess;\n", number);
  }
  for (const Row &type : readMusaTable("math-types.tsv"))
    source += "static_assert(sizeof(" + type[0] + ") > 0);\n";
  writeFiles(".", {{"a.mu", source + R"(
alignas(16) __managed__ char result[16], zeros[16], target[16];
__managed__ void *pointer = target, *data[8] = {result};
int main() {
  int ran = 0;
)" + launches + "printf(\"%d\", ran);\n}\n"}});
  EXPECT_EQ(buildAndRunOnCpu({"-O0", "-w", "a.mu"}).out, std::to_string(signatureCount));
}

INSTANTIATE_TEST_SUITE_P(Sm, Signatures, testing::Values(75, 80, 90, 100),
                         testing::PrintToStringParamName());

} // namespace
} // namespace musaport::test
