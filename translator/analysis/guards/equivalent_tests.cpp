#include "analysis/guards/equivalent_tests.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <map>

namespace musaport::guards {
namespace {

/// Each macro of the family with the bound that it is compared with, or all words if none is.
std::string questionOf(const Expression &condition, GuardFamily family) {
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

std::vector<std::vector<GuardTest>> findEquivalentTests(const Outline &outline) {
  std::map<std::pair<GuardFamily, std::string>, std::vector<GuardTest>> byQuestion;
  for (const Branch &branch : outline.branches)
    for (const Guard *guard : branch.condition.guards)
      if (guard != nullptr && !guard->isFixed && !branch.condition.keepsCudaMacros)
        byQuestion[{guard->family, questionOf(branch.condition, guard->family)}].push_back(
            {guard, &branch});
  std::vector<std::vector<GuardTest>> groups;
  for (auto &[question, tests] : byQuestion)
    if (tests.size() > 1)
      groups.push_back(std::move(tests));
  return groups;
}

} // namespace musaport::guards
