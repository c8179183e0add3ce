#include "base/read_file.h"
#include "harness/cpu_toolkit.h"

namespace musaport::test {
namespace {

std::vector<std::string> sampleNames() {
  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(sourceFolder() / "samples"))
    if (entry.path().extension() == ".cu")
      names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

class Sample : public CudaTest, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    CudaTest::SetUp();
    ASSERT_TRUE(succeeded(
        musaport({"translate", sourceFolder() / "samples", "-o", "port", "--fail-on", "error"})));
  }
  static std::string ported() { return "port/" + GetParam() + ".mu"; }
};

TEST_P(Sample, PortsToTheSameDeviceCode) {
  EXPECT_THAT(readFile(ported()), testing::Not(testing::ContainsRegex("cuda[A-Z_]|__nv_|__NV_")));
  const fs::path original = sourceFolder() / "samples" / (GetParam() + ".cu");
  ASSERT_TRUE(succeeded(nvcc({"-arch=sm_90", "-ptx", original, "-o", "before.ptx"})));
  ASSERT_TRUE(succeeded(nvcc({"-arch=sm_90", "-ptx", ported(), "-o", "after.ptx"})));
  EXPECT_EQ(readFile("after.ptx"), readFile("before.ptx"));
}

TEST_P(Sample, PassesOnTheCpuToolkit) {
  const Outcome run =
      execute({MUSAPORT_PROGRAM, "run", sourceFolder() / "samples" / (GetParam() + ".cu")});
  EXPECT_TRUE(succeeded(run));
  EXPECT_THAT(run.out, HasSubstr(GetParam() + ": PASSED"));
}

TEST_P(Sample, LinksAndPassesOnAGpu) {
  ASSERT_TRUE(succeeded(nvcc({"-arch=sm_75", ported(), "-o", "sample"})));
  const Outcome run = execute({"./sample"});
  if (run.status == 77)
    GTEST_SKIP() << "compiled and linked, but there is no GPU to run it on";
  EXPECT_TRUE(succeeded(run));
}

INSTANTIATE_TEST_SUITE_P(All, Sample, testing::ValuesIn(sampleNames()),
                         [](const auto &named) { return named.param; });

} // namespace
} // namespace musaport::test
