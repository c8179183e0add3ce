// Lowered PTX against what NVIDIA's own tools make of the original.

#include "base/read_file.h"
#include "harness/long_tests.h"
#include "harness/ptx_forms.h"

#include <iostream>

namespace musaport::test {
namespace {

class PtxOracles : public PtxFormsTest {
protected:
  void SetUp() override {
    PtxFormsTest::SetUp();
    if (std::string_view(MUSAPORT_NVDISASM).empty())
      MUSAPORT_MISSING_TOOL("no nvdisasm");
  }

  /// Compiles to machine code, and gives the name of its listing.
  static std::string disassemble(const std::string &source, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {MUSAPORT_NVCC, "-cubin", "-w", "-o", "code.cubin"});
    flags.push_back(source);
    EXPECT_TRUE(succeeded(execute(flags)));
    writeFiles(".", {{source + ".sass", execute({MUSAPORT_NVDISASM, "-c", "code.cubin"}).out}});
    return source + ".sass";
  }

  static Outcome checkFolding(const std::string &group) {
    writeFiles(".", {{"constants.ptx", ptxCheck(group, {"--constants"}).out}});
    const std::string sass = disassemble("constants.ptx", {"-arch=sm_90"});
    buildForms();
    return ptxCheck(group,
                    {"--folded", sass, "./forms.so", ptxFolder() / "folding_exceptions.txt"});
  }

  static Outcome checkWidths() {
    const std::vector<std::string> flags{"-arch=sm_90", "-x", "cu", "-I" + ptxFolder().native()};
    std::vector<std::string> shimmed = flags;
    shimmed.insert(shimmed.end(), {"-I" + shimFolder().native(), "-include", "musaport/prelude.h"});
    return ptxCheck("memory", {"--widths", disassemble("in/forms.cu", flags),
                               disassemble("out/forms.mu", shimmed)});
  }

  static void replaceInFile(const std::string &file, const std::string &from,
                            const std::string &to) {
    std::string text = readFile(file);
    writeFiles(".", {{file, text.replace(text.find(from), from.size(), to)}});
  }
};

class PtxFolding : public PtxOracles, public testing::WithParamInterface<const char *> {};

TEST_P(PtxFolding, GivesTheLoweringsValues) {
  MUSAPORT_LONG_TEST();
  portTree({{"forms.cu", ptxCheck(GetParam()).out}});
  const Outcome outcome = checkFolding(GetParam());
  EXPECT_TRUE(succeeded(outcome));
  std::cout << outcome.out;
}

// ptxas folds none of the forms of the other groups.
INSTANTIATE_TEST_SUITE_P(, PtxFolding,
                         testing::Values("integer", "logic", "float", "half", "compare", "convert"),
                         [](const auto &each) { return each.param; });

TEST_F(PtxOracles, FoldingShowsAWrongValue) {
  portTree({{"forms.cu", ptxCheck("logic").out}});
  replaceInFile("out/musaport_support/integers.h", "sizeof(T) == 8 ? bound : ", "");
  EXPECT_THAT(checkFolding("logic").out, HasSubstr("FAILED bfe.u64 against ptxas"));
}

TEST_F(PtxOracles, EachAccessKeepsItsWidth) {
  portTree({{"forms.cu", ptxCheck("memory").out}});
  const Outcome outcome = checkWidths();
  EXPECT_TRUE(succeeded(outcome));
  std::cout << outcome.out;
  replaceInFile("out/musaport_support/memory_access.h", "may_alias, aligned(16)", "may_alias");
  EXPECT_THAT(checkWidths().out, HasSubstr("FAILED ld.global.v4"))
      << "the check must see an access that is split";
}

} // namespace
} // namespace musaport::test
