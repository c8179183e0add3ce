#include "harness/check.h"

namespace musaport::test {
namespace {

using Suppression = CheckTest;
using Project = CheckTest;

TEST_F(Suppression, ACommentCoversItsLineOrTheNextAndOnlyItsIds) {
  const Files files{{"a.cu", "int a = nvmlInit(); // musaport-ignore: unsupported-api -- ours\n"
                             "int b = nvmlInit();\n"
                             "// musaport-ignore: unsupported-api, unknown-name\n"
                             "// More words.\n"
                             "int c = nvmlInit() + cudaFrob();\n"
                             "int d = nvmlInit(); /* musaport-ignore: unknown-name */\n"
                             "int e = nvmlInit(\"// musaport-ignore: unsupported-api\");\n"}};
  EXPECT_THAT(findingsOf(files),
              ElementsAre("2:9 unsupported-api", "6:9 unsupported-api", "7:9 unsupported-api"));
  EXPECT_THAT(check(files).out, HasSubstr("; 3 suppressed"));
}

TEST_F(Suppression, CoversAFileAndLeavesTheTranslationAlone) {
  const Outcome outcome = portCode("int a = nvmlInit() + cudaFree(0);\n"
                                   "// musaport-ignore-file: unsupported-api\n");
  EXPECT_THAT(outcome.findings(), IsEmpty());
  EXPECT_THAT(outcome.out, HasSubstr("musaFree"));
}

TEST_F(Suppression, AnUnknownIdIsAnErrorThatNamesIt) {
  const Outcome outcome = check({{"a.cu", "int a; // musaport-ignore: warp-sise\n"}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("unknown finding id 'warp-sise'; did you mean 'warp-size'?"));
  EXPECT_THAT(findingsOf({{"a.cu", "// musaport-ignore:\n"}}), ElementsAre("1:4 bad-suppression"));
}

TEST_F(Project, HoldsTargetExcludesRulesAndSuppressions) {
  const Files files{
      {"musaport.json",
       R"({"schema": 1, "target": "mp_22", "exclude": ["vendor"], "rules": "ci/our.rules",
         "define": ["cudaBuildFlag=1"],
         "suppress": ["precision", {"id": "unsupported-api", "files": ["tools/*"], "names": ["nvmlInit"]}]})"},
      {"ci/our.rules", "function cudaFrob musaFrob attested ours\n"},
      {"vendor/v.cu", "int v = nvmlInit();\n"},
      {"tools/t.cu", "int a = nvmlInit();\nint b = nvmlShutdown();\n"},
      {"a.cu", "\n\nint a = nvmlInit() + cudaFrob() + cudaBuildFlag;\n"
               "__device__ int lane() { return threadIdx.x % warpSize; }\n"}};
  EXPECT_THAT(findingsOf(files),
              ElementsAre("3:9 unsupported-api", "4:46 warp-size", "2:9 unsupported-api"));
  EXPECT_THAT(findingsOf(files, {"--target", "mp_31"}),
              ElementsAre("3:9 unsupported-api", "2:9 unsupported-api"));
  portTree(files);
  EXPECT_TRUE(fs::exists("out/vendor/v.cu"));
  EXPECT_THAT(readFiles("out").at("a.mu"), HasSubstr("musaFrob"));
}

TEST_F(Project, ServesAPartOfItsRepository) {
  check({{".git/HEAD", ""},
         {"musaport.json", R"({"suppress": [{"id": "unknown-name", "files": "src/*"}]})"},
         {"src/a.cu", "int a = nvmlInit() + cudaFrob();\n"},
         {"b.cu", "int b = nvmlInit();\n"}},
        {"--format", "json", "-o", "base.json"});
  const Outcome outcome = musaport({"check", "in/src/a.cu", "--baseline", "base.json"});
  EXPECT_THAT(outcome.out, HasSubstr("0 new, 0 fixed, 1 unchanged"));
}

TEST_F(Project, MistakesAreNamed) {
  const std::map<std::string, std::string> causes{
      {R"({"exlude": []})", "unknown key 'exlude'; did you mean 'exclude'?"},
      {R"({"suppress": ["inline-pxt"]})", "unknown finding id 'inline-pxt'"},
      {R"({"suppress": [{"id": "precision", "file": "a"}]})", "unknown key 'file'"},
      {R"({"suppress": [3]})", "each entry of 'suppress'"},
      {R"({"target": "sm_90"})", "not 'sm_90'"},
      {R"({"exclude": [1]})", "'exclude' takes"},
      {R"({"schema": 2})", "schema 1"},
      {"{", "is not JSON"}};
  for (const auto &[text, cause] : causes) {
    const Outcome outcome = check({{"musaport.json", text}, {"a.cu", ""}});
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("musaport.json: "), HasSubstr(cause)));
  }
}

} // namespace
} // namespace musaport::test
