#include "base/near_match.h"

#include "base/finding.h"

#include <set>

namespace musaport {

std::string didYouMean(llvm::StringRef typed, llvm::ArrayRef<llvm::StringRef> names) {
  constexpr std::size_t mostShown = 5;
  const std::size_t farthest = std::clamp<std::size_t>(typed.size() / 3, 1, 3);
  std::set<std::pair<std::size_t, llvm::StringRef>> near;
  for (const llvm::StringRef name : names) {
    const std::size_t distance =
        typed.edit_distance_insensitive(name, true, static_cast<unsigned>(farthest));
    if (distance <= farthest)
      near.emplace(distance, name);
    else if (typed.size() > 3 && name.contains_insensitive(typed))
      near.emplace(farthest + name.size(), name);
  }
  std::string text;
  std::size_t left = std::min(near.size(), mostShown);
  for (auto at = near.begin(); left > 0; ++at, --left) {
    if (text.empty())
      text = "; did you mean ";
    else
      text += left == 1 ? " or " : ", ";
    text += cite(at->second);
  }
  return text.empty() ? text : text + "?";
}

std::string describeUnknownId(llvm::StringRef typed) {
  const std::vector<llvm::StringRef> ids(findingIds().begin(), findingIds().end());
  return "unknown finding id " + cite(typed) + didYouMean(typed, ids);
}

} // namespace musaport
