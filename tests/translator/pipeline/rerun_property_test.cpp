// A property: whatever the order of `translate`, `--merge` and `run -o` over a changing upstream,
// no hand edit or option is lost, and each file that nobody has edited equals a fresh port.

#include "base/read_file.h"
#include "harness/cuda.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace musaport::test {
namespace {

/// Each file has lines that only upstream changes, and between them lines that only the user does,
/// so that every merge is clean.
class History {
public:
  explicit History(unsigned seed) : random_(seed) {
    writeFiles(release, {{"main.cu", "int main() { return cudaDeviceSynchronize(); }\n"},
                         {"Makefile", "main: main.cu\n\tnvcc main.cu -o main\n"},
                         {"third/left.cuh", "cudaError_t left;\n"}});
    for (int i = 0; i < 5; ++i)
      add();
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  /// One option that has not been given yet, or none.
  std::vector<std::string> newOption() {
    if (unused_.empty() || below(3) != 0)
      return {};
    const auto chosen = unused_.begin() + static_cast<std::ptrdiff_t>(below(unused_.size()));
    std::vector<std::string> option = std::move(*chosen);
    unused_.erase(chosen);
    llvm::append_range(options, option);
    return option;
  }

  void changeUpstream() {
    const auto file = std::next(names_.begin(), static_cast<std::ptrdiff_t>(below(names_.size())));
    const fs::path path = fs::path(release) / file->second;
    switch (below(6)) {
    case 0:
      return add();
    case 1:
      file->second = freshName(path.extension());
      writeFiles(release, {{file->second, readFile(path)}});
      fs::remove(path);
      return;
    case 2:
      if (names_.size() > 4) {
        fs::remove(path);
        names_.erase(file);
      }
      return;
    case 3: {
      const std::string next = "release-" + std::to_string(++count_);
      fs::copy(std::exchange(release, next), next, fs::copy_options::recursive);
      return;
    }
    default:
      append(path, "int theirs" + file->first + "_" + std::to_string(below(4)),
             "_" + std::to_string(++count_));
    }
  }

  void editPort() {
    std::vector<std::string> editable;
    for (const auto &[name, text] : readFiles("out"))
      if (llvm::StringRef(text).contains("int file"))
        editable.push_back(name);
    const fs::path path = "out/" + editable.at(below(editable.size()));
    const std::string id = idOf(readFile(path));
    // Two files can hold edits of one source, so no line is edited twice.
    if (const std::size_t line = editedLines_[id]++; line < 4) {
      const std::string mark = "_edit" + std::to_string(++count_) + "_";
      append(path, "int mine" + id + "_" + std::to_string(line), mark);
      edits[mark] = id;
    }
  }

  /// The port of the file with this id, or "" if upstream has removed it.
  [[nodiscard]] std::string portOf(const std::string &id) const {
    if (!names_.contains(id))
      return {};
    const std::string &name = names_.at(id);
    return name.ends_with(".cuh") ? withOtherExtension(name) : name;
  }

  static std::string idOf(llvm::StringRef text) {
    return text.split("int file").second.split(';').first.str();
  }

  std::string release = "release-0";
  std::vector<std::string> options;
  /// The text of each edit, and the id of its file.
  std::map<std::string, std::string> edits;

private:
  std::string freshName(const std::string &extension) {
    return (below(2) == 0 ? "sub/f" : "f") + std::to_string(++count_) + extension;
  }

  void add() {
    const std::string id = std::to_string(++count_);
    std::string text =
        "int file" + id + ";\n__device__ float power" + id + "(float x) { return __powf(x, 2); }\n";
    for (int line = 0; line < 8; ++line)
      text +=
          llvm::formatv("int {0}{1}_{2};\nconstexpr long the_line_between_the_two_{1}_{3} = 0;\n",
                        line % 2 == 0 ? "theirs" : "mine", id, line / 2, line);
    names_[id] = freshName(below(4) == 0 ? ".txt" : ".cuh");
    writeFiles(release, {{names_[id], text}});
  }

  static void append(const fs::path &path, const std::string &after, const std::string &added) {
    std::string text = readFile(path);
    writeFiles(".", {{path, text.insert(text.find(after) + after.size(), added)}});
  }

  std::mt19937 random_;
  int count_ = 0;
  /// Upstream's files, by id.
  std::map<std::string, std::string> names_;
  std::map<std::string, std::size_t> editedLines_;
  std::vector<std::vector<std::string>> unused_{
      {"--polyfill"}, {"--target", "mp_22"}, {"--exclude", "third"}};
};

class RerunProperty : public ScratchTest {
protected:
  static Outcome runAgain(History &history, std::vector<std::string> command) {
    command.insert(command.end(), {history.release, "-o", "out"});
    llvm::append_range(command, history.newOption());
    if (command.front() != "run")
      return musaport(command);
    command.insert(command.begin(), MUSAPORT_PROGRAM);
    return execute(command);
  }

  static void expectNothingLost(const History &history, bool isMerged) {
    fs::remove_all("fresh");
    std::vector<std::string> command{"translate", history.release, "-o", "fresh"};
    llvm::append_range(command, history.options);
    ASSERT_TRUE(succeeded(musaport(command)));
    Files port = readFiles("out");
    port.erase("main.out");
    for (const auto &[mark, id] : history.edits) {
      const auto holder = llvm::find_if(port, [&, &text = mark](const auto &file) {
        return llvm::StringRef(file.second).contains(text);
      });
      ASSERT_NE(holder, port.end()) << mark;
      EXPECT_EQ(History::idOf(holder->second), id) << mark;
      if (isMerged && !history.portOf(id).empty()) {
        EXPECT_EQ(holder->first, history.portOf(id)) << mark;
      }
    }
    Files fresh = readFiles("fresh");
    for (auto &[name, text] : Files(port)) {
      std::string unedited = text;
      for (const std::string &mark : llvm::make_first_range(history.edits))
        unedited = llvm::join(llvm::split(unedited, mark), "");
      // A merge brings an edited file up to date too.
      if (unedited != text && isMerged && fresh.contains(name)) {
        port[name] = unedited;
      } else if (unedited != text) {
        port.erase(name);
        fresh.erase(name);
      }
    }
    EXPECT_EQ(port, fresh);
  }
};

TEST_F(RerunProperty, NoEditOrOptionIsLost) {
  // GoogleTest's --gtest_random_seed draws other histories.
  const auto first = static_cast<unsigned>(GTEST_FLAG_GET(random_seed)) * 1000;
  for (unsigned seed = first; seed < first + 12 && !HasFailure(); ++seed) {
    fs::create_directory(std::to_string(seed));
    fs::current_path(std::to_string(seed));
    History history(seed);
    ASSERT_TRUE(succeeded(runAgain(history, {"translate"})));
    for (int step = 0; step < 14 && !HasFailure(); ++step) {
      history.editPort();
      history.changeUpstream();
      const std::vector<std::vector<std::string>> commands{
          {"translate"}, {"translate", "--merge"}, {"run"}};
      const std::vector<std::string> &command = commands[history.below(commands.size())];
      const Outcome outcome = runAgain(history, command);
      SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step) + ", " +
                   command.back() + ":\n" + outcome.err);
      expectNothingLost(history, command.size() > 1);
    }
    fs::current_path("..");
  }
}

} // namespace
} // namespace musaport::test
