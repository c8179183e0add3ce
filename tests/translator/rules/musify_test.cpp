#include "base/read_file.h"
#include "harness/cuda.h"

namespace musaport::test {
namespace {

class Musify : public ScratchTest {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    fs::create_symlink(MUSAPORT_PROGRAM, "musify-text");
    writeFiles(".", {{"a.cu", before}, {"k.cuh", ""}});
  }
  static Outcome musify(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "./musify-text");
    return execute(arguments);
  }

  static constexpr const char *before = "#include \"k.cuh\"\nint a = cudaFree(own);\n";
  static constexpr const char *after = "#include \"k.cuh\"\nint a = musaFree(own);\n";
};

TEST_F(Musify, CreatesFileMtByDefault) {
  for (const std::vector<std::string> &command :
       {std::vector<std::string>{"a.cu"}, {"-c", "a.cu"}, {"--create", "--", "a.cu"}}) {
    EXPECT_EQ(musify(command).status, 0);
    EXPECT_EQ(readFile("a.cu.mt"), after);
    EXPECT_EQ(readFile("a.cu"), before);
    fs::remove("a.cu.mt");
  }
  EXPECT_EQ(musify({"-i", "--"}).status, 0);
}

TEST_F(Musify, PrintsOrRewritesAndRenamesNothing) {
  EXPECT_EQ(musify({"-t", "a.cu"}).out, after);
  EXPECT_EQ(musify({"--terminal", "a.cu"}).out, after);
  for (const char *option : {"-i", "--inplace"}) {
    writeFiles(".", {{"a.cu", before}, {"-odd.txt", "cudaFree"}});
    EXPECT_EQ(musify({option, "--", "a.cu", "k.cuh", "-odd.txt"}).status, 0);
    EXPECT_EQ(readFile("a.cu"), after);
    EXPECT_EQ(readFile("-odd.txt"), "musaFree");
    EXPECT_TRUE(fs::exists("k.cuh"));
  }
}

TEST_F(Musify, KeepsGuardsWithoutANewFile) {
  writeFiles(
      "src",
      {{"g.cu", "#if __CUDA_ARCH__ >= 900\nnewer\n#elif __CUDA_ARCH__ >= 800\nright\n#endif\n"}});
  ASSERT_EQ(musify({"-i", "src/g.cu"}).status, 0);
  const Files once = readFiles("src");
  EXPECT_EQ(once.size(), 1);
  EXPECT_THAT(execute({MUSAPORT_CXX, "-E", "-P", "-xc++", "-D__MUSA_ARCH__=220", "src/g.cu"}).out,
              testing::EndsWith("right\n"));
  musify({"-i", "src/g.cu"});
  EXPECT_EQ(readFiles("src"), once);
}

TEST_F(Musify, Direction) {
  writeFiles(".", {{"b.cu", after}});
  EXPECT_EQ(musify({"-t", "-d", "m2c", "b.cu"}).out, before);
  EXPECT_EQ(musify({"-t", "--direction=c2m", "a.cu"}).out, after);
  EXPECT_EQ(musify({"-d", "up", "a.cu"}).status, 2);
}

TEST_F(Musify, MappingsAddToTheRulesOrReplaceThem) {
  writeFiles(".", {{"one.json", "\xEF\xBB\xBF{\r\n\"own\": \"ours\"\r\n}\r\n"},
                   {"two.json", R"({"int": "long"})"}});
  EXPECT_THAT(musify({"-t", "-m", "one.json", "two.json", "--", "a.cu"}).out,
              HasSubstr("long a = musaFree(ours);"));
  EXPECT_THAT(musify({"-t", "--clear-mapping", "--mapping", "one.json", "a.cu"}).out,
              HasSubstr("int a = cudaFree(ours);"));
  writeFiles(".", {{"b.cpp", "musaFree(ours);"}});
  EXPECT_EQ(musaport({"translate", "-t", "-d", "m2c", "-m", "one.json", "b.cpp"}).out,
            "cudaFree(own);");
}

TEST_F(Musify, KeysNeedNotBeIdentifiers) {
  writeFiles(
      ".",
      {{"m.json",
        R"json({"at::cuda::f": "g", "at::cuda": "at::musa", "cudnn.h": "mudnn.h", "ATen/cuda/": "tm/",
                                  ".is_cuda()": ".is_musa()", "\"cuda\"": "\"musa\"", "__CUDA_ARCH__": "__MUSA_ARCH__"})json"},
       {"b.cpp", "#include <cudnn.h>\n#include <ATen/cuda/X.h>\n"
                 "at::cuda::f(at::cuda::fn, x.is_cuda(), \"cuda\", \"at::cuda\"); // at::cuda\n"}});
  const Outcome outcome = musify({"-t", "-m", "m.json", "b.cpp"});
  EXPECT_EQ(outcome.out, "#include <mudnn.h>\n#include <tm/X.h>\n"
                         "g(at::musa::fn, x.is_musa(), \"musa\", \"at::cuda\"); // at::cuda\n");
  EXPECT_THAT(outcome.findings(), IsEmpty());
  writeFiles(".", {{"b.cpp", "#if __CUDA_ARCH__ >= 800\n#endif\n"}});
  EXPECT_THAT(musify({"-t", "--clear-mapping", "-m", "m.json", "b.cpp"}).out,
              HasSubstr("#if MUSAPORT_CUDA_ARCH >= 800"));
}

TEST_F(Musify, ABadMappingIsNamed) {
  writeFiles(".", {{"m.json", R"({"a": ["b"]})"}});
  const Outcome outcome = musify({"-m", "m.json", "a.cu"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("m.json: the value of 'a' is not a string"));
}

TEST_F(Musify, LogLevels) {
  writeFiles(".", {{"b.cu", "#ifdef __CUDACC_RDC__\ncudaFrob(nvmlInit);\n#endif\n"}});
  EXPECT_THAT(musify({"-l", "DEBUG", "b.cu"}).err, HasSubstr("b.cu: 1 edit\n"));
  EXPECT_EQ(musify({"-l", "INFO", "b.cu"}).findings().size(), 3);
  EXPECT_EQ(musify({"--log-level", "warning", "b.cu"}).findings().size(), 2);
  EXPECT_EQ(musify({"-l", "ERROR", "b.cu"}).findings().size(), 1);
  EXPECT_EQ(musify({"-l", "CRITICAL", "b.cu"}).err, "");
  EXPECT_EQ(musify({"-l", "LOUD", "b.cu"}).status, 2);
}

} // namespace
} // namespace musaport::test
