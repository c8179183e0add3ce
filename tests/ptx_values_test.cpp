#include "base/read_file.h"
#include "rules/rule_set.h"
#include "scan/scanner.h"
#include "support/host_device.h"
#include "support/tables.h"

#include <set>

namespace musaport::test {
namespace {

constexpr std::array groups{"integer", "logic",  "float", "half", "compare",
                            "convert", "memory", "warp",  "sm100"};

class PtxValues : public HostDeviceTest {
protected:
  static Outcome ptxCheck(const std::string &group, std::vector<std::string> libraries = {}) {
    libraries.insert(libraries.begin(), {MUSAPORT_PTX_CHECK, ptxFolder() / "forms.txt", group});
    return execute(libraries);
  }

  static Outcome checkOnHost(const std::string &group) {
    EXPECT_TRUE(succeeded(compileForHost({"-shared", "-fPIC", "out/forms.mu", "-o", "forms.so"})));
    return ptxCheck(group, {"./forms.so"});
  }
};

class PtxGroup : public PtxValues, public testing::WithParamInterface<const char *> {};

TEST_P(PtxGroup, GivesTheModelsValues) {
  portTree({{"forms.cu", ptxCheck(GetParam()).out}}, {"--fail-on", "error"});
  EXPECT_TRUE(succeeded(checkOnHost(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(, PtxGroup, testing::ValuesIn(groups),
                         [](const auto &each) { return each.param; });

TEST_F(PtxValues, AWrongLoweringFails) {
  portTree({{"forms.cu", ptxCheck("float").out}});
  std::string ported = readFile("out/forms.mu");
  ported.replace(ported.find("__fadd_rd"), 9, "__fadd_rz");
  writeFiles("out", {{"forms.mu", ported}});
  const Outcome outcome = checkOnHost("float");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAILED add.rm.f32 against the model"));
}

TEST_F(PtxValues, WholeStatementsKeepTheirMeaning) {
  portTree({{"statements.cu", readFile(ptxFolder() / "statements.cu")}}, {"--fail-on", "error"});
  ASSERT_TRUE(succeeded(compileForHost({"-O2", "out/statements.mu", "-o", "statements"})));
  EXPECT_EQ(execute({"./statements"}).out, "statements passed\n");
}

TEST_F(PtxValues, OnlyListedOrReportedFunctionsAreCalled) {
  Files files{{"polyfills.cu",
               "void f() { __powf(1, 2); __nv_cvt_fp8_to_halfraw(1, 2); CUDART_INF_F; }\n"}};
  for (const std::string group : groups)
    files[group + ".cu"] = ptxCheck(group).out;
  const std::string reported = portTree(files, {"--polyfill"}).err;
  std::set<std::string> listed{"__attribute__",   "__asm__",          "__volatile__",
                               "__has_include",   "__builtin_memcpy", "__builtin_assume_aligned",
                               "__atomic_load_n", "__atomic_store_n"};
  for (const auto &row : readMusaTable("math-signatures.tsv"))
    listed.insert(row.at(1));
  const RuleSet rules;
  std::size_t calls = 0;
  for (const auto &[path, text] : readFiles("out")) {
    const SourceText source(text);
    const ScannedFile file = scan(source);
    for (Cursor at(file.code, 0); !at.atEnd(); at.advance()) {
      const Rule *rule = rules.findName(at->text());
      if (!at[1].is("(") || at.isQualified() || (rule == nullptr && !at->text().starts_with("__")))
        continue;
      ++calls;
      EXPECT_TRUE(listed.contains(at->text().str()) ||
                  (rule != nullptr && rule->status <= Status::Attested) ||
                  reported.find(cite(at->text())) != std::string::npos)
          << path << " calls " << at->text().str();
    }
  }
  EXPECT_GT(calls, 1000);
}

TEST_F(PtxValues, EachAsmEqualsItsLoweringOnTheGpu) {
  ASSERT_TRUE(
      succeeded(execute({"env", std::string("CUDACXX=") + MUSAPORT_NVCC, ptxFolder() / "build.sh",
                         fs::path(MUSAPORT_PROGRAM).parent_path(), "gpu"})));
  const Outcome outcome = execute({"gpu/run.sh"});
  if (outcome.status == 77)
    GTEST_SKIP() << "no GPU: the asm and its lowering were compiled, not run";
  EXPECT_TRUE(succeeded(outcome));
}

} // namespace
} // namespace musaport::test
