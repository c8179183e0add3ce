#include "kernels/live_branches.h"

#include "preprocess/condition.h"
#include "rules/questions.h"

namespace musaport::kernels {
namespace {

/// What holds for the device pass in any tree. The choice of guards knows the tree's macros too,
/// but only looks at the files that a guard affects.
class DevicePass : public ConditionEnvironment {
public:
  explicit DevicePass(const RuleSet &rules) : rules_(rules) {}

  Definitions definitionsOf(const Use &) override { return {}; }
  Truth isDefined(const ExpandedToken &name) override {
    if (llvm::is_contained(
            {"__CUDA_ARCH__", "__CUDACC__", "__MUSA_ARCH__", "__MUSACC__", "__cplusplus"},
            name.text))
      return Truth::Yes;
    return isOtherVendorsMacro(rules_, name.text) ? Truth::No : Truth::Maybe;
  }

  Truth evaluate(const Directive &opener) {
    if (opener.name == "else")
      return Truth::Yes;
    llvm::SmallVector<WrittenToken, 16> condition;
    if (opener.name.ends_with("ndef"))
      condition.push_back({"!"});
    if (opener.name.ends_with("def"))
      condition.push_back({"defined"});
    for (const Token &token : opener.tokens)
      condition.push_back({token.text()});
    return evaluateCondition(condition, *this);
  }

private:
  const RuleSet &rules_;
};

/// `#ifndef X` and `#if !X` hold in a build that defines nothing.
bool holdsByDefault(const Directive &opener) {
  return opener.name == "else" || opener.name.ends_with("ndef") ||
         (!opener.tokens.empty() && opener.tokens.front().is("!"));
}

} // namespace

Branches findLiveBranches(const FileView &file) {
  Branches found{file.guards().skipped, file.guards().offDevice};
  DevicePass pass(file.rules());
  for (const Conditionals::Conditional &conditional : file.syntax().conditionals().all()) {
    bool isSettled = false;
    bool hasDefault = false;
    for (const auto &[opener, body] : conditional.branches) {
      if (findSpan(file.guards().skipped, body.begin) != nullptr)
        continue;
      const Truth holds = std::ranges::binary_search(file.guards().taken, body.begin)
                              ? Truth::Yes
                              : pass.evaluate(*opener);
      if (isSettled || holds == Truth::No) {
        found.skipped.push_back(body);
        continue;
      }
      isSettled = holds == Truth::Yes;
      const bool isDefault = !hasDefault && (isSettled || holdsByDefault(*opener));
      hasDefault |= isDefault;
      if (!isDefault)
        found.optional.push_back(body);
    }
  }
  for (const SemanticFact &unseen : file.semantics().all(SemanticFact::Kind::Unseen))
    found.unseen.push_back(unseen.span);
  for (std::vector<Span> *spans : {&found.skipped, &found.optional, &found.unseen})
    *spans = sortedApart(std::move(*spans));
  return found;
}

} // namespace musaport::kernels
