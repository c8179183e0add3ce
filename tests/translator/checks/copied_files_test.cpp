// Files that are no plain sources, but depend on what the port changes.

#include "base/read_file.h"
#include "harness/scratch.h"

namespace musaport::test {
namespace {

using CopiedFiles = ScratchTest;

TEST_F(CopiedFiles, ABindingGetsOneWarningAndStays) {
  for (const auto &[name, text] :
       Files{{"a.go", "// #cgo LDFLAGS: -lcudart\n// #include <cuda_runtime.h>\nimport \"C\"\n"},
             {"a.rs", "extern \"C\" { fn cudaMalloc(p: *mut u8); fn cudaFree(p: *mut u8); }\n"},
             {"a.f90", "function f() bind(c, name=\"cudaMalloc\")\n"},
             {"b.F90", "  USE CUBLAS_V2\n"},
             {"a.cuf", "attributes(global) subroutine k()\n"},
             {"a.pxd", "cdef extern from \"cuda_runtime.h\":\n"},
             {"a.py", "driver = ctypes.CDLL(\"libcuda.so.1\")\n"},
             {"b.rb", "text = open('src/k.cuh').read()\n"},
             {"c.py", "import pycuda.driver\n"},
             {"a.i", "%include \"k.cuh\"\n"}}) {
    const Outcome outcome = portTree({{name, text}, {"src/k.cuh", ""}});
    EXPECT_THAT(outcome.findings(), ElementsAre(testing::EndsWith(" unported-file"))) << name;
    EXPECT_EQ(readFile("out/" + name), text);
  }
}

TEST_F(CopiedFiles, ProseAndCommentsGetNone) {
  const std::string prose = "Call cudaMalloc, include cuda.h and link with -lcudart.\n";
  EXPECT_THAT(portTree({{"guide.md", prose},
                        {"NOTES", prose},
                        {"a.py", "# " + prose + "\"\"\"\n" + prose + "\"\"\"\nx = 'other.cu'\n"},
                        {"a.rs", "// " + prose + "fn cudaMine() {}\n"}})
                  .findings(),
              IsEmpty());
}

TEST_F(CopiedFiles, AnExcludedSourceLosesARenamedHeader) {
  const Files files{{"old/a.cpp", "#include \"../k.cuh\"\n#include \"own.cuh\"\n"},
                    {"old/own.cuh", ""},
                    {"k.cuh", ""}};
  EXPECT_THAT(portTree(files, {"--exclude", "old"}).findings(),
              ElementsAre("1:10 unported-include"));
  EXPECT_THAT(portTree(files, {"--exclude", "old", "--keep-extensions"}).findings(), IsEmpty());
}

TEST_F(CopiedFiles, ATemplateIsPortedAroundItsPlaceholders) {
  const Outcome outcome =
      portTree({{"k.cu.j2", "{% if cudaFree %}\nvoid f_{{ cudaMalloc }}() { cudaFree(0); }\n"},
                {"c.h.in", "#include <cuda.h>\nint v = @CUDA_VERSION@;\n"}});
  EXPECT_EQ(readFile("out/k.cu.j2"),
            "{% if cudaFree %}\nvoid f_{{ cudaMalloc }}() { musaFree(0); }\n");
  EXPECT_EQ(readFile("out/c.h.in"), "#include <musa.h>\nint v = @CUDA_VERSION@;\n");
  EXPECT_THAT(outcome.findings(), ElementsAre("2:9 unported-file", "1:1 unported-file"));
}

TEST_F(CopiedFiles, OnlyAnInstalledHeaderIsToldOfItsSupportHeaders) {
  const std::string guarded = "#if __CUDA_ARCH__ >= 800\nint a;\n#endif\n";
  for (const auto &[name, text] :
       Files{{"CMakeLists.txt", "install(DIRECTORY include/ DESTINATION include)\n"},
             {"Makefile", "install:\n\tcp include/api.h /usr/include\n"}}) {
    const Outcome outcome =
        portTree({{name, text}, {"include/api.h", guarded}, {"src/inner.h", guarded}});
    EXPECT_THAT(outcome.findings(), ElementsAre("1:1 support-header")) << name;
    EXPECT_THAT(outcome.err, HasSubstr("api.h:1:1"));
  }
}

} // namespace
} // namespace musaport::test
