#include "rules/rule_index.h"

#include "llvm/Support/xxhash.h"

namespace musaport {
namespace {

llvm::CachedHashStringRef hashed(llvm::StringRef name) {
  return {name, static_cast<std::uint32_t>(llvm::xxh3_64bits(name))};
}

/// The first three characters of whatever a pattern can match. Its first two are plain.
std::vector<std::string> headsOf(llvm::StringRef pattern, const llvm::GlobPattern &glob) {
  if (glob.prefix().size() >= 3)
    return {pattern.take_front(3).str()};
  std::optional<llvm::GlobPattern> head;
  if (pattern.substr(2).starts_with("["))
    head = llvm::expectedToOptional(
        llvm::GlobPattern::create(pattern.take_front(pattern.find(']', 4) + 1)));
  std::vector<std::string> heads;
  for (int third = 0; third <= UCHAR_MAX; ++third)
    if (std::string text{pattern[0], pattern[1], static_cast<char>(third)};
        !head || head->match(text))
      heads.push_back(std::move(text));
  return heads;
}

} // namespace

void RuleIndex::add(const Rule &rule) {
  if (!rule.isPattern()) {
    letThrough(rule.cuda);
    if (!rule.platforms.areAll()) {
      limitedRows_[rule.cuda].push_back(&rule);
      return;
    }
    rows_[hashed(rule.cuda)] = &rule;
    if (!limitedRows_.empty())
      limitedRows_.erase(rule.cuda);
    return;
  }
  const Pattern &pattern =
      patterns_.emplace_back(Pattern{llvm::cantFail(llvm::GlobPattern::create(rule.cuda)), &rule});
  for (const std::string &head : headsOf(rule.cuda, pattern.glob)) {
    patternStarts_.set(startOf(tagOf(head)));
    std::vector<const Pattern *> &patterns = patternsByStart_[startOf(tagOf(head))];
    const auto place = llvm::find_if(patterns, [&](const Pattern *other) {
      return other->glob.prefix().size() <= pattern.glob.prefix().size();
    });
    patterns.insert(place, &pattern);
  }
}

const Rule *RuleIndex::lookUp(llvm::StringRef name) const {
  if (!limitedRows_.empty())
    for (const std::vector<const Rule *> rows = limitedRows_.lookup(name);
         const Rule *rule : llvm::reverse(rows))
      if (rule->platforms.contains(platform_))
        return rule;
  return rows_.lookup(hashed(name));
}

const Rule *RuleIndex::tryPatterns(llvm::StringRef name) const {
  for (const Pattern *pattern : patternsByStart_.at(startOf(tagOf(name))))
    if (pattern->glob.match(name) && pattern->rule->platforms.contains(platform_))
      return pattern->rule;
  return nullptr;
}

} // namespace musaport
