#include "harness/cuda.h"
#include "rules/nvcc_options.h"
#include "toolchain/unit.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {
namespace {

using NvccOptions = CudaTest;

TEST_F(NvccOptions, TheTableHasEachOptionOfNvccsHelp) {
  const std::string help = execute({MUSAPORT_NVCC, "--help"}).out;
  int seen = 0;
  for (const llvm::StringRef line : llvm::split(help, '\n')) {
    if (!line.starts_with("--") || !line.contains("(-"))
      continue;
    // Such as "--library <library>,...    (-l)".
    const auto [front, shortName] = line.rsplit('(');
    const auto [longName, value] = front.rtrim().split(' ');
    const auto flag = readNvccFlag(longName);
    ASSERT_TRUE(flag) << longName.str();
    EXPECT_EQ(flag.value_or(NvccFlag()).option->shortName(), shortName.split(')').first);
    using enum NvccOption::Value;
    // The help leaves out the values of these two.
    if (longName != "--qpp-config" && longName != "--dependency-output") {
      EXPECT_EQ(flag.value_or(NvccFlag()).option->value, value.empty()             ? None
                                                         : value.ends_with(",...") ? List
                                                                                   : One)
          << longName.str();
    }
    ++seen;
  }
  EXPECT_GT(seen, 130);
}

using CompileCommands = ScratchTest;

TEST_F(CompileCommands, AreReadWithTheTable) {
  writeFiles(".",
             {{"compile_commands.json",
               R"([{"directory": ".", "file": "a.cu", "command": "nvcc --define-macro A=1,B=2 )"
               R"(--std c++20 --keep-dir k --threads 2 -odir out --device-c --x=cu a.cu"},)"
               R"({"directory": ".", "file": "b.cpp", "command": "g++ -DP=1,2 -Werror b.cpp"}])"}});
  const std::vector<Unit> units = readCompileCommands(".");
  ASSERT_EQ(units.size(), 2);
  EXPECT_THAT(units[0].macros, ElementsAre("-DA=1", "-DB=2"));
  EXPECT_EQ(units[0].standard, "c++20");
  EXPECT_THAT(units[0].nvccFlags, ElementsAre("--threads", "2", "-rdc=true"));
  EXPECT_THAT(units[1].macros, ElementsAre("-DP=1,2"));
}

} // namespace
} // namespace musaport::test
