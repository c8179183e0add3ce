#include "harness/scratch.h"

#include "base/read_file.h"
#include "cli/cli.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <fstream>

namespace musaport::test {

void writeFiles(const fs::path &folder, const Files &files) {
  for (const auto &[name, contents] : files) {
    const fs::path path = folder / name;
    fs::create_directories(path.parent_path());
    if (contents.starts_with("-> "))
      fs::create_symlink(contents.substr(3), path);
    else
      std::ofstream(path, std::ios::binary) << contents;
  }
}

Files readFiles(const fs::path &folder) {
  Files files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (entry.is_symlink())
      files[name] = "-> " + fs::read_symlink(entry).native();
    else if (entry.is_regular_file() && !name.starts_with(".musaport/"))
      files[name] = readFile(entry);
  }
  return files;
}

std::vector<std::string> Outcome::findings() const {
  const llvm::Regex format(R"(:([0-9]+:[0-9]+): (note|warning|error): .* \[([a-z-]+)\]$)");
  std::vector<std::string> found;
  for (const llvm::StringRef line : llvm::split(err, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts;
        format.match(line, &parts) && !(parts[2] == "note" && parts[3] == "parse-error"))
      found.push_back((parts[1] + " " + parts[3]).str());
  return found;
}

Outcome execute(const std::vector<std::string> &command) {
  const auto program = llvm::sys::findProgramByName(command.front());
  if (!program)
    return {-1, "", command.front() + " was not found"};
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  const int status =
      llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, {"", ".stdout", ".stderr"});
  Outcome outcome{status, readFile(".stdout"), readFile(".stderr")};
  fs::remove(".stdout");
  fs::remove(".stderr");
  return outcome;
}

void ScratchTest::SetUp() {
  llvm::SmallString<128> folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("musaport-test", folder));
  folder_ = folder.c_str();
  before_ = fs::current_path();
  fs::current_path(folder_);
  // No test finds another's results of `verify`, or leaves any with the user.
  setenv("XDG_CACHE_HOME", cacheFolder().c_str(), 1);
  // But Clang's precompiled headers take too long to make for each test.
  const fs::path shared = fs::path(MUSAPORT_BUILD_DIR) / "test-cache/musaport/clang";
  fs::create_directories(shared);
  fs::create_directories(cacheFolder() / "musaport");
  fs::create_directory_symlink(shared, cacheFolder() / "musaport/clang");
}

void ScratchTest::TearDown() {
  fs::current_path(before_);
  fs::remove_all(folder_);
  fs::remove_all(cacheFolder());
}

Outcome ScratchTest::musaport(const std::vector<std::string> &arguments) {
  Outcome outcome;
  llvm::raw_string_ostream out(outcome.out);
  llvm::raw_string_ostream err(outcome.err);
  outcome.status = runCommandLine(arguments, {out, err});
  return outcome;
}

Outcome ScratchTest::portTree(const Files &files, const std::vector<std::string> &options) {
  fs::remove_all("in");
  fs::remove_all("out");
  writeFiles("in", files);
  std::vector<std::string> arguments{"translate", "in", "-o", "out"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Outcome outcome = musaport(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

Outcome ScratchTest::portCode(const std::string &code, const std::vector<std::string> &options) {
  Outcome outcome = portTree({{"a.cu", code}}, options);
  outcome.out = readFile("out/a.mu");
  return outcome;
}

} // namespace musaport::test
