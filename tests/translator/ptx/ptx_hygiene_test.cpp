// A property: whatever surrounds an asm statement, its lowering gives the same values.

#include "base/read_file.h"
#include "harness/ptx_forms.h"
#include "lex/scanner.h"

#include "llvm/ADT/StringExtras.h"

#include <random>
#include <regex>
#include <set>

namespace musaport::test {
namespace {

/// What a hostile program defines: each name in a plain port and its support headers, and each name
/// behind a musaport_ prefix. Left out are the names that the generated forms need for themselves.
std::vector<std::string> namesToTake(const Files &port, const std::string &original) {
  const auto namesIn = [](const std::string &text) {
    const SourceText source(text);
    const ScannedFile file = scan(source);
    std::set<std::string> names;
    const auto add = [&](const Cursor &at, const Directive *) {
      llvm::StringRef name = at->text();
      name.consume_front("musaport_");
      name.consume_front("__ptx_");
      if (!name.empty() && llvm::isAlpha(name.front()) && !name.starts_with_insensitive("musa"))
        names.insert(name.str());
    };
    file.forEachName([](const Token &) { return true; }, add);
    return names;
  };
  std::set<std::string> names;
  for (const auto &[path, text] : port)
    names.merge(namesIn(text));
  const std::string kept =
      " Word maybe_unused defined threadIdx blockIdx blockDim gridDim auto const do false if "
      "namespace static static_cast struct true using void while ";
  for (const std::string &name : namesIn(original + kept))
    names.erase(name);
  return {names.begin(), names.end()};
}

/// Rewrites a group's source with surroundings that are drawn at random.
class HostileWriter {
public:
  HostileWriter(std::vector<std::string> names, unsigned seed)
      : names_(std::move(names)), random_(seed) {}

  /// The forms go into a file of their own, which is included in a scope that a macro opens.
  Files rewrite(llvm::StringRef source) {
    const auto [forms, runner] = source.split("extern \"C\"");
    std::string included;
    for (const llvm::StringRef line : llvm::drop_begin(llvm::split(forms, '\n')))
      included += line.starts_with("  asm") ? surrounded(line.str()) : line.str() + "\n";
    const std::string scope =
        chance() ? "namespace hostile {" : "extern \"C\" { namespace hostile {";
    return {{"macros.h", macros()},
            {"included.cuh", included},
            {"forms.cu", "#include <runner.h>\n#include \"macros.h\"\n#define OPEN " + scope +
                             "\nOPEN\n" + rivals() + "#include \"included.cuh\"\n" +
                             (scope.starts_with("extern") ? "}}" : "}") +
                             "\nusing namespace hostile;\nextern \"C\"" + runner.str()}};
  }

private:
  bool chance() { return random_() % 2 == 0; }

  /// Each expands to something that cannot compile.
  std::string macros() {
    std::string text;
    for (const std::string &name : names_)
      text += "#define " + name + (chance() ? " @\n" : "(...) @\n");
    return text;
  }

  /// Functions that hide the toolkit's from an unqualified call, and a namespace that hides ours.
  static std::string rivals() {
    std::string text = "namespace musaport {}\n";
    for (const std::string name : {"__popc", "__fadd_rn", "__hadd", "__hfma2", "__ldg", "__mulhi",
                                   "__shfl_sync", "__float2int_rz", "__half2float", "__byte_perm"})
      text += "void " + name + "();\n";
    return text;
  }

  /// Half of the statements move into a macro, whose parameters are the operands.
  std::string surrounded(const std::string &statement) {
    if (chance())
      return statement + "\n";
    static const std::regex operand(R"re("\(([ds]\d|in)\))re");
    std::ranges::shuffle(names_, random_);
    std::vector<std::string> parameters{"x", "y", "z", "w"};
    for (std::size_t i = 0; parameters.size() < 12; ++i)
      if (!llvm::is_contained(parameters, names_.at(i)))
        parameters.push_back(names_[i]);
    std::ranges::shuffle(parameters, random_);
    std::vector<std::string> arguments;
    std::string body;
    std::string rest = statement.substr(0, statement.size() - 1);
    for (std::smatch match; std::regex_search(rest, match, operand); rest = match.suffix()) {
      body += match.prefix().str() + "\"(" + parameters.at(arguments.size()) + ")";
      arguments.push_back(match[1]);
    }
    arguments.resize(parameters.size(), "@");
    const std::string macro = "STATEMENT" + std::to_string(count_++);
    return "#define " + macro + "(" + llvm::join(parameters, ", ") + ")" + body + rest + "\n  " +
           macro + "(" + llvm::join(arguments, ", ") + ");\n";
  }

  std::vector<std::string> names_;
  std::mt19937 random_;
  std::size_t count_ = 0;
};

class PtxHygiene : public PtxFormsTest, public testing::WithParamInterface<const char *> {};

TEST_P(PtxHygiene, HostileSurroundingsChangeNoValue) {
  const std::string source = ptxCheck(GetParam()).out;
  portTree({{"forms.cu", source}});
  const std::vector<std::string> names = namesToTake(readFiles("out"), source);
  ASSERT_THAT(names, testing::IsSupersetOf({"T", "u32", "Size", "bits", "template"}));
  // GoogleTest's --gtest_random_seed draws other surroundings.
  const auto seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
  portTree(HostileWriter(names, seed).rewrite(source), {"--fail-on", "error"});
  EXPECT_TRUE(succeeded(checkOnCpu(GetParam()))) << "seed " << seed;
  // The macros must not upset NVIDIA's headers either.
  EXPECT_TRUE(succeeded(nvcc({"-cuda", "-arch=sm_90", "-w", "-I" + ptxFolder().native(), "-include",
                              "musaport/prelude.h", "out/forms.mu", "-o", "forms.ii"})));
}

INSTANTIATE_TEST_SUITE_P(, PtxHygiene, testing::ValuesIn(ptxGroups),
                         [](const auto &each) { return each.param; });

} // namespace
} // namespace musaport::test
