#include "base/read_file.h"
#include "harness/scratch.h"

namespace musaport::test {
namespace {

class RuleFormat2 : public ScratchTest {
protected:
  static Outcome portWith(const std::string &lines, const Files &files,
                          std::vector<std::string> options = {}) {
    writeFiles(".", {{"my.rules", "format 2\n" + lines}});
    options.insert(options.end(), {"--rules", "my.rules"});
    return portTree(files, options);
  }
};

TEST_F(RuleFormat2, ARowHoldsForItsTargetsAndTheEarlierOneElsewhere) {
  const std::string rows = "function cudaFree musaFree unlisted ours targets=mp_21,mp_22 Test it.\n"
                           "pattern ab* - unsupported ours targets=mp_21 Not there.\n";
  const Files files{{"a.cu", "cudaFree(p);\nabc();"}};
  EXPECT_THAT(portWith(rows, files).findings(), IsEmpty());
  EXPECT_EQ(readFile("out/a.mu"), "musaFree(p);\nabc();");
  EXPECT_THAT(portWith(rows, files, {"--target", "mp_22"}).findings(),
              ElementsAre("1:1 unlisted-api"));
  const Outcome oldest = portWith(rows, files, {"--target", "mp_21"});
  EXPECT_THAT(oldest.findings(), ElementsAre("1:1 unlisted-api", "2:1 unsupported-api"));
  EXPECT_THAT(oldest.err, HasSubstr("exist in MUSA. Test it."));
}

TEST_F(RuleFormat2, TheSdkLineChoosesRowsAndTheVersionThatGuardsSee) {
  const std::string rows = "function ours newer attested e sdk>=4.3\n"
                           "function ours middle attested e sdk>=4 sdk<4.3\n";
  const Files files{
      {"a.cu",
       "ours();\n#if CUDART_VERSION >= 12000\nnew_path();\n#else\n#error too old\n#endif\n"},
      {"CMakeLists.txt", "find_package(CUDAToolkit)\nset(v ${CUDAToolkit_VERSION})\n"}};
  EXPECT_THAT(portWith(rows, files).err, Not(HasSubstr("#error")));
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("newer();"));
  EXPECT_THAT(readFile("out/CMakeLists.txt"), HasSubstr("12.8.0"));
  EXPECT_THAT(portWith(rows + "sdk 4.2.1\n", files).err, HasSubstr("gets has #error"));
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("middle();"));
  EXPECT_THAT(readFile("out/CMakeLists.txt"), HasSubstr("11.8.0"));
  portWith("sdk 3.1\n" + rows, files);
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("ours();"));
}

TEST_F(RuleFormat2, AScopedNameIsRenamedOnlyAsAMemberOfItsNamespace) {
  // A `?` marks each name that is to change.
  const std::string marked = "void a() { lib::gpu::?(); ::lib::gpu::?(); get(); other::get(); }\n"
                             "void b() { using namespace lib::gpu; ?(); x.get(); ::get(); }\n"
                             "void c() { get(); gpu::get(); }\n"
                             "namespace g = lib::gpu; namespace h = g;\n"
                             "void d() { g::?(); h::?(); alt::?(); }\n"
                             "namespace lib { void e() { gpu::?(); get(); } }\n"
                             "namespace lib::gpu::detail { int f = ?(); }\n"
                             "using namespace lib;\n#define CALL gpu::?()\n";
  const auto spelled = [&](const std::string &name) {
    std::string text;
    for (const char c : marked)
      text += c == '?' ? name : std::string(1, c);
    return text;
  };
  const std::string row = "function get fetch attested ours in=lib::gpu,alt\n";
  portWith(row, {{"a.cu", spelled("get")}});
  EXPECT_EQ(readFile("out/a.mu"), spelled("fetch"));
  EXPECT_EQ(musaport({"translate", "-t", "-d", "m2c", "out/a.mu", "--rules", "my.rules"}).out,
            spelled("get"));
  EXPECT_THAT(musaport({"explain", "get", "--rules", "my.rules"}).out, HasSubstr("lib::gpu,alt"));

  portWith(row, {{"a.cu", "int get();\nusing namespace alt;\nint x = get() + alt::get();"}});
  EXPECT_EQ(readFile("out/a.mu"),
            "int get();\nusing namespace alt;\nint x = get() + alt::fetch();");
}

TEST_F(RuleFormat2, OneLibraryLineServesBuildFilesStringsAndCopiedFiles) {
  const Outcome port = portWith("library cufancy mufancy\n",
                                {{"Makefile", "LIBS = -lcufancy\n"},
                                 {"a.cpp", "void *h = dlopen(\"libcufancy.so.1\", 0);\n"},
                                 {"b.py", "lib = load('libcufancy.so')\n"}});
  EXPECT_EQ(readFile("out/Makefile"), "LIBS = -lmufancy\n");
  EXPECT_THAT(port.findings(), ElementsAre("1:18 api-in-string", "1:13 unported-file"));
}

TEST_F(RuleFormat2, UsersAddToListsSizesAndPolyfills) {
  const Outcome port =
      portWith("list stops-program die_*  # ours\nsize Tile 1024\npolyfill j0f my_j0f\n",
               {{"a.cu", "__global__ void k(float *p) {\n\n"
                         "#if __CUDA_ARCH__ >= 1000\n*p = 1;\n#else\ndie_now();\n#endif\n"
                         "*p = j0f(*p); }\nvoid f() { cudaFuncSetAttribute(k, "
                         "cudaFuncAttributeMaxDynamicSharedMemorySize, 200 * sizeof(Tile)); }\n"}},
               {"--polyfill"});
  EXPECT_THAT(port.err, HasSubstr("asks for 204800 bytes"));
  EXPECT_THAT(port.err, HasSubstr("gives up with die_now()"));
  EXPECT_THAT(readFile("out/a.mu"), HasSubstr("*p = my_j0f(*p);"));
}

TEST_F(RuleFormat2, InFormat1AQualifierIsAdvice) {
  writeFiles(".", {{"old.rules", "function ours mine attested e targets=mp_21 is our note\n"}});
  EXPECT_THAT(portTree({{"a.cu", "ours();"}}, {"--rules", "old.rules"}).err,
              HasSubstr("'mine'. targets=mp_21 is our note"));
}

TEST_F(RuleFormat2, ABadLineIsAnErrorWithFileAndLine) {
  const Files causes{
      {"function a b attested e targets=sm_90", "'targets=' takes mp_21"},
      {"function a b attested e target=mp_21", "unknown qualifier 'target=mp_21'"},
      {"function a b attested e sdk<=5.2", "unknown qualifier 'sdk<=5.2'"},
      {"function a b attested e sdk>=new", "'new' is not a version"},
      {"function a b attested e in=a.b", "'a.b' is not an identifier"},
      {"header a.h b.h attested e in=n", "'in=' is for a function"},
      {"sdk 50200", "'50200' is not a version"},
      {"library cudnn", "expected three fields"},
      {"list stop x", "unknown list 'stop'"},
      {"list stops-program x[", "bad pattern 'x['"},
      {"size half two", "'two' is not a number of bytes"},
      {"polyfill f g()", "'g()' is not an identifier"},
      {"number-format fp4 __nv_fp4*", "a number format needs advice"},
  };
  for (const auto &[line, cause] : causes) {
    writeFiles(".", {{"my.rules", "format 2\n" + line}, {"a.cu", ""}});
    const Outcome outcome = musaport({"translate", "a.cu", "--rules", "my.rules"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("my.rules:2: " + cause));
  }
}

} // namespace
} // namespace musaport::test
