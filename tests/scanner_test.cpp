#include "scan/scanner.h"
#include "support/scratch.h"
#include "support/texts.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/TargetParser/Triple.h"

namespace musaport::test {
namespace {

TEST(Scanner, ItsShortCutsAgreeWithClang) {
  clang::LangOptions language;
  std::vector<std::string> includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CUDA, llvm::Triple(), includes,
                                      clang::LangStandard::lang_gnucxx20);
  language.DollarIdents = 1;
  const std::string seed =
      "a1 = u8R\"x(y)x\"_s + L'a' - 1e+5 * 0x1p-3 / 1'000.f; b->c <<< d >>= e "
      "? f :: g <: h\\\ni -\\\n> j; // k\n"
      "                   a_name_of_more_than_32_characters_Zz09@[`{.x 1234567890123456789u";
  std::mt19937 random(seed.size());
  for (int i = 0; i < 5000; ++i) {
    std::string text = mutated(seed, random);
    std::erase(text, '#');
    const SourceText source(text);
    const llvm::StringRef view = source.view();
    clang::Lexer lexer({}, language, view.begin(), view.begin(), view.end());
    std::vector<std::size_t> expected;
    clang::Token raw{};
    for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw))
      expected.push_back(lexer.getCurrentBufferOffset());
    std::vector<std::size_t> ends;
    const ScannedFile file = scan(source);
    ends.reserve(file.code.size());
    for (const Token &token : file.code)
      ends.push_back(token.span.end);
    ASSERT_EQ(ends, expected) << text;
  }
}

using NumberTables = ScratchTest;

std::string numbers() {
  return repeated("0x1f, -2.5e+3f, {1, {2u}},\n", 200);
}

TEST_F(NumberTables, AreCutShort) {
  const SourceText source("int a[] = {" + repeated(numbers(), 10) + "};");
  const ScannedFile file = scan(source);
  EXPECT_LT(file.code.size(), 300);
  int depth = 0;
  for (const Token &token : file.code)
    depth += bracketStep(token);
  EXPECT_EQ(depth, 0);
}

TEST_F(NumberTables, HideNothingThatStandsInOrAfterThem) {
  for (const std::string part :
       {"?Success,", "{1, ?Success},", "{{1}, {2, ?Success}},", "1+?Success,", "-?Success,",
        "\n#include <?_runtime.h>\n", "{\n#define X ?Success\n},", "/* cudaFree */ ?Success,",
        "\"cudaFree,\", ?Success,", "1cudaFree, ?Success,", "',', ?Success,",
        "}; f(?Success); {"}) {
    const auto table = [&](const char *brand) {
      std::string middle = part;
      middle.replace(middle.find('?'), 1, brand);
      return "int a[] = {" + numbers() + middle + numbers() + brand + "Success};\n";
    };
    fs::remove_all("out");
    EXPECT_EQ(portCode(table("cuda")).out, table("musa")) << part;
  }
}

TEST_F(NumberTables, KeepTheirPlacesAsAMacrosArguments) {
  std::string parameters;
  for (int i = 0; i < 300; ++i)
    parameters += "p" + std::to_string(i) + ", ";
  const auto code = [&](const std::string &brand) {
    return "#define CALL(" + parameters + "prefix) prefix##Free(0)\nvoid f() { CALL(" +
           repeated("1, ", 300) + brand + "); }\n";
  };
  EXPECT_EQ(portCode(code("cuda")).out, code("musa"));
}

} // namespace
} // namespace musaport::test
