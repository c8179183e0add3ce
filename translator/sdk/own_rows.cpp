#include "sdk/own_rows.h"

#include "base/user_error.h"
#include "rules/rule_parser.h"
#include "workspace/manifest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace musaport::sdk {
namespace {

constexpr llvm::StringLiteral ownHeading =
    "# Your own rows. They are kept, and replace those that would stand above.";
constexpr llvm::StringLiteral digestsStart = "# written: ";

/// An editor may change blanks and line ends without changing the row.
std::string digestOfRow(llvm::StringRef row) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(row, words);
  return digestOfBytes(llvm::join(words, " ")).substr(6);
}

/// A file from before 0.3.0 has no digests, but each row that it was written with cites the SDK.
bool citesSdk(llvm::StringRef row) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(row, words);
  return words[0] == "sdk" ||
         (words.size() > 4 && ((words[3] == "documented" && words[4].starts_with("sdk:")) ||
                               (words[3] == "unsupported" && words[4] == "sdk")));
}

bool isRow(llvm::StringRef line) {
  return !line.trim().empty() && !line.trim().starts_with("#");
}

/// A row that does not parse replaces none. The user hears of it when the file is used.
bool isReplaced(llvm::StringRef row, llvm::StringRef ownRows) {
  const llvm::StringRef name = llvm::getToken(llvm::getToken(row).second).first;
  return llvm::any_of(llvm::split(ownRows, '\n'), [&](llvm::StringRef own) {
    if (!isRow(own) || !own.contains(name))
      return false;
    const std::array texts{"format 2\n" + row.str(), "format 2\n" + own.str()};
    try {
      const std::vector<Rule> ours = parseRules(texts[0], "", "").rows;
      const std::vector<Rule> theirs = parseRules(texts[1], "", "").rows;
      return !ours.empty() && !theirs.empty() && clash(ours.front(), theirs.front());
    } catch (const UserError &) {
      return false;
    }
  });
}

} // namespace

std::string keepingOwnRows(llvm::StringRef generated, llvm::StringRef present) {
  llvm::StringSet<> written;
  for (llvm::StringRef line : llvm::split(present, '\n'))
    if (line.consume_front(digestsStart))
      written.insert_range(llvm::split(line.trim(), ' '));
  // A comment goes with the row below it.
  std::string own;
  std::string comments;
  for (const llvm::StringRef line : llvm::split(present, '\n')) {
    if (line.rtrim() == ownHeading)
      comments.clear();
    if (line.trim().empty() || line.starts_with(digestsStart) || line.rtrim() == ownHeading)
      continue;
    comments.append(line) += '\n';
    if (!isRow(line))
      continue;
    const bool isGenerated =
        line.starts_with("format") ||
        (written.empty() ? citesSdk(line) : written.contains(digestOfRow(line)));
    own += isGenerated ? "" : comments;
    comments.clear();
  }
  own += comments;

  std::string text;
  for (const llvm::StringRef line : llvm::split(generated.rtrim('\n'), '\n'))
    if (!isRow(line) || !isReplaced(line, own))
      text.append(line) += '\n';
  if (!own.empty())
    text += "\n" + ownHeading.str() + "\n" + own;
  constexpr std::size_t digestsInLine = 64;
  std::size_t count = 0;
  for (const llvm::StringRef line : llvm::split(generated, '\n'))
    if (isRow(line))
      text += (count++ % digestsInLine == 0 ? "\n" + digestsStart.str() : " ") + digestOfRow(line);
  return text + '\n';
}

} // namespace musaport::sdk
