#include "harness/scratch.h"

namespace musaport::test {
namespace {

using Includes = ScratchTest;

TEST_F(Includes, HasIncludeAndOddSpellings) {
  EXPECT_EQ(
      portCode("#if __has_include(<cuda_fp8.h>) && __has_include(\"nccl.h\")\n"
               "# /**/ include \\\n <cuda/std/limits>\n#include <a//b.h> // "
               "cudaFree\n#endif\ncudaFree(p);")
          .out,
      "#if __has_include(<musa_fp8.h>) && __has_include(\"mccl.h\")\n"
      "# /**/ include \\\n <musa/std/limits>\n#include <a//b.h> // cudaFree\n#endif\nmusaFree(p);");
}

TEST_F(Includes, RenamedFilesAreFoundWithoutFlags) {
  portTree({{"include/lib/k.cuh", ""},
            {"src/a.cu",
             "#include <lib/k.cuh>\n#include \"..\\include\\lib\\k.cuh\"\n#include <b/k.cuh>\n"}});
  EXPECT_EQ(readFiles("out")["src/a.mu"],
            "#include <lib/k.muh>\n#include \"..\\include\\lib\\k.muh\"\n#include <b/k.cuh>\n");
}

TEST_F(Includes, IncludeFoldersDecideWhoseHeaderItIs) {
  Files tree{{"compat/cuda.h", ""}, {"a.cu", "#include \"cuda.h\"\n"}};
  EXPECT_THAT(portTree(tree).findings(), ElementsAre("1:10 ambiguous-include"));
  EXPECT_EQ(readFiles("out")["a.mu"], "#include \"musa.h\"\n");

  EXPECT_THAT(portTree(tree, {"-Iin/compat"}).findings(), IsEmpty());
  EXPECT_EQ(readFiles("out")["a.mu"], "#include \"cuda.h\"\n");

  tree["compile_flags.txt"] = "\xEF\xBB\xBF-I\r\ncompat\r\n-std=c++17\r\n";
  portTree(tree);
  EXPECT_EQ(readFiles("out")["a.mu"], "#include \"cuda.h\"\n");
}

TEST_F(Includes, AnInstalledToolkitIsNotTheUsersOwn) {
  writeFiles("toolkit", {{"cuda.h", ""}, {"cuda_runtime_api.h", ""}});
  portTree({{"a.cu", "#include <cuda.h>\n"}}, {"-I", "toolkit"});
  EXPECT_EQ(readFiles("out")["a.mu"], "#include <musa.h>\n");
}

TEST_F(Includes, ANewNameThatReachesAnOwnFileIsReported) {
  EXPECT_THAT(portTree({{"musa.h", ""}, {"a.cu", "#include \"cuda.h\"\n"}}).findings(),
              ElementsAre("1:10 name-collision"));
}

TEST_F(Includes, IncludedFilesOfAnyExtensionAreTranslated) {
  portTree({{"a.cu", "#include \"ops.def\"\n#include <version>\n"},
            {"ops.def", "#include \"more.tbl\"\n"},
            {"more.tbl", "cudaFree"},
            {"other.def", "cudaFree"},
            {"version", "cudaFree"}});
  Files out = readFiles("out");
  EXPECT_EQ(out["more.tbl"], "musaFree");
  EXPECT_EQ(out["other.def"], "cudaFree");
  EXPECT_EQ(out["version"], "cudaFree");
}

TEST_F(Includes, AHeaderOutsideTheInputsKeepsItsName) {
  writeFiles(".", {{"a.cu", "#include \"k.cuh\"\n"}, {"k.cuh", ""}});
  const Outcome port = musaport({"translate", "-t", "a.cu"});
  EXPECT_EQ(port.out, "#include \"k.cuh\"\n");
  EXPECT_THAT(port.findings(), ElementsAre("1:10 unported-include"));
}

TEST_F(Includes, LinksFollowRenamedFiles) {
  const Files tree{{"real/k.cuh", ""},
                   {"k.cuh", "-> real/k.cuh"},
                   {"alias.h", "-> k.cuh"},
                   {"linked", "-> real"},
                   {"loop", "-> loop"},
                   {"absolute.cuh", "-> " + fs::absolute("in/real/k.cuh").native()},
                   {"a.cu", "#include \"k.cuh\"\n#include \"linked/k.cuh\"\n"}};
  const Files want{{"real/k.muh", ""},
                   {"k.muh", "-> real/k.muh"},
                   {"alias.h", "-> k.muh"},
                   {"linked", "-> real"},
                   {"loop", "-> loop"},
                   {"absolute.muh", "-> real/k.muh"},
                   {"a.mu", "#include \"k.muh\"\n#include \"linked/k.muh\"\n"}};
  portTree(tree);
  EXPECT_EQ(readFiles("out"), want);

  writeFiles(".", {{"port.patch", musaport({"translate", "in", "--diff"}).out}});
  fs::copy("in", "patched", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  EXPECT_EQ(execute({"git", "-C", "patched", "apply", "../port.patch"}).status, 0);
  EXPECT_EQ(readFiles("patched"), want);

  musaport({"translate", "in", "-i"});
  EXPECT_EQ(readFiles("in"), want);
}

TEST_F(Includes, ALinkOutOfTheTreeIsKeptAndReported) {
  writeFiles(".", {{"elsewhere.cuh", "cudaFree"}});
  EXPECT_THAT(portTree({{"k.cuh", "-> ../elsewhere.cuh"}}).findings(),
              ElementsAre("1:1 unported-file"));
  EXPECT_EQ(readFiles("out"), (Files{{"k.cuh", "-> ../elsewhere.cuh"}}));
}

using ManyNamesakes = ScratchTest;

TEST_F(ManyNamesakes, AreToldApartByTheFoldersThatAnIncludeNames) {
  Files files{{"kept/b/x.cuh", ""}};
  for (int i = 0; i < 40; ++i)
    files["lib" + std::to_string(i) + "/a/x.cuh"] = "";
  const auto includes = [](const std::string &extension) {
    return "#include <lib7/a/x." + extension + ">\n#include \"../../a/./x." + extension +
           "\"\n#include <b/x.cuh>\n#include <ib7/a/x.cuh>\n#include <x.cuh>\n";
  };
  files["src/m.cu"] = includes("cuh");
  EXPECT_THAT(portTree(files, {"--exclude", "kept"}).findings(),
              ElementsAre("4:10 unported-include", "5:10 ambiguous-include"));
  EXPECT_EQ(readFiles("out")["src/m.mu"], includes("muh"));
}

} // namespace
} // namespace musaport::test
