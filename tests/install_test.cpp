#include "base/read_file.h"
#include "support/cuda.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

using Install = CudaTest;
using Manual = ScratchTest;

TEST_F(Install, RunsFromAnyPrefixWithoutLlvm) {
  ASSERT_TRUE(
      succeeded(execute({MUSAPORT_CMAKE, "--install", MUSAPORT_BUILD_DIR, "--prefix", "first"})));
  fs::rename("first", "moved here");
  for (const auto &entry : fs::recursive_directory_iterator("moved here"))
    EXPECT_THAT(entry.is_symlink() ? fs::read_symlink(entry).native() : "",
                Not(testing::AnyOf(HasSubstr("/shim/"), HasSubstr("llvm-"))));
  const std::string program = "moved here/bin/musaport";
  EXPECT_THAT(
      execute({"ldd", program, program + "-clang"}).out,
      testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("LLVM")), Not(HasSubstr("libclang"))));
  EXPECT_THAT(execute({program, "toolkit"}).out, HasSubstr("moved here/lib/musaport"));
  writeFiles(
      "in",
      {{"a.cu", "#include <cuda_fp16.h>\n__global__ void k(__half *p) { *p = hsqrt(*p); }\n"}});
  const Outcome ported = execute({program, "translate", "in", "--semantic"});
  EXPECT_THAT(ported.err, HasSubstr("1 parsed, 0 parsed with errors"));
  EXPECT_TRUE(succeeded(execute({program, "check", "in"})));
  EXPECT_TRUE(succeeded(execute({program, "verify", "in", "in_musa"})));
  // The system's own folders hold no nvcc, unless CUDA came as one of its packages.
  const Outcome run = execute({"env", "-i", "PATH=/usr/bin:/bin", program, "run",
                               sourceFolder() / "samples/int8_dot.cu", "-o", "kept"});
  EXPECT_THAT(run.out, HasSubstr("PASSED")) << run.err;
  EXPECT_THAT(execute({"ldd", "kept/int8_dot.out"}).out,
              testing::AllOf(HasSubstr("moved here/lib/musaport-cpu/lib/libmusart.so"),
                             Not(HasSubstr("cudart"))));
}

TEST_F(Install, FetchContentGivesTheShimAndNeedsNoLlvm) {
  writeFiles(".", {{"main.mu", "#include <musa_runtime.h>\nint main() { return musaSuccess; }\n"},
                   {"CMakeLists.txt",
                    "cmake_minimum_required(VERSION 3.25)\nproject(p CUDA)\ninclude(FetchContent)\n"
                    "FetchContent_Declare(musaport SOURCE_DIR \"" +
                        sourceFolder().native() +
                        "\")\n"
                        "FetchContent_MakeAvailable(musaport)\nadd_executable(app main.mu)\n"
                        "set_source_files_properties(main.mu PROPERTIES LANGUAGE CUDA)\n"
                        "target_link_libraries(app PRIVATE musaport::shim)\n"}});
  ASSERT_TRUE(succeeded(execute({MUSAPORT_CMAKE, "-B", "b", "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON",
                                 "-DCMAKE_CUDA_ARCHITECTURES=75",
                                 std::string("-DCMAKE_CUDA_COMPILER=") + MUSAPORT_NVCC})));
  ASSERT_TRUE(succeeded(execute({MUSAPORT_CMAKE, "--build", "b"})));
  EXPECT_TRUE(succeeded(execute({"b/app"})));
}

TEST_F(Manual, CompletionOffersEachOptionAndTheManPageHasIt) {
  const std::string page =
      llvm::join(llvm::split(readFile(sourceFolder() / "packaging/musaport.1"), '\\'), "");
  for (const char *command :
       {"translate", "check", "explain", "header", "verify", "run", "sdk", "selftest"}) {
    EXPECT_THAT(musaport({command, "--help"}).out,
                HasSubstr(std::string("Examples:\n  musaport ") + command));
    const std::string offered =
        execute(
            {"bash", "-c",
             R"(. "$0"; COMP_WORDS=("$1" "$2" --); COMP_CWORD=2; _musaport; echo -n "${COMPREPLY[@]}")",
             sourceFolder() / "packaging/completion.bash", MUSAPORT_PROGRAM, command})
            .out;
    EXPECT_THAT(offered, HasSubstr(command[0] == 's' ? "--output" : "--rules"));
    for (const llvm::StringRef option : llvm::split(offered, ' '))
      EXPECT_TRUE(option == "--help" || llvm::StringRef(page).contains(option)) << option.str();
  }
}

} // namespace
} // namespace musaport::test
