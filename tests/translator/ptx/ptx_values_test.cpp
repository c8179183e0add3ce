#include "base/read_file.h"
#include "harness/long_tests.h"
#include "harness/ptx_forms.h"
#include "harness/tables.h"
#include "lex/scanner.h"
#include "rules/rule_set.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace musaport::test {
namespace {

using PtxValues = PtxFormsTest;

std::string withoutIncludes(llvm::StringRef text) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with("#include"))
      kept += line.str() + "\n";
  return kept;
}

class PtxGroup : public PtxValues, public testing::WithParamInterface<const char *> {};

TEST_P(PtxGroup, GivesTheModelsValues) {
  portTree({{"forms.cu", ptxCheck(GetParam()).out}}, {"--fail-on", "error"});
  EXPECT_TRUE(succeeded(checkOnCpu(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(, PtxGroup, testing::ValuesIn(ptxGroups),
                         [](const auto &each) { return each.param; });

TEST_F(PtxValues, WarpFormsHoldWhereAWarpHas128Threads) {
  portTree({{"forms.cu", ptxCheck("warp").out}}, {"--target", "mp_22", "--fail-on", "error"});
  EXPECT_TRUE(succeeded(checkOnCpu("warp", "mp_22")));
}

TEST_F(PtxValues, AWrongLoweringFails) {
  portTree({{"forms.cu", ptxCheck("float").out}});
  std::string ported = readFile("out/musaport_support/ptx.h");
  ported.replace(ported.find("_fadd_rd", ported.find("// add.rm.f32\n")), 8, "_fadd_rz");
  writeFiles("out", {{"musaport_support/ptx.h", ported}});
  const Outcome outcome = checkOnCpu("float");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAILED add.rm.f32 against the model"));
}

TEST_F(PtxValues, WholeStatementsKeepTheirMeaning) {
  portTree({{"statements.cu", readFile(ptxFolder() / "statements.cu")}}, {"--fail-on", "error"});
  for (const char *flag : {"-O0", "-O2", "--offload-arch=mp_22"})
    EXPECT_EQ(buildAndRunOnCpu({flag, "-w", "out/statements.mu"}).out, "statements passed\n")
        << flag;
}

TEST_F(PtxValues, OnlyListedOrReportedFunctionsAreCalled) {
  // One use for each header of polyfills that device code can call.
  Files files{{"polyfills.cu", R"(#include <cuda_fp8.h>
__device__ void f(float x, int n, __half2 h) {
  __log2f(x), j0(x), h2tanh(h), sincos(x, &x, &x), pow(x, n), make_double4_16a(1, 2, 3, 4);
  __nv_cvt_fp8_to_halfraw(1, __NV_E4M3), CUDART_PI;
}
)"}};
  for (const std::string group : ptxGroups)
    files[group + ".cu"] = ptxCheck(group).out;
  portTree(files);
  std::set<std::string> listed{"__attribute__",   "__asm__",          "__volatile__",
                               "__has_include",   "__builtin_memcpy", "__builtin_assume_aligned",
                               "__atomic_load_n", "__atomic_store_n", "__is_enum",
                               "__is_empty"};
  listed.insert("__musa_exit"); // The vendor's muAlg calls it where CUB has PTX's `exit`.
  for (const auto &row : readMusaTable("math-signatures.tsv"))
    listed.insert(row.at(1));
  const RuleSet rules;
  const Files port = readFiles("out");
  std::string preprocessed;
  for (const auto &[path, text] : port)
    if (path.starts_with("musaport_support/"))
      preprocessed += withoutIncludes(text);
  writeFiles(
      ".", {{"support.h", withoutIncludes(port.at("musaport_support/exports.h")) + preprocessed}});
  const SourceText source(execute({MUSAPORT_CXX, "-x", "c++", "-E", "-P", "-D__MUSACC__",
                                   "-I" + shimFolder().native(), "support.h"})
                              .out);
  const ScannedFile file = scan(source);
  std::size_t calls = 0;
  for (Cursor at(file.code, 0); !at.atEnd(); at.advance()) {
    const Rule *rule = rules.findName(at->text());
    if (!at[1].is("(") || at.isQualified() || (rule == nullptr && !at->text().starts_with("__")))
      continue;
    if (at[-2].is("inline")) // A polyfill under the function's own name.
      listed.insert(at->text().str());
    ++calls;
    // The translator reports a wrapper's target by its rule, wherever it uses the wrapper.
    const bool isWrapped = at[2].is("arguments");
    EXPECT_TRUE(listed.contains(at->text().str()) ||
                (rule != nullptr && (isWrapped || rule->status <= Status::Attested)))
        << "a support header calls " << at->text().str();
  }
  EXPECT_GT(calls, 600);
}

TEST_F(PtxValues, EachAsmEqualsItsLoweringOnTheGpu) {
  MUSAPORT_LONG_TEST();
  // Code that will not run need not be optimised, which takes minutes.
  const std::string flags = fs::exists("/dev/nvidiactl") ? "" : "-Ofc=max";
  ASSERT_TRUE(
      succeeded(execute({"env", "MUSAPORT_BIN=" + fs::path(MUSAPORT_PROGRAM).parent_path().native(),
                         sourceFolder() / "scripts/gpu_check.sh", "gpu"})));
  const Outcome outcome =
      execute({"env", "NVCC_APPEND_FLAGS=" + flags, std::string("CUDACXX=") + MUSAPORT_NVCC,
               "gpu/run.sh", "^(forms|program):"});
  if (outcome.status == 77)
    GTEST_SKIP() << "no GPU: the asm and its lowering were compiled, not run";
  EXPECT_TRUE(succeeded(outcome));
}

} // namespace
} // namespace musaport::test
