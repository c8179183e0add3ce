#include "harness/scratch.h"
#include "harness/texts.h"
#include "lex/scanner.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/TargetParser/Triple.h"

#include <malloc.h>
#include <map>

namespace musaport::test {
namespace {

/// What each piece of a text is, by the offset of its end.
using Pieces = std::map<std::size_t, std::string>;

Pieces piecesByClang(llvm::StringRef text) {
  clang::LangOptions language;
  std::vector<std::string> includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CUDA, llvm::Triple(), includes,
                                      clang::LangStandard::lang_gnucxx20);
  language.DollarIdents = 1;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);
  Pieces pieces;
  bool startsLine = false;
  int placeInDirective = -1;
  clang::Token raw{};
  for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw)) {
    startsLine |= raw.isAtStartOfLine();
    if (raw.is(clang::tok::comment)) {
      pieces[lexer.getCurrentBufferOffset()] = "comment";
      continue;
    }
    if (std::exchange(startsLine, false))
      placeInDirective = raw.is(clang::tok::hash) ? 0 : -1;
    else if (placeInDirective >= 0)
      ++placeInDirective;
    const char *kind = raw.is(clang::tok::raw_identifier)           ? "name"
                       : clang::tok::isStringLiteral(raw.getKind()) ? "string"
                                                                    : "other";
    // The '#' and the directive's name are no tokens of ours.
    if (placeInDirective < 0 || placeInDirective > 1)
      pieces[lexer.getCurrentBufferOffset()] = std::string(placeInDirective > 1 ? "#" : "") + kind;
  }
  return pieces;
}

Pieces piecesOf(const ScannedFile &file) {
  Pieces pieces;
  const auto kindOf = [](const Token &token) -> std::string {
    return token.isIdentifier() ? "name" : token.kind() == TokenKind::String ? "string" : "other";
  };
  for (const Span comment : file.comments)
    pieces[comment.end] = "comment";
  for (const Token &token : file.code)
    pieces[token.span().end] = kindOf(token);
  for (const Directive &directive : file.directives)
    for (const Token &token : directive.tokens)
      pieces[token.span().end] = "#" + kindOf(token);
  return pieces;
}

TEST(Scanner, SortsEachOfClangsTokensIntoCodeDirectivesOrComments) {
  const std::string code =
      "a1 = u8R\"x(y)x\"_s + L'a' - 1e+5 * 0x1p-3 / 1'000.f; b->c <<< d >>= e && !f || ~g ^ h % 2 "
      "? f :: g <: h\\\ni -\\\n> j ... \"s\\n\\\"\\\\\" \"t\"u /* c */ x.*y <=> .5 ## z; // k\r\n";
  const std::string seed = code + "  # define M(x) " + code + "/**/ #if " + code +
                           repeated(" ", 70) + repeated("a_long_name", 7) +
                           "Zz09@[`{.x 1234567890123456789u";
  std::mt19937 random(seed.size());
  for (std::size_t i = 0; i < 20000; ++i) {
    // Cut at both ends, so that each piece meets the edges of the text.
    const std::string text =
        mutated(seed.substr(random() % seed.size(), random() % seed.size()), random);
    const SourceText source(text);
    ASSERT_EQ(piecesOf(scan(source)), piecesByClang(source.view())) << text;
  }
}

TEST(Scanner, ATokenOfAnyLengthKeepsItsTextAndPlace) {
  for (std::size_t size = 2; size < 600; ++size) {
    for (const std::string splice : {"", "\\\n"}) {
      const std::string name = repeated("n", size - 1) + "z";
      const std::string written = "n" + splice + name.substr(1);
      const SourceText source("a = " + written + ";");
      const ScannedFile file = scan(source);
      ASSERT_EQ(file.code.size(), 4);
      const Token &token = file.code[2];
      EXPECT_EQ(token.text(), name);
      EXPECT_EQ(token.span().begin, 4);
      EXPECT_EQ(token.span().end, 4 + written.size());
      EXPECT_TRUE(token.isIdentifier());
      EXPECT_TRUE(token.is(name));
      EXPECT_FALSE(token.is(name + "z"));
      EXPECT_FALSE(token.is(repeated("n", size)));
    }
  }
}

TEST(Scanner, KnowsADirectivesTokensWhileTheirListGrows) {
  // Freed memory is overwritten, so that reading it shows without a sanitizer.
  mallopt(M_PERTURB, 0xA5);
  const llvm::scope_exit restore([] { mallopt(M_PERTURB, 0); });
  const std::string gap(100, ' ');
  const std::string ending = "__has_include(" + gap + "<a//b.h>)" + gap + "\n";
  for (std::size_t count = 0; count < 300; ++count) {
    // Comments take memory behind the list, which then cannot grow where it is.
    const SourceText source("#if " + repeated("a+/**/", count) + ending);
    const ScannedFile file = scan(source);
    ASSERT_EQ(file.directives.size(), 1);
    ASSERT_EQ(file.directives[0].tokens.size(), (2 * count) + 4) << count;
    EXPECT_EQ(file.directives[0].tokens[(2 * count) + 2].text(), "<a//b.h>");
  }
}

TEST(SourceText, FindsWordsAndLinesAtEveryOffset) {
  for (std::size_t offset = 0; offset < 200; ++offset) {
    const SourceText last(repeated("w", offset) + "wild");
    EXPECT_EQ(last.find("wild"), offset);
    EXPECT_EQ(last.find("wild", offset + 1), llvm::StringRef::npos);
    EXPECT_FALSE(last.contains("weld"));
    const SourceText lines(repeated("a", offset) + "\r\nb\rc\nd");
    EXPECT_EQ(lines.positionOf(offset + 1).line, 1);
    EXPECT_EQ(lines.positionOf(offset + 2).line, 2);
    EXPECT_EQ(lines.positionOf(offset + 4).line, 3);
    EXPECT_EQ(lines.positionOf(offset + 6).line, 4);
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
