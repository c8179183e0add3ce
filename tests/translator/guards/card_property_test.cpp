// A property: a port prints what its original prints when that is built with the chosen card's
// numbers as plain constants. The host's C++ compiler builds the original, as one thread with no
// toolkit, so nothing of musaport's decides what is right.

#include "harness/cpu_toolkit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace musaport::test {
namespace {

constexpr const char *plainRuntime = R"(#pragma once
#include <cstdlib>
#define __global__
#define __device__
#define __trap() abort()
struct cudaDeviceProp { int major = __CUDA_ARCH__ / 100, minor = __CUDA_ARCH__ / 10 % 10; };
struct cudaFuncAttributes { int binaryVersion = __CUDA_ARCH__ / 10; };
enum { cudaDevAttrComputeCapabilityMajor = __CUDA_ARCH__ / 100,
       cudaDevAttrComputeCapabilityMinor = __CUDA_ARCH__ / 10 % 10 };
inline void cudaGetDeviceProperties(cudaDeviceProp *, int) {}
inline void cudaDeviceGetAttribute(int *value, int attribute, int) { *value = attribute; }
template <typename T> void cudaFuncGetAttributes(cudaFuncAttributes *, T) {}
template <typename T> void cudaMallocManaged(T **memory, size_t size) { *memory = (T *)malloc(size); }
inline void cudaDeviceSynchronize() {}
)";

class ProgramMaker {
public:
  explicit ProgramMaker(unsigned seed) : random_(seed) {}

  Files make() {
    constexpr int units = 3;
    Files files;
    std::string &config = files["config.h"];
    config = llvm::formatv(
        "#pragma once\n#include <cuda_runtime.h>\n#include <cstdio>\n#define MIDDLE {0}\n"
        "#define AT_LEAST(major, minor) (__CUDA_ARCH__ >= major##minor##0)\n"
        "#if {1}\n#define HAS_FEATURE\n#endif\n"
        "#ifdef __CUDACC__\n#define LAUNCH(k, p) k<<<1, 1>>>(p)\n#else\n#define LAUNCH(k, p) "
        "k(p)\n#endif\n"
        "int capability();\n",
        level(), plainTest());
    config += "static __device__ unsigned shared(unsigned x) {\n" + guarded("return x * 3 + {0};") +
              "}\n";
    files["host.cpp"] =
        "#include \"config.h\"\nint capability() {\n" +
        pick<std::string>(
            {"cudaDeviceProp card; cudaGetDeviceProperties(&card, 0); return card.major * 10 + "
             "card.minor;",
             "int high, low; cudaDeviceGetAttribute(&high, cudaDevAttrComputeCapabilityMajor, 0);\n"
             "cudaDeviceGetAttribute(&low, cudaDevAttrComputeCapabilityMinor, 0); return high * 10 "
             "+ low;"}) +
        "\n}\n";
    std::string calls;
    for (int unit = 0; unit < units; ++unit) {
      files[llvm::formatv("unit{0}.cu", unit)] = llvm::formatv(
          "#include \"config.h\"\n__global__ void k{0}(unsigned *p) {{\n*p = shared(*p);\n{1}{2}}\n"
          "void run{0}(unsigned *p) {{\ncudaFuncAttributes own; cudaFuncGetAttributes(&own, "
          "k{0});\n"
          "*p += {3} * 10 >= {4} ? 1 : 2;\nLAUNCH(k{0}, p);\ncudaDeviceSynchronize();\n"
          "printf(\"%u \", *p);\n}\n",
          unit, guarded("*p = *p * 5 + {0};"), guarded("*p ^= {0};"),
          pick<std::string>({"capability()", "own.binaryVersion"}), level());
      calls += llvm::formatv("void run{0}(unsigned *); run{0}(p);\n", unit);
    }
    files["main.cu"] =
        "#include \"config.h\"\nint main() {\nunsigned *p; cudaMallocManaged(&p, sizeof *p);\n"
        "*p = capability();\n" +
        calls + "}\n";
    return files;
  }

  template <typename T>
  T pick(std::initializer_list<T> all) {
    return all.begin()[random_() % all.size()];
  }

private:
  int level() { return pick({610, 700, 750, 800, 860, 890, 900, 1000, 1200}); }

  std::string plainTest() {
    return llvm::formatv("__CUDA_ARCH__ {0} {1}", pick<std::string>({">=", "<", "==", ">"}),
                         level());
  }

  /// Each branch that works has a number of its own. The one for older cards may give a constant,
  /// and the newest may be one that no CPU and no MUSA card compiles.
  std::string guarded(const char *statement) {
    const auto work = [&] { return llvm::formatv(statement, random_() % 1000).str() + "\n"; };
    const int top = level();
    const std::string newest =
        pick<std::string>({"", "", "asm volatile(\"tcgen05.wait::ld.sync.aligned;\");\n"});
    const std::string first =
        random_() % 4 == 0 && newest.empty()
            ? llvm::formatv("CUDART_VERSION >= {0}", pick({11040, 12000, 13000})).str()
        : random_() % 2 == 0
            ? llvm::formatv("AT_LEAST({0}, {1})", top / 100, top / 10 % 10).str()
            : llvm::formatv("defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= {0}", top).str();
    const std::string second =
        pick<std::string>({plainTest(), "defined(HAS_FEATURE)", "MIDDLE <= __CUDA_ARCH__"});
    const std::string stub =
        llvm::StringRef(statement).starts_with("return") ? "return 0;\n" : "*p = 0;\n";
    return "#if " + first + "\n" + newest + work() + "#elif " + second + "\n" + work() + "#else\n" +
           (random_() % 3 == 0 ? stub : work()) + "#endif\n";
  }

  std::mt19937 random_;
};

class CardProperty : public ScratchTest {};

TEST_F(CardProperty, APortPrintsWhatItsOriginalDoesOnTheChosenCard) {
  // GoogleTest's --gtest_random_seed draws other programs.
  const auto first = static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 1000;
  std::set<std::string> cards;
  writeFiles("plain", {{"cuda_runtime.h", plainRuntime}});
  for (unsigned seed = first; seed < first + 10 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    fs::remove_all("in");
    ProgramMaker maker(seed);
    const Files files = maker.make();
    writeFiles("in", files);
    const auto target = maker.pick<std::string>({"mp_31", "mp_31", "mp_22", "mp_21"});
    const Outcome report = musaport({"check", "in", "--target", target, "--format", "json"});
    const auto valueOf = [&](const std::string &key) {
      return llvm::StringRef(report.out).split("\"" + key + "\": \"").second.split('"').first;
    };
    const llvm::StringRef card = valueOf("like").drop_front(3).rtrim('a');
    const auto [major, minor] = valueOf("cuda").split('.');
    cards.insert(card.str());
    std::vector<std::string> build{MUSAPORT_CXX,
                                   "-Iplain",
                                   "-o",
                                   "original",
                                   "-x",
                                   "c++",
                                   "-D__CUDA_ARCH__=" + card.str() + "0",
                                   llvm::formatv("-DCUDART_VERSION={0}0{1}0", major, minor)};
    for (const std::string &name : llvm::make_first_range(files))
      if (!name.ends_with(".h"))
        build.push_back("in/" + name);
    ASSERT_TRUE(succeeded(execute(build)));
    const Outcome original = execute({"./original"});
    const Outcome port = execute({MUSAPORT_PROGRAM, "run", "in", "--target", target});
    EXPECT_TRUE(succeeded(port));
    EXPECT_EQ(llvm::count(original.out, ' '), 3);
    EXPECT_EQ(port.out, original.out) << report.out;
  }
  EXPECT_GE(cards.size(), 3U) << "the programs must ask for different cards";
}

} // namespace
} // namespace musaport::test
