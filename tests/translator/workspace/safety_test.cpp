#include "base/read_file.h"
#include "fuzz/targets.h"
#include "harness/cuda.h"
#include "harness/texts.h"

#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <thread>

namespace musaport::test {
namespace {

using Safety = ScratchTest;

/// Each file's port depends on others, so a half-ported tree would be finished wrongly.
Files interlockedTree() {
  Files files{
      {"z.cuh", "#define RT(op) cuda##op\n#if __CUDA_ARCH__ >= 800\n#define FAST\n#endif\n"},
      {"link.cuh", "-> z.cuh"},
      {"Makefile", "a: 0.cu\n\tnvcc 0.cu\n"}};
  for (int i = 0; i < 30; ++i)
    files[std::to_string(i) + (i % 2 == 0 ? ".cu" : "/b.cpp")] =
        "#include \"z.cuh\"\n__device__ void f() { RT(Free)(0);\n#ifdef FAST\n"
        "asm(\"tcgen05.fence;\");\n#else\ng();\n#endif\n}\n";
  return files;
}

/// True if the kill came before the end.
bool runAndKill(std::vector<const char *> command, std::chrono::steady_clock::duration delay) {
  command.insert(command.begin(), MUSAPORT_PROGRAM);
  command.push_back(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    // A killed program cannot remove its temporary folder, so that goes in the test's own.
    setenv("TMPDIR", ".", 1);
    execv(MUSAPORT_PROGRAM, const_cast<char **>(command.data()));
    _exit(1);
  }
  std::this_thread::sleep_for(delay);
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status);
}

TEST_F(Safety, KillsAtRandomMomentsLoseNothing) {
  const Files original = interlockedTree();
  // Without Clang, more of the kills fall on the writing.
  portTree(original, {"--no-semantic"});
  const Files expected = readFiles("out");
  const auto start = std::chrono::steady_clock::now();
  execute({MUSAPORT_PROGRAM, "translate", "-i", "in", "--no-semantic"});
  // Only the scale of the delays: no expectation depends on it.
  const auto whole = std::chrono::steady_clock::now() - start;
  std::mt19937 random(std::size(expected));
  for (int kills = 0; kills < 120;) {
    const bool isInPlace = kills < 100;
    fs::remove_all("in");
    fs::remove_all("out");
    writeFiles("in", original);
    const auto command = isInPlace ? std::vector{"translate", "in", "-i", "--no-semantic"}
                                   : std::vector{"translate", "in", "-o", "out", "--no-semantic"};
    kills += runAndKill(command, whole * static_cast<int>(random() % 1000) / 1000) ? 1 : 0;
    const char *folder = isInPlace ? "in" : "out";
    for (const auto &[name, text] : fs::exists(folder) ? readFiles(folder) : Files())
      ASSERT_TRUE(name.find(".musaport-") != std::string::npos ||
                  (original.contains(name) && original.at(name) == text) ||
                  expected.at(name) == text)
          << name;
    ASSERT_TRUE(succeeded(musaport({command.begin(), command.end()})));
    ASSERT_EQ(readFiles(folder), expected);
    const auto isLeftOver = [](const fs::path &path) {
      return path != "./in" && path != "./out" && !path.native().starts_with("./musaport-");
    };
    ASSERT_TRUE(llvm::none_of(fs::directory_iterator("."), isLeftOver));
  }
}

TEST_F(Safety, AMergeThatIsKilledGivesTheSameOnceItIsRunAgain) {
  const auto version = [](const char *top, const char *middle, const char *extension) {
    Files files;
    for (int i = 0; i < 12; ++i)
      files[std::to_string(i) + extension] =
          top + ("\nint a;\nint own" + std::to_string(i)) + ";\nint b;\n" + middle + "\nint c;\n";
    return files;
  };
  // Files 0 to 3 merge, 4 and 5 conflict, and 3 is renamed too.
  Files edits = version("int top;", "int mine;", ".mu");
  std::erase_if(edits, [](const auto &file) { return std::stoi(file.first) > 5; });
  Files later = version("int newTop;", "int middle;", ".cu");
  for (const char *name : {"4.cu", "5.cu"})
    later[name] = version("int top;", "int theirs;", ".cu")[name];
  later["moved.cu"] = later.extract("3.cu").mapped();
  const auto prepare = [&] {
    fs::remove_all("in");
    fs::remove_all("out");
    portTree(version("int top;", "int middle;", ".cu"), {"--no-semantic"});
    writeFiles("out", edits);
    fs::remove("in/3.cu");
    writeFiles("in", later);
  };
  const std::vector command{"translate", "in", "-o", "out", "--merge"};
  prepare();
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(execute({MUSAPORT_PROGRAM, "translate", "in", "-o", "out", "--merge"}).status, 1);
  const auto whole = std::chrono::steady_clock::now() - start;
  const Files expected = readFiles("out");
  ASSERT_EQ(expected.at("moved.mu"), "int newTop;\nint a;\nint own3;\nint b;\nint mine;\nint c;\n");
  std::mt19937 random(std::size(expected));
  for (int kills = 0; kills < 25;) {
    prepare();
    kills += runAndKill(command, whole * static_cast<int>(random() % 1000) / 1000) ? 1 : 0;
    ASSERT_EQ(musaport({command.begin(), command.end()}).status, 1);
    Files merged = readFiles("out");
    // The edit reaches its new place before the old file goes, so a kill can leave both.
    if (merged.contains("3.mu") && merged["3.mu"] == edits["3.mu"])
      merged.erase("3.mu");
    ASSERT_EQ(merged, expected);
  }
}

TEST_F(Safety, AWriteThatRunsOutOfRoomDamagesNothing) {
  const Files original{{"big.cu", repeated("cudaFree(p);\n", 1000)},
                       {"small.cu", "cudaFree(p);\n"}};
  portTree(original);
  const Files expected = readFiles("out");
  fs::remove_all("out");
  for (const auto &[options, folder] : {std::pair{"-o out", "out"}, std::pair{"-i", "in"}}) {
    const std::string command = std::string("\"$0\" translate in ") + options;
    const Outcome full = execute({"bash", "-c", "ulimit -f 4; " + command, MUSAPORT_PROGRAM});
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.err, HasSubstr("big.mu: cannot write"));
    EXPECT_EQ(readFile("in/big.cu"), original.at("big.cu"));
    EXPECT_FALSE(fs::exists(fs::path(folder) / "big.mu"));
    EXPECT_TRUE(succeeded(execute({"bash", "-c", command, MUSAPORT_PROGRAM})));
    EXPECT_EQ(readFiles(folder), expected);
  }
}

TEST_F(Safety, AReadOnlyFolderIsNamedAndFinishedLater) {
  portTree(interlockedTree());
  fs::permissions("in/1", fs::perms::owner_read | fs::perms::owner_exec);
  std::vector<std::string> command{MUSAPORT_PROGRAM, "translate", "-i", "in"};
  if (geteuid() == 0) {
    command.insert(command.begin(), {"setpriv", "--bounding-set", "-dac_override"});
    if (execute({"setpriv", "--bounding-set", "-dac_override", "mkdir", "in/1/x"})
            .err.find("in/1/x") == std::string::npos)
      GTEST_SKIP() << "root can write anywhere here";
  }
  const Outcome outcome = execute(command);
  fs::permissions("in/1", fs::perms::owner_all);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("1/b.cpp: cannot write"));
  EXPECT_EQ(readFile("in/z.cuh"), interlockedTree().at("z.cuh"));
  EXPECT_TRUE(succeeded(execute(command)));
  EXPECT_EQ(readFiles("in"), readFiles("out"));
}

TEST_F(Safety, AFilePastALimitIsRefusedAndTheOthersAreFinished) {
  const std::map<std::string, std::string> causes{
      {"nests conditionals more than 256 deep", repeated("#if __CUDA_ARCH__ > 1\n", 257)},
      {"nests brackets more than 2048 deep", std::string(2049, '(')},
      {"its line 2 is longer than 16 MiB", "\n" + std::string((16U << 20U) + 1, ' ')},
      {"is larger than 64 MiB", std::string((64U << 20U) + 1, '\n')}};
  for (const auto &[cause, text] : causes) {
    fs::remove_all("out");
    writeFiles("in", {{"bad.cu", text},
                      {"good.cu", repeated("#if 1\n", 256) + "cudaFree" + std::string(2048, '(')}});
    const Outcome outcome = musaport({"translate", "in", "-o", "out"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("in/bad.cu: " + cause));
    EXPECT_THAT(readFiles("out"), ElementsAre(testing::Pair("good.mu", HasSubstr("musaFree"))));
  }
}

TEST_F(Safety, LoopsFifosAndCyclesNeitherHangNorLeadOutside) {
  writeFiles(".", {{"outside/x.cu", "cudaFree"},
                   {"in/away", "-> ../outside"},
                   {"in/x.cu", "-> ../outside/x.cu"},
                   {"in/loop", "-> loop"},
                   {"in/up", "-> ."},
                   {"in/musaport_support", "-> ../outside"},
                   {"in/a.cuh", "#include \"b.cuh\"\n#include \"pipe.h\"\n#include \"loop\"\n#if "
                                "__CUDA_ARCH__ > 1\n#endif\n"},
                   {"in/b.cuh", "struct S {\n#include \"a.cuh\"\n};\n"}});
  for (const char *name : {"in/pipe.h", "in/musaport.json", "in/Makefile", "in/compile_flags.txt"})
    ASSERT_EQ(mkfifo(name, S_IRWXU), 0);
  for (const char *option : {"-oout", "-i"})
    EXPECT_THAT(musaport({"translate", "in", option}).err,
                HasSubstr("musaport_support: is a link"));
  EXPECT_EQ(readFiles("outside"), (Files{{"x.cu", "cudaFree"}}));
}

TEST_F(Safety, TheFuzzCorpusAndSeededMutationsOfItAreSurvived) {
  const Files corpus = readFiles(sourceFolder() / "tests/fuzz/corpus");
  ASSERT_GE(corpus.size(), 8);
  std::mt19937 random(corpus.size());
  for (const auto &[name, text] : corpus) {
    const std::string target = fs::path(name).parent_path();
    for (int i = 0; i < 100; ++i) {
      const std::string input = i == 0 ? text : mutated(text, random);
      EXPECT_NO_THROW(fuzz(target, input, fs::current_path())) << input;
    }
  }
}

} // namespace
} // namespace musaport::test
