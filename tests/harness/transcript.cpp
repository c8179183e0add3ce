#include "harness/transcript.h"

#include "base/read_file.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::test {

void expectTranscript(const fs::path &page,
                      llvm::function_ref<Outcome(const std::string &)> shell) {
  const std::string text = readFile(sourceFolder() / page);
  std::string script = "exec 2>&1\n";
  // The lines that each command should print.
  std::vector<std::vector<std::string>> expected;
  bool isInBlock = false;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("```")) {
      isInBlock = line == "```console";
    } else if (isInBlock && line.consume_front("$ ")) {
      script += "echo NEXT-COMMAND\n" + line.str() + "\n";
      expected.emplace_back();
    } else if (isInBlock) {
      expected.back().push_back(line.str());
    }
  }
  ASSERT_THAT(expected, Not(IsEmpty()));
  fs::copy(sourceFolder() / "examples", "examples", fs::copy_options::recursive);
  const Outcome outcome = shell(script);
  ASSERT_EQ(outcome.status, 0) << outcome.out;
  const llvm::SmallVector<llvm::StringRef> printed(llvm::split(outcome.out, "NEXT-COMMAND"));
  ASSERT_EQ(printed.size(), expected.size() + 1);
  for (const auto [index, lines] : llvm::enumerate(expected))
    for (const std::string &line : lines)
      EXPECT_THAT(printed[index + 1].str(), HasSubstr("\n" + line + "\n"));
}

} // namespace musaport::test
