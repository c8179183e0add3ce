#include "base/read_file.h"
#include "harness/cuda.h"
#include "rules/rule_set.h"

#include <random>

namespace musaport::test {
namespace {

class WayBack : public ScratchTest {
protected:
  static Outcome back(const std::string &code) {
    Outcome outcome = portTree({{"a.mu", code}}, {"-d", "m2c"});
    outcome.out = readFile("out/a.cu");
    return outcome;
  }
};

TEST_F(WayBack, NamesIncludesAndFileNames) {
  fs::create_directory("in");
  writeFiles("in",
             {{"a.mu", "#include <mublas.h>\n#include \"k.muh\"\n#define RT(op) musa##op\n"
                       "__mt_bfloat16 x = musa::std::min(RT(Free)(p), musaMine); // musaFree\n"},
              {"k.muh", "int musaMine; __half h = MUBLAS_TENSOR_OP_MATH;\n"},
              {"Makefile", "a: a.mu\n\tmcc a.mu\n"}});
  const Outcome outcome = musaport({"translate", "in", "-d", "m2c"});
  EXPECT_EQ(
      readFiles("in_cuda"),
      (Files{{"a.cu", "#include <cublas_v2.h>\n#include \"k.cuh\"\n#define RT(op) cuda##op\n"
                      "__nv_bfloat16 x = cuda::std::min(RT(Free)(p), musaMine); // musaFree\n"},
             {"k.cuh", "int musaMine; __half h = CUBLAS_TENSOR_OP_MATH;\n"},
             {"Makefile", "a: a.cu\n\tmcc a.cu\n"}}));
  EXPECT_THAT(outcome.findings(), ElementsAre("2:2 build-file"));
}

TEST_F(WayBack, MusaOnlyNamesStayWithFindings) {
  const std::string code =
      "#include <musa_burst.h>\n__half4 a = __musa_e4m32f16_rn_bst4(x);\nint b = musaFrob();\n";
  const Outcome outcome = back(code);
  EXPECT_EQ(outcome.out, code);
  EXPECT_THAT(outcome.findings(), ElementsAre("1:10 unsupported-api", "2:1 unsupported-api",
                                              "2:13 unsupported-api", "3:9 unknown-name"));
  EXPECT_THAT(musaport({"explain", "__half4"}).out, HasSubstr("no CUDA counterpart"));
}

TEST_F(WayBack, NativeGuardsTakeTheBranchOfA32LaneCard) {
  const Outcome outcome = back("#if __MUSA_ARCH__ == 220\nwide\n#elif __MUSA_ARCH__ >= 310 && "
                               "MUSART_VERSION >= 40300\nnarrow\n"
                               "#else\nhost\n#endif\n");
  EXPECT_EQ(outcome.findings().size(), 3);
  const auto branch = [](const char *macro) {
    return execute({MUSAPORT_CXX, "-E", "-P", "-xc++", "-DCUDART_VERSION=12000", macro, "out/a.cu"})
        .out;
  };
  EXPECT_EQ(branch("-D__CUDA_ARCH__=800"), "narrow\n");
  EXPECT_EQ(branch("-DNOTHING"), "host\n");
}

TEST_F(WayBack, CodeForBothStays) {
  for (const char *code : {"#if defined(__MUSACC__)\n#elif defined(__CUDACC__)\n#endif\n",
                           "#include <musa_runtime.h>\n#define cudaMalloc musaMalloc\n"})
    EXPECT_EQ(back(code).out, code);
}

/// Random code from the names that only one row gives, guards, pastes, prose and odd layout.
std::string randomCode(std::mt19937 &random, const std::vector<std::string> &names) {
  const auto pick = [&](const std::vector<std::string> &from) {
    return from[random() % from.size()];
  };
  const std::string end = pick({"\n", "\r\n"});
  std::string code = pick({"", "\xEF\xBB\xBF", "// caf\xE9" + end});
  const auto line = [&](const std::string &name) {
    return pick(
        {"int x = " + name + "(own_cuda);", "/* " + name + " */ f(\"" + name + "\");",
         "#define M " + name, "#include \"k.cuh\"", "#include <cuda_fp16.h>",
         "cuda::std::min(1, 2);", name.substr(0, 3) + "\\" + end + name.substr(3) + ";",
         "RT(Malloc);",
         "#if __CUDA_ARCH__ >= 800 && CUDART_VERSION > 11000" + end + name + ";" + end + "#endif",
         "#ifdef __CUDA_ARCH__" + end + "#endif",
         "#if __CUDA_ARCH__ >= 800" + end + "asm(\"tcgen05.fence;\");" + end + "#else" + end +
             "g();" + end + "#endif"});
  };
  for (int i = 0; i < 25; ++i)
    code.append(line(pick(names))).append(end);
  return code;
}

TEST_F(WayBack, ThereAndBackGivesTheSameBytesAndAgainChangesNothing) {
  const RuleSet rules;
  std::map<llvm::StringRef, int> rows;
  for (const Rule &rule : rules.rows())
    ++rows[rule.musa];
  std::vector<std::string> names;
  for (const Rule &rule : rules.rows())
    if (rule.renames() && rule.kind <= RuleKind::Macro && rows[rule.musa] == 1 &&
        !rule.cuda.contains(':') && rule.scopes.empty())
      names.push_back(rule.cuda.str());
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Files original{{"a.cu", randomCode(random, names)},
                         {"sub/b.cpp", randomCode(random, names)},
                         {"k.cuh", "#define RT(op) cuda##op\n"},
                         {"link.cu", "-> a.cu"}};
    portTree(original);
    ASSERT_NE(readFiles("out").at("a.mu"), original.at("a.cu"));
    EXPECT_EQ(musaport({"translate", "out", "--diff"}).out, "");
    fs::remove_all("back");
    ASSERT_TRUE(succeeded(musaport({"translate", "out", "-d", "m2c", "-o", "back"})));
    EXPECT_EQ(readFiles("back"), original);
    EXPECT_EQ(musaport({"translate", "back", "-d", "m2c", "--diff"}).out, "");
    if (seed % 2 == 0) {
      musaport({"translate", "out", "-d", "m2c", "-i"});
    } else {
      writeFiles(".", {{"patch", musaport({"translate", "out", "-d", "m2c", "--diff"}).out}});
      EXPECT_TRUE(
          succeeded(execute({"git", "-C", "out", "apply", "--whitespace=nowarn", "../patch"})));
    }
    EXPECT_EQ(readFiles("out"), original);
  }
}

using WayBackWithNvcc = CudaTest;

TEST_F(WayBackWithNvcc, LoweredPtxStillCompiles) {
  portCode("__global__ void k(unsigned *p) { asm(\"add.f16x2 %0, %0, %0;\" : \"+r\"(*p)); }\n");
  ASSERT_TRUE(succeeded(musaport({"translate", "out", "-d", "m2c", "-o", "back"})));
  EXPECT_TRUE(succeeded(execute({MUSAPORT_NVCC, "-ccbin", MUSAPORT_CXX, "-ptx", "back/a.cu"})));
}

} // namespace
} // namespace musaport::test
