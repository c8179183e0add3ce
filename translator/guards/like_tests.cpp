#include "guards/like_tests.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <map>

namespace musaport::guards {
namespace {

/// Each macro of the family with the bound that it is compared with, or all words if none is.
std::string questionOf(const Expression &condition, Family family) {
  std::vector<llvm::StringRef> words;
  llvm::copy_if(condition.words, std::back_inserter(words),
                [](llvm::StringRef word) { return word != "(" && word != ")"; });
  std::string question;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    const GuardMacro *macro = findGuardMacro(words[i]);
    const llvm::StringRef relation = words[i + 1];
    if (macro != nullptr && macro->family == family &&
        relation.find_first_of("<>=") != llvm::StringRef::npos)
      question += (words[i] +
                   (relation == "<"    ? ">="
                    : relation == "<=" ? ">"
                    : relation == "!=" ? "=="
                                       : relation) +
                   words[i + 2] + " ")
                      .str();
  }
  if (question.empty())
    for (const llvm::StringRef word : words)
      question += word.str() + " ";
  return question;
}

} // namespace

std::vector<std::vector<Test>> findLikeTests(const Outline &outline) {
  std::map<std::pair<Family, std::string>, std::vector<Test>> byQuestion;
  for (const Branch &branch : outline.branches)
    for (const Site *site : branch.condition.sites)
      if (site != nullptr && !site->isFixed && !branch.condition.keepsCudaMacros)
        byQuestion[{site->family, questionOf(branch.condition, site->family)}].push_back(
            {site, &branch});
  std::vector<std::vector<Test>> groups;
  for (auto &[question, tests] : byQuestion)
    if (tests.size() > 1)
      groups.push_back(std::move(tests));
  return groups;
}

} // namespace musaport::guards
