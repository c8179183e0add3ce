#include "guards/listed_cards.h"

#include "base/read_file.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace musaport {
namespace {

/// Reads commands as words, whatever their language. Lists are spelt much the same in all.
class ListReader {
public:
  void readFile(llvm::StringRef text, bool isCMake) {
    std::string command;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      line = line.split('#').first.rtrim();
      command.append(line).append(" ");
      const llvm::StringRef sofar = command;
      if (line.ends_with("\\") ||
          (isCMake && sofar.size() < longestCommand && sofar.count('(') > sofar.count(')')))
        continue;
      if (sofar.contains_insensitive("arch") || sofar.contains("code"))
        readCommand(sofar);
      command.clear();
    }
  }

  [[nodiscard]] std::vector<Card> cards() const {
    return isOpen_ ? std::vector<Card>() : std::vector(cards_.begin(), cards_.end());
  }

private:
  static constexpr std::size_t longestCommand = 1000;

  void readCommand(llvm::StringRef command) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(command, words, " \t\"'(),;=[]:?\\");
    const auto isProse = [](llvm::StringRef word) {
      return llvm::is_contained({"message", "echo", "@echo", "print", "raise", "if", "elseif"},
                                word.lower());
    };
    if (words.empty() || isProse(words.front()))
      return;
    // After a variable such as CMAKE_CUDA_ARCHITECTURES, plain numbers are cards.
    bool isInList = false;
    for (const auto [index, word] : llvm::enumerate(words)) {
      const bool followsFlag =
          index > 0 && llvm::is_contained({"-arch", "--gpu-architecture"}, words[index - 1]);
      llvm::StringRef number = word;
      const bool hasPrefix = number.consume_front("compute_") || number.consume_front("sm_");
      if (hasPrefix || isInList)
        add(number);
      // `-arch=$(ARCH)` is for users to set, and its default is mostly the oldest card that builds.
      isOpen_ |= (followsFlag && word.starts_with("$")) ||
                 (hasPrefix && (number.empty() || number.find_first_of("${%") == 0)) ||
                 ((isInList || followsFlag) &&
                  llvm::is_contained({"native", "all", "all-major", "auto"}, word.lower()));
      isInList |= word.contains("CUDA") && word.contains("ARCH") && !word.starts_with("-D__");
    }
  }

  /// Takes "90a-real" and "8.6+PTX".
  void add(llvm::StringRef number) {
    std::string name =
        "sm_" + number.take_until([](char c) { return c == '-' || c == '+'; }).rtrim('f').str();
    std::erase(name, '.');
    if (const std::optional<Card> card = findCard(name))
      cards_.insert(*card);
  }

  std::set<Card> cards_;
  bool isOpen_ = false;
};

} // namespace

std::vector<Card> findListedCards(const Tree &tree) {
  ListReader reader;
  for (const Entry &entry : tree.entries()) {
    // The card must not depend on whether the run ports the build files too.
    const EntryKind kind =
        entry.isBuildFile() || (entry.kind == EntryKind::Other && !entry.excluded)
            ? kindOfFile(entry.name())
            : EntryKind::Other;
    if (kind != EntryKind::CMakeFile && kind != EntryKind::Makefile && kind != EntryKind::Script &&
        entry.name() != "setup.py")
      continue;
    try {
      reader.readFile(readSource(entry).view(), kind == EntryKind::CMakeFile);
    } catch (const std::runtime_error &) {
      continue; // Porting that file meets the same error, and reports it.
    }
  }
  return reader.cards();
}

} // namespace musaport
