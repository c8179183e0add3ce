#include "workspace/lookalikes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <array>

namespace musaport {
namespace {

/// The lines that tell one file from another. Comments and includes are left out, since unrelated
/// files share their licence and their headers.
std::vector<llvm::StringRef> ownLinesOf(llvm::StringRef text) {
  static constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 5> blocks{
      {{"/*", "*/"}, {"\"\"\"", "\"\"\""}, {"'''", "'''"}, {"<!--", "-->"}, {"#[[", "]]"}}};
  static constexpr std::array starts{
      "//", "#include", "#pragma once", "import ", "from ", "# ", "#\t", "##",
      "#!", "#=",       "#-",           "#*",      "-- ",   "! ", "% "};
  std::vector<llvm::StringRef> lines;
  text.consume_front("\xEF\xBB\xBF");
  while (!(text = text.ltrim()).empty()) {
    const auto *block =
        llvm::find_if(blocks, [&](const auto &marks) { return text.starts_with(marks.first); });
    if (block != blocks.end()) {
      text = text.drop_front(block->first.size()).split(block->second).second;
      continue;
    }
    const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.drop_front(line.size());
    if (line != "#" &&
        llvm::none_of(starts, [&](const char *start) { return line.starts_with(start); }))
      lines.push_back(line.rtrim());
  }
  return lines;
}

/// DenseMap reserves the largest keys.
std::uint64_t shortHashOf(llvm::StringRef text) {
  return llvm::xxh3_64bits(text) >> 1U;
}

} // namespace

Lookalikes::Text::Text(std::string itsName, llvm::StringRef text)
    : name(std::move(itsName)), hash(shortHashOf(text)) {
  for (const llvm::StringRef line : ownLinesOf(text)) {
    lines[shortHashOf(line)] += line.size() + 1;
    size += line.size() + 1;
  }
}

double Lookalikes::Text::shareWith(const Text &other) const {
  if (hash == other.hash)
    return 1;
  std::size_t shared = 0;
  for (const auto &[line, bytes] : lines)
    shared += std::min(bytes, other.lines.lookup(line));
  return static_cast<double>(shared) / static_cast<double>(std::max(size, other.size) + 1);
}

void Lookalikes::add(std::string name, llvm::StringRef text) {
  const Text &added = texts_.emplace_back(std::move(name), text);
  holders_[added.hash].push_back(texts_.size() - 1);
  for (const std::uint64_t line : added.lines.keys())
    holders_[line].push_back(texts_.size() - 1);
}

void Lookalikes::forEachLike(const Text &text, const double &least,
                             llvm::function_ref<void(const Text &, double)> visit) const {
  // The rarest lines come first. A text that has none of them can share only the others.
  std::vector<std::pair<llvm::ArrayRef<std::size_t>, std::size_t>> lines;
  std::size_t rest = 0;
  for (const auto &[line, bytes] : text.lines)
    if (const auto found = holders_.find(line); found != holders_.end()) {
      lines.emplace_back(found->second, bytes);
      rest += bytes;
    }
  std::ranges::sort(lines, {}, [](const auto &line) { return line.first.size(); });
  llvm::DenseSet<std::size_t> seen;
  const auto visitEach = [&](llvm::ArrayRef<std::size_t> indexes) {
    for (const std::size_t index : indexes)
      if (seen.insert(index).second && !dropped_.contains(texts_[index].name))
        visit(texts_[index], text.shareWith(texts_[index]));
  };
  if (const auto same = holders_.find(text.hash); same != holders_.end())
    visitEach(same->second);
  for (const auto &[indexes, bytes] : lines) {
    if (static_cast<double>(rest) / static_cast<double>(text.size + 1) < least)
      return;
    visitEach(indexes);
    rest -= bytes;
  }
}

std::string Lookalikes::findSuccessor(llvm::StringRef former, const Lookalikes &rivals) const {
  std::string best;
  bool hasBest = false;
  double least = 0.5;
  forEachLike({"", former}, least, [&](const Text &candidate, double share) {
    if (share < least)
      return;
    double bestRival = share;
    rivals.forEachLike(candidate, bestRival, [&](const Text &, double rivalsShare) {
      bestRival = std::max(bestRival, rivalsShare);
    });
    if (bestRival > share)
      return;
    best = !hasBest || share > least ? candidate.name : "";
    hasBest = true;
    least = share;
  });
  return best;
}

} // namespace musaport
