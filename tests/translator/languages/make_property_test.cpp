// A property: porting a makefile and then expanding it gives the commands that expanding it and
// then porting gives. GNU make does the expanding, and the shell splits the words.

#include "base/read_file.h"
#include "harness/scratch.h"
#include "toolchain/unit.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

namespace musaport::test {
namespace {

/// Writes makefiles from nested functions and the spellings of flags.
class MakefileWriter {
public:
  explicit MakefileWriter(unsigned seed) : random_(seed) {}

  std::string write() {
    text_ = "NVCC ?= nvcc\nQ := @\nYES := 1\nNO :=\nSTEP = -dc\n";
    std::string rules = "all:\n";
    for (int i = 0; i < 4; ++i)
      rules += "\t" + recipe() + "\n";
    return text_ + rules;
  }

private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string oneOf(std::initializer_list<std::string> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Adds a variable with this value, and gives its name.
  std::string variable(const std::string &value) {
    const std::string name = "V" + std::to_string(variables_++);
    text_ += oneOf({name + " = " + value, name + " := " + value, name + " += " + value,
                    "ifdef YES\n  " + name + " ?= \\\n    " + value + "\nendif",
                    "define " + name + "\n" + value + "\nendef",
                    "$(eval " + name + " = " + value + ")"}) +
             "\n";
    return name;
  }

  std::string reference(const std::string &value) {
    const std::string name = variable(value);
    return below(2) == 0 ? "$(" + name + ")" : "${" + name + "}";
  }

  /// One option in one of its spellings.
  std::string flag() {
    struct Option {
      std::string shortName;
      std::string longName;
      std::vector<std::string> values;
    };
    static const std::vector<Option> options{
        {"-lineinfo", "--generate-line-info", {}},
        {"-G", "--device-debug", {}},
        {"-use_fast_math", "--use_fast_math", {}},
        {"-w", "--disable-warnings", {}},
        {"-extended-lambda", "--extended-lambda", {}},
        {"-O", "--optimize", {"2", "3"}},
        {"-t", "--threads", {"0", "4"}},
        {"-std", "--std", {"c++17"}},
        {"-rdc", "--relocatable-device-code", {"true", "false"}},
        {"-fmad", "--fmad", {"true", "false"}},
        {"-ftz", "--ftz", {"true", "false"}},
        {"-ccbin", "--compiler-bindir", {"g++", "$(shell echo g++ | tr x y)"}},
        {"-arch", "--gpu-architecture", {"sm_80"}},
        {"-gencode", "--generate-code", {"arch=compute_80,code=sm_80"}},
        {"-D", "--define-macro", {"A=1", "A=1,B", "__CUDA_NO_HALF_OPERATORS__"}},
        {"-I", "--include-path", {"inc", "a,b"}},
        {"-l", "--library", {"m", "cublas", "cufft,dl"}},
        {"-Xcompiler",
         "--compiler-options",
         {"-fPIC", "-Wall,-Wextra", "-ffast-math", "-O2,-ffp-contract=fast", "\"-a -b\"",
          "'-a,-b'"}},
        {"-Xlinker", "--linker-options", {"-rpath,x", "--wrap=cudaFree,-s"}},
        {"-Xptxas", "--ptxas-options", {"-v"}},
        {"-Werror", "--Werror", {"all-warnings", "reorder"}}};
    const Option &option = options[below(options.size())];
    const bool isShort = below(2) == 0;
    const std::string &name = isShort ? option.shortName : option.longName;
    if (option.values.empty())
      return name;
    std::string value = option.values[below(option.values.size())];
    if (below(4) == 0 && value.find_first_of("\"'") == std::string::npos &&
        name.find("Werror") == std::string::npos)
      value = reference(value);
    return name + (isShort && name.size() == 2 ? oneOf({"", " "}) : oneOf({"=", " "})) + value;
  }

  /// A function's argument cannot hold a bare comma.
  std::string argument(int depth) {
    const std::string text = flags(depth);
    return text.find(',') != std::string::npos && (text.back() != ')' || !text.starts_with("$(") ||
                                                   text.find(") ") != std::string::npos)
               ? reference(text)
               : text;
  }

  std::string part(int depth) {
    switch (depth == 0 ? 0 : below(12)) {
    case 1:
      return reference(flags(depth - 1));
    case 2: {
      const std::string first = argument(depth - 1);
      return "$(if " + oneOf({"$(YES)", "$(NO)"}) + "," + first + "," + argument(depth - 1) + ")";
    }
    case 3:
      return "$(strip " + flags(depth - 1) + ")";
    case 4:
      return "$(foreach n,1 2," + flags(depth - 1) + ")";
    case 5:
      return "$(foreach sm,80 90,-gencode arch=compute_$(sm),code=sm_$(sm))";
    case 6:
      return "$(addprefix " + oneOf({"-Xcompiler ", "--compiler-options="}) + "," +
             reference("-Wall -Ofast -fPIC") + ")";
    case 7:
      return oneOf({"$(addprefix -l,cublas m)", "$(patsubst %,--library %,curand)"});
    case 8:
      return "$(" + variable("cusparse dl") + ":%=-l%)";
    case 9:
      return "$(or $(NO)," + argument(depth - 1) + ")";
    case 10:
      return "$(call " + variable("$(1) -O2") + "," + argument(depth - 1) + ")";
    default:
      return flag();
    }
  }

  std::string flags(int depth) {
    std::string text = part(depth);
    for (std::size_t more = below(3); more > 0; --more)
      text += " " + part(depth);
    return text;
  }

  std::string recipe() {
    const std::string compiler = oneOf({"nvcc", "$(NVCC)", "${NVCC}", "ccache $(NVCC)"});
    const std::string step = oneOf({"", " -c", " --compile", " $(STEP)"});
    const std::string command = compiler + " " + flags(3) + step + " -o out a.cu";
    return oneOf({command, "$(Q)" + command, "(cd . && " + command + ")", command + " >log 2>&1",
                  "for f in 1 2; do " + command + "; done", "if " + command + "; then true; fi",
                  "{ " + command + "; } | cat", reference(command + " && true")});
  }

  std::mt19937 random_;
  std::string text_;
  int variables_ = 0;
};

class MakeProperty : public ScratchTest {
protected:
  static std::string expanded(const std::string &folder) {
    const Outcome outcome = execute({"make", "-n", "-s", "-C", folder, "MUSA_PATH=/sdk"});
    EXPECT_EQ(outcome.status, 0) << outcome.err << readFile(folder + "/Makefile");
    return outcome.out;
  }

  /// A command may name its one architecture anywhere, and more than once. Options that mcc takes
  /// with and without a blank before their values are joined.
  static std::vector<std::vector<std::string>> commandsOfPort(const std::string &makefile) {
    portTree({{"Makefile", makefile}, {"a.cu", ""}});
    std::vector<std::vector<std::string>> commands;
    const std::string lines = expanded("out");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(lines).trim(), '\n')) {
      std::vector<std::string> &words = commands.emplace_back();
      for (const std::string &word : splitWords(line)) {
        if (!words.empty() && llvm::is_contained({"-D", "-I", "-l"}, words.back()))
          words.back() += word;
        else
          words.push_back(word);
      }
      // It stands where a variable that is tested has lost all its flags.
      std::erase(words, "-DMUSAPORT_FLAGS_REMOVED");
      EXPECT_GT(std::erase(words, "--offload-arch=mp_31"), 0) << line.str();
    }
    return commands;
  }
};

TEST_F(MakeProperty, PortingAndExpandingCommute) {
  // GoogleTest's --gtest_random_seed draws other makefiles.
  const auto first = static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 1000;
  for (unsigned seed = first; seed < first + 200 && !HasFailure(); ++seed) {
    const std::string makefile = MakefileWriter(seed).write();
    writeFiles("original", {{"Makefile", makefile}});
    std::string flat = "all:\n";
    const std::string lines = expanded("original");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(lines).trim(), '\n'))
      flat += "\t" + line.str() + "\n";
    const auto wanted = commandsOfPort(flat);
    const auto got = commandsOfPort(makefile);
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t i = 0; i < got.size(); ++i)
      ASSERT_EQ(llvm::join(got[i], " | "), llvm::join(wanted[i], " | "))
          << "seed " << seed << "\n"
          << makefile << "\nbecomes\n"
          << readFile("out/Makefile");
  }
}

} // namespace
} // namespace musaport::test
