// setup.py, JIT loaders, generators and run-time code.

#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

class Python : public ScratchTest {
protected:
  static constexpr const char *imports = "from torch.utils.cpp_extension import CUDAExtension\n";

  /// The outcome's `out` is the port of the file.
  static Outcome port(const std::string &text, const std::string &name = "setup.py",
                      Files others = {}) {
    others[name] = text;
    others["k.cu"] = "";
    Outcome outcome = portTree(others);
    outcome.out = readFile("out/" + name);
    const Files once = readFiles("out");
    musaport({"translate", "-i", "out"});
    EXPECT_EQ(readFiles("out"), once) << "a second run changes the port";
    return outcome;
  }

  /// What a ported script prints, as run by Python with a module that only records its arguments.
  static std::string run(const std::string &name = "setup.py") {
    const std::string module = "MUSA_HOME = '/sdk'\nBuildExtension = None\n"
                               "def MUSAExtension(*args, **kwargs): return args, kwargs\n"
                               "load = load_inline = MUSAExtension\n";
    writeFiles("mock", {{"torch_musa/utils/musa_extension.py", module},
                        {"torch/utils/cpp_extension.py", "CppExtension = HIP_HOME = None\n"}});
    const Outcome outcome = execute({"env", "PYTHONPATH=mock", "python3", "-B", "out/" + name});
    EXPECT_TRUE(succeeded(outcome)) << readFile("out/" + name);
    return outcome.out;
  }

  /// The flags that mcc gets, where `code` gathers nvcc's in `flags`.
  static std::string flagsOf(const std::string &code) {
    const Outcome outcome =
        port(imports + code +
             "\nprint(*CUDAExtension('a', [], extra_compile_args={'nvcc': flags})"
             "[1]['extra_compile_args'].popitem()[1], end='')\n");
    EXPECT_THAT(outcome.err, Not(HasSubstr("error:")));
    return run();
  }
};

TEST_F(Python, ASetupKeepsItsLayoutAndComments) {
  const Outcome outcome = port(R"(import torch  # CUDAExtension, k.cu
from torch.utils.cpp_extension import (
    CppExtension,  # stays
    CUDAExtension,
    CUDA_HOME,
)
"""Builds k.cu."""
if torch.cuda.is_available() and CUDA_HOME:
    CUDAExtension('ext', ['k.cu'] + glob('src/*.cu'), libraries=['cublas', 'm'], extra_compile_args={
        'cxx': ['-O2', '-G'],
        'nvcc': [
            '-G',  # debug
            '--expt-relaxed-constexpr',
            "-DCUDA_API_PER_THREAD_DEFAULT_STREAM",
        ]})
)");
  EXPECT_EQ(outcome.out, R"(import torch  # CUDAExtension, k.cu
from torch.utils.cpp_extension import (
    CppExtension,  # stays
)
from torch_musa.utils.musa_extension import MUSAExtension, MUSA_HOME
"""Builds k.cu."""
if torch.musa.is_available() and MUSA_HOME:
    MUSAExtension('ext', ['k.mu'] + glob('src/*.mu'), libraries=['mublas', 'm'], extra_compile_args={
        'cxx': ['-O2', '-G'],
        'mcc': [
            '-g',  # debug
            "-DMUSA_API_PER_THREAD_DEFAULT_STREAM",
        ]})
)");
  EXPECT_THAT(outcome.findings(), IsEmpty());
}

TEST_F(Python, EachWayToImportReachesTorchMusa) {
  for (const char *code :
       {"from torch.utils.cpp_extension import CUDAExtension as E, CppExtension\nprint(E(1))",
        "from torch.utils.cpp_extension import CppExtension, \\\n  "
        "CUDAExtension\nprint(CUDAExtension(1))",
        "from torch.utils.cpp_extension import *\nprint(CUDAExtension(1))",
        "from torch.utils import cpp_extension\nprint(cpp_extension.CUDAExtension(1))",
        "import torch.utils.cpp_extension as ce; print(ce.CUDAExtension(1))",
        "import torch\nprint(torch.utils.cpp_extension.CUDAExtension(1))",
        "try: from torch.utils.cpp_extension import HIP_HOME, CUDAExtension\nfinally: "
        "print(CUDAExtension(1))",
        "def f():\n\tfrom torch.utils.cpp_extension import load, HIP_HOME  # c\n\treturn "
        "load(1)\nprint(f())"}) {
    port(code);
    EXPECT_EQ(run(), "((1,), {})\n") << code;
  }
  const std::string forCpu = "from torch.utils.cpp_extension import BuildExtension, CppExtension\n";
  EXPECT_EQ(port(forCpu).out, forCpu);
}

TEST_F(Python, FlagsArePortedWhereverTheListIsBuilt) {
  const Files cases{
      {"flags = ['-lineinfo', '-Xcompiler', '-fPIC,-Wall', '-t', '4', '-rdc=true']",
       "-fPIC -Wall -fgpu-rdc"},
      {"flags = ('-lineinfo', '-O3')", "-O3"},
      {"flags = []\nfor n in (70, 80):\n  flags += ['-gencode', f'arch=compute_{n},code=sm_{n}']",
       "--offload-arch=mp_31 --offload-arch=mp_31"},
      {"flags = []\nflags.append('-gencode')\nflags.append('arch=compute_%d,code=sm_%d' % (80, "
       "80))",
       "--offload-arch=mp_31"},
      {"flags = [f'-arch=sm_{n}' for n in [80]] + ['-arch=sm_' + str(90)]",
       "--offload-arch=mp_31 --offload-arch=mp_31"},
      {"flags = ['-O1']\nif flags:\n  flags.append('-lineinfo')\n  "
       "flags.append('--extended-lambda')",
       "-O1"},
      {"flags = []\nflags.append('-Xcompiler=-a,-b')", "-a -b"},
      {"def more(given): return given + ['--threads', str(2), '-G']\nflags = "
       "more(['--fmad=false'])",
       "-ffp-contract=off -g"},
      {"host = '-Wall'\nflags = ['-Xcompiler', host, f'-Xcompiler={host}', f'--std={\"c++17\"}']",
       "-Wall -Wall -std=c++17"},
      {"flags = '-O3 -arch sm_80 --expt-extended-lambda -G'.split()",
       "-O3 --offload-arch=mp_31 -g"},
      {"a = {'x': ['-G']}\na['x'].extend(['-x', 'cu'])\nflags = [*a['x'], '-G' if a else '-O2']",
       "-g -x musa -g"},
      {"import subprocess\nnvcc = '/none/bin/nvcc'\nflags = subprocess.check_output([nvcc, '-V'], "
       "text=True).split()[3:5]",
       "release 12.8,"}};
  for (const auto &[code, flags] : cases)
    EXPECT_EQ(flagsOf(code), flags) << code;
  EXPECT_THAT(port(imports + std::string("nvcc_flags = ['-maxrregcount=64', '-ptx', '-gencode']\n"))
                  .findings(),
              ElementsAre("2:15 build-file", "2:35 build-file", "2:43 build-file"));
}

TEST_F(Python, AHelperModulesFlagsFollowAndOtherModulesDoNot) {
  const std::string flags = "NVCC_FLAGS = ['-G', '-lineinfo']\n";
  port(imports + std::string("from build_flags import NVCC_FLAGS\n"), "setup.py",
       {{"build_flags.py", flags}, {"tuner.py", flags}});
  EXPECT_EQ(readFile("out/build_flags.py"), "NVCC_FLAGS = ['-g']\n");
  EXPECT_EQ(readFile("out/tuner.py"), flags);
}

TEST_F(Python, TheToolkitsVariablesAndFolders) {
  const Outcome outcome = port(imports + std::string(R"(import os
os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "8.0;9.0+PTX")
cuda_home = os.getenv("CUDA_HOME_NOT", "/usr/local/cuda-12.1")
flags = ["-O2"]
print(os.environ["TORCH_MUSA_ARCH_LIST"], os.path.join(cuda_home, "lib64"), "CUDA_HOME", CUDAExtension(extra_compile_args=flags))
wanted = os.getenv("TORCH_CUDA_ARCH_LIST")
)"));
  EXPECT_EQ(run(), "31 /usr/local/musa/lib MUSA_HOME ((), {'extra_compile_args': {'cxx': ['-O2'], "
                   "'mcc': ['-O2']}})\n");
  EXPECT_THAT(outcome.findings(), ElementsAre("7:21 build-file"));
}

TEST_F(Python, InlineSourcesArePortedAsCodeAndRun) {
  const Outcome outcome = port(R"py(from torch.utils.cpp_extension import load_inline
seven = 7
flip = "__device__ unsigned flip(unsigned x) { asm(\"brev.b32 %0, %0;\" : \"+r\"(x)); return x; }\n"
kernel = f"""#include <cuda_bf16.h>
__global__ void k(unsigned *p) {{
  asm("not.b32 %0, %0;" : "=r"(*p) : "0"(~{seven}u));
  *p += flip(0x80000000) + unsigned(float(__nv_bfloat16({seven})));
}}
"""
main = r"""int main() { unsigned *p; cudaMallocManaged(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; }"""
given = load_inline(name="m", cuda_sources=[flip, kernel, main], with_cuda=True, extra_cuda_cflags=["-G"])[1]
assert given["with_musa"] and given["extra_musa_cflags"] == ["-g"], "cudaMalloc; stays"
print(*given["musa_sources"])
)py",
                               "jit.py");
  EXPECT_THAT(outcome.findings(), IsEmpty());
  EXPECT_THAT(outcome.out, HasSubstr("\"cudaMalloc; stays\""));
  writeFiles(".", {{"printed.mu", run("jit.py")}});
  EXPECT_EQ(buildAndRunOnCpu({"-w", "printed.mu"}).status, 15);
}

TEST_F(Python, AGeneratorWritesMusaSourcesAndTheSetupNamesThem) {
  portTree({{"gen.py", R"py(TYPES = {"bf16": "__nv_bfloat16", "fp16": "cutlass::half_t"}
TEXT = """#include "run.cuh"
template <> void run<{T}>(cudaStream_t s) {{ go(s); }}"""
for name, t in TYPES.items():
    open(f"run_{name}.cu", "w").write(TEXT.format(T=t))
)py"},
            {"run.cuh", ""},
            {"setup.py", imports + std::string("CUDAExtension('a', ['run_bf16.cu'])\n")}});
  run("gen.py");
  EXPECT_EQ(readFile("run_bf16.mu"),
            "#include \"run.muh\"\ntemplate <> void run<__mt_bfloat16>(musaStream_t s) { go(s); }");
  EXPECT_THAT(readFile("run_fp16.mu"), HasSubstr("mutlass::half_t"));
  EXPECT_THAT(readFile("out/setup.py"), HasSubstr("'run_bf16.mu'"));
}

TEST_F(Python, RunTimeCodeStaysWithOneNoteAndAWarningWhereTorchadaFallsShort) {
  const std::string code = R"(import ctypes, torch, cupy
x = torch.ones(3, device="cuda").cuda(); torch.cuda.synchronize()
if torch.cuda.is_available(): pass
if x.device.type == "cuda" or x.is_cuda: pass
if torch.cuda.get_device_capability() >= (8, 0): pass
lib = ctypes.CDLL("libcudart.so.12")
if torch.version.cuda: pass  # musaport-ignore: framework-api
)";
  const Outcome outcome =
      port(code, "a.py", {{"b.py", "import torch\ny = torch.ones(3).cuda()\n"}});
  EXPECT_EQ(outcome.out, code);
  EXPECT_THAT(outcome.findings(),
              ElementsAre("1:23 unported-file", "2:5 framework-api", "3:4 framework-api",
                          "4:21 framework-api", "5:4 capability-test", "6:20 unported-file"));
  EXPECT_EQ(llvm::StringRef(outcome.err).count("'import torchada'"), 1);
}

TEST_F(Python, AFileThatDoesNotParseIsCopiedAndItsLineIsNamed) {
  for (const char *fault :
       {"def f(:\n  pass\n", "x = [1,, 2]\n", "y = 'open\n", "if x\n  z = 1\n"}) {
    const std::string code = imports + std::string("s = 'k.cu'\n") + fault + "t = 1\n";
    const Outcome outcome = port(code);
    EXPECT_EQ(outcome.out, code);
    EXPECT_THAT(outcome.err, HasSubstr("warning: line 3 does not parse as Python")) << fault;
  }
}

TEST_F(Python, FilesAsEditorsSaveThemGiveTheSamePort) {
  const auto script = [](const std::string &start, const std::string &end, const std::string &word,
                         bool isPorted) {
    return start + "# " + word + end + "from torch.utils.cpp_extension import HIP_HOME" +
           (isPorted ? end + "from torch_musa.utils.musa_extension import MUSAExtension"
                     : ", CUDAExtension") +
           end + word + " = {'" + (isPorted ? "mcc" : "nvcc") + "': [" + end +
           (isPorted ? "" : "  '-lineinfo'," + end) + "  '-D" + word + "']}" + end;
  };
  for (const auto &[start, end, word] :
       {std::array<std::string, 3>{"\xEF\xBB\xBF", "\r\n", "\xE5\x90\x8D"},
        {"", "\r", "name"},
        {"# coding: gbk\n", "\n", "\xD5\x5C"}})
    EXPECT_EQ(port(script(start, end, word, false)).out, script(start, end, word, true));
}

TEST_F(Python, ACMakeProjectThatFindsTorchFindsTorchMusa) {
  const Outcome outcome =
      port("find_package(Torch REQUIRED)\ntarget_link_libraries(a PRIVATE torch c10_cuda)\n",
           "CMakeLists.txt");
  EXPECT_THAT(outcome.out, HasSubstr("find_package(TorchMusa REQUIRED CONFIG"));
  EXPECT_THAT(outcome.out, HasSubstr("(a PRIVATE torch_musa torch torch_musa)"));
}

} // namespace
} // namespace musaport::test
