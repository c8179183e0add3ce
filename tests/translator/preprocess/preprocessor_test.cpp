// Clang's own preprocessor gives every expected value here.

#include "harness/preprocess.h"
#include "harness/scratch.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

namespace musaport::test {
namespace {

class Preprocessor : public ScratchTest {
protected:
  /// Compares each program's tokens with Clang's, and returns how many it compared. Those that
  /// Clang refuses or that are too large for us are left out.
  static std::size_t compareWithClang(const std::vector<std::string> &programs,
                                      bool ignoresBlanks) {
    std::vector<std::string> command{
        MUSAPORT_CLANG,    "-E",   "-P", "-w", "-xc++", "-std=gnu++20", "-fno-caret-diagnostics",
        "-ferror-limit=0", "all.h"};
    std::string all;
    for (std::size_t i = 0; i < programs.size(); ++i) {
      writeFiles(".", {{std::to_string(i) + ".h", programs[i] + "\n"}});
      all += "#include \"" + std::to_string(i) + ".h\"\n;END_OF_PROGRAM\n";
      const SourceText source(programs[i]);
      for (const ScannedFile file = scan(source); const Directive &directive : file.directives)
        if (const auto macro = parseDefine(directive))
          all += "#undef " + macro->name->text().str() + "\n";
    }
    writeFiles(".", {{"all.h", all}});
    const Outcome clang = execute(command);
    const auto outputs = llvm::to_vector(llvm::split(clang.out, "END_OF_PROGRAM"));
    EXPECT_EQ(outputs.size(), programs.size() + 1) << clang.err;
    std::size_t compared = 0;
    for (std::size_t i = 0; i + 1 < outputs.size(); ++i) {
      WholeText ours(programs[i] + "\n;");
      if (!ours.isComplete || clang.err.find("./" + std::to_string(i) + ".h:") != std::string::npos)
        continue;
      WholeText theirs(";" + outputs[i].str());
      theirs.tokens.erase(theirs.tokens.begin());
      for (WholeText *side : {&ours, &theirs})
        for (std::string &token : side->tokens)
          std::erase_if(token, [&](char c) { return ignoresBlanks && c == ' '; });
      EXPECT_EQ(llvm::join(ours.tokens, " "), llvm::join(theirs.tokens, " ")) << programs[i];
      ++compared;
    }
    return compared;
  }
};

class ProgramMaker {
public:
  explicit ProgramMaker(unsigned seed) : random_(seed) {}

  /// Macros that call each other and themselves, and some text that calls them.
  std::string macrosAndCalls() {
    std::string text = "#define A " + run({}, 1) + "\n#define B " + run({}, 1) + "\n";
    text += "#define F(x) " + run({"x"}, 2) + "\n#define F1(x) " + run({"x"}, 1) + "\n";
    text += "#define G(x, y) " + run({"x", "y"}, 2) + "\n";
    text += "#define V(x, ...) " + run({"x", "__VA_ARGS__"}, 2) + "\n";
    isInBody_ = false;
    return text + call({}, 2) + " " + run({}, 2) + " (1) " + call({}, 2);
  }

  std::string condition() {
    return "#define N " + expression(1, false) + "\n#define CAT(a, b) a##b\n" +
           "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define SELF SELF + 1\n#if " +
           expression(3, true) + "\nyes\n#endif";
  }

private:
  using Names = std::vector<std::string>;

  bool oneIn(unsigned count) { return random_() % count == 0; }
  std::string pick(const Names &choices) { return choices[random_() % choices.size()]; }

  std::string atom(const Names &parameters) {
    return !parameters.empty() && oneIn(2) ? pick(parameters)
                                           : pick({"A", "B", "F", "G", "V", "p", "1", "q"});
  }

  std::string call(const Names &parameters, int depth) {
    const std::string name = pick({"F", "F1", "G", "V"});
    std::string text = name + "(" + run(parameters, depth - 1);
    for (auto more = name == "V" ? random_() % 3 : name == "G" ? 1 : 0; more > 0; --more)
      text += ", " + run(parameters, depth - 1);
    return text + ")";
  }

  std::string item(const Names &parameters, int depth) {
    const bool isVariadic = !parameters.empty() && parameters.back() == "__VA_ARGS__";
    if (depth > 0 && oneIn(3))
      return call(parameters, depth);
    if (isVariadic && depth > 0 && oneIn(3))
      return oneIn(3) ? "(p , ## __VA_ARGS__)"
                      : pick({"", "", "#", "x ## "}) + "__VA_OPT__(" + run(parameters, 0) + ")" +
                            pick({"", "", " ## x"});
    if (isInBody_ && oneIn(4))
      return atom(parameters) + " ## " + atom(parameters) +
             (oneIn(4) ? "##" + atom(parameters) : "");
    if (!parameters.empty() && oneIn(8))
      return "#" + pick(parameters);
    return oneIn(12) ? pick({"+", "(p, q)", R"("s\n")", R"('"')"}) : atom(parameters);
  }

  std::string run(const Names &parameters, int depth) {
    std::string text;
    for (auto count = random_() % (depth > 0 ? 4 : 3); count > 0; --count)
      text += item(parameters, depth) + " ";
    return text;
  }

  std::string expression(int depth, bool hasMacros) {
    if (depth == 0 || oneIn(6))
      return hasMacros && oneIn(2) ? pick({"N", "UNSET", "SELF", "CAT(1, 0)", "CAT(, N)",
                                           "MAX(N, 2)", "defined N", "defined(UNSET)"})
                                   : pick({"0", "1", "2", "7u", "0x10", "010", "1'000", "3L",
                                           "true", "-1", "0xFFFFFFFFFFFFFFFF"});
    std::string left = expression(depth - 1, hasMacros);
    const std::string right = expression(depth - 1, hasMacros);
    switch (random_() % 6) {
    case 0:
      return pick({"!", "- ", "~", "not "}) + left;
    case 1:
      return "(" + left + " ? " + right + " : " + expression(depth - 1, hasMacros) + ")";
    case 2:
      return "((" + left + ") " + pick({"/ 3", "% 5u", "/ -2", ">> 2", "<< 3"}) + ")";
    default:
      return left + " " +
             pick({"+", "-", "*", "<", ">", "<=", ">=", "==", "!=", "&", "|", "^", "&&", "||",
                   "and"}) +
             " " + right;
    }
  }

  std::mt19937 random_;
  bool isInBody_ = true;
};

TEST_F(Preprocessor, ExpandsSeededMacrosAsClangDoes) {
  std::vector<std::string> programs;
  programs.reserve(3000);
  for (unsigned seed = 0; seed < 3000; ++seed)
    programs.push_back(ProgramMaker(seed).macrosAndCalls());
  // Compilers differ among themselves on blanks in a string that is made from an expansion.
  EXPECT_GT(compareWithClang(programs, /*ignoresBlanks=*/true), 1500);
}

TEST_F(Preprocessor, EvaluatesSeededConditionsAsClangDoes) {
  std::vector<std::string> programs;
  programs.reserve(3000);
  for (unsigned seed = 0; seed < 3000; ++seed)
    programs.push_back(ProgramMaker(seed).condition());
  EXPECT_EQ(compareWithClang(programs, /*ignoresBlanks=*/false), programs.size());
}

TEST_F(Preprocessor, HandlesTheUsualIdiomsAsClangDoes) {
  const std::string helpers =
      "#define S_(...) #__VA_ARGS__\n#define S(...) S_(__VA_ARGS__)\n"
      "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n#define NONE\n";
  std::vector<std::string> programs{
      R"(S_(  a  +b ,"x\n" '\\' /* c */ d) S_() S(CAT(1, 2) + NONE 3) S(p NONE.q))",
      "#define N 32\n\"mma.m\" S(N) S_(N) CAT(N, N) CAT_(N, N) CAT(CAT(a, N), b)",
      R"(#define THIRD(a, b, c, ...) c
#define COUNT(...) THIRD(__VA_ARGS__, 2, 1, 0)
#define F1(a) one a
#define F2(a, b) two a b
#define F(...) CAT(F, COUNT(__VA_ARGS__))(__VA_ARGS__)
F(x) F((x, y), z))",
      "#define LOG(f, args...) p(f, ##args)\nLOG(a) LOG(a,) LOG(a, NONE) LOG(a, b, c)",
      "#define ONLY(...) p(0, ##__VA_ARGS__)\nONLY() ONLY(1)",
      "#define OPT(...) p(0 __VA_OPT__(,) __VA_ARGS__)\nOPT() OPT(NONE) OPT(1, 2)",
      "#define LATER(m) m NONE\n#define AGAIN(x) x\n#define A() done\nLATER(A)() AGAIN(LATER(A)())",
      "#define f(a) a * g\n#define g(a) f(a)\nf(2)(9) f + g",
      "#define OPEN ID(\n#define ID(x) [x]\nOPEN 1) ID\n(\n2\n)",
  };
  for (std::string &program : programs)
    program.insert(0, helpers);
  EXPECT_EQ(compareWithClang(programs, /*ignoresBlanks=*/false), programs.size());
}

} // namespace
} // namespace musaport::test
