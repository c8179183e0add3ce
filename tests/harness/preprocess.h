#pragma once

#include "preprocess/condition.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace musaport::test {

/// Runs a whole text through the expander and the #if evaluator, as a compiler would: a name that
/// it does not define is undefined. Conditionals do not nest, and one whose value is unknown gives
/// the token `maybe`.
class WholeText : private ConditionEnvironment {
public:
  explicit WholeText(std::string text) : source_(std::move(text)), file_(scan(source_)) {
    forEachInOrder(
        file_, [&](const Directive &directive) { read(directive); },
        [&](const Cursor &at) {
          if (isTaken_)
            pending_.push_back({at->text(), at->span().begin});
        });
    flush();
  }

  std::vector<std::string> tokens;
  bool isComplete = true;

private:
  void read(const Directive &directive) {
    flush();
    if (const auto macro = parseDefine(directive)) {
      byName_[macro->name->text()] =
          &macros_.emplace_back(*macro, 0, Span{directive.span.begin, wholeFile.end});
    } else if (directive.name == "undef" && !directive.tokens.empty()) {
      byName_.erase(directive.tokens[0].text());
    } else if (directive.name == "if") {
      std::vector<WrittenToken> condition;
      for (const Token &token : directive.tokens)
        condition.push_back({token.text(), token.span().begin});
      const Truth truth = evaluateCondition(condition, *this);
      isTaken_ = truth == Truth::Yes;
      if (truth == Truth::Maybe)
        tokens.emplace_back("maybe");
    } else if (directive.name == "endif") {
      isTaken_ = true;
    }
  }

  void flush() {
    const Expander::Result result = expander_.expand(pending_, {.budget = 100'000, .deepest = 64});
    isComplete &= result.isComplete;
    for (const ExpandedToken &token : result.tokens)
      tokens.push_back(token.text.str());
    pending_.clear();
  }

  Definitions definitionsOf(const Use &use) override {
    const Macro *macro = byName_.lookup(use.name.text);
    return macro != nullptr ? Definitions{macro} : Definitions();
  }

  Truth isDefined(const ExpandedToken &name) override {
    return byName_.contains(name.text) ? Truth::Yes : Truth::No;
  }

  SourceText source_;
  ScannedFile file_;
  std::deque<Macro> macros_;
  llvm::StringMap<const Macro *> byName_;
  Expander expander_{*this};
  std::vector<WrittenToken> pending_;
  bool isTaken_ = true;
};

} // namespace musaport::test
