#include "report/line_diff.h"

namespace musaport {
namespace {

/// Edits change lines and add a few, so the nearest place where the texts agree again will do.
Change changeAt(Lines before, Lines after, std::size_t from, std::size_t to, std::size_t agreeing) {
  constexpr std::size_t farthest = 256;
  for (std::size_t sum = 1; sum < farthest; ++sum) {
    for (std::size_t i = 0; 2 * i <= sum; ++i) {
      const std::size_t old = from + i;
      const std::size_t fresh = to + sum - i;
      if (old <= before.size() && fresh <= after.size() &&
          before.drop_front(old).take_front(agreeing) ==
              after.drop_front(fresh).take_front(agreeing))
        return {{from, old}, {to, fresh}};
    }
  }
  return {{from, std::min(from + farthest, before.size())},
          {to, std::min(to + farthest, after.size())}};
}

} // namespace

std::vector<Change> findChanges(Lines before, Lines after, std::size_t agreeing) {
  std::vector<Change> changes;
  for (std::size_t from = 0, to = 0; from < before.size() || to < after.size();) {
    if (from < before.size() && to < after.size() && before[from] == after[to]) {
      ++from;
      ++to;
    } else {
      changes.push_back(changeAt(before, after, from, to, agreeing));
      from = changes.back().before.end;
      to = changes.back().after.end;
    }
  }
  return changes;
}

} // namespace musaport
