#include "syntax/statement_tracker.h"

namespace musaport {

StatementTracker::Kind StatementTracker::classify(const Cursor &first) {
  if (first->isOneOf({";", "{", "}"}) ||
      (first->is("(") && first[1].is("void") && first[4].is(";")) ||
      (first[1].is("(") && first->text().contains_insensitive("unused")) ||
      (first->is("return") && first[1].is(";")))
    return Kind::Idle;
  const bool returnsNothing =
      (first[1].isOneOf({"0", "0u", "0U", "0.0f", "0.f", "0.0", "false", "nullptr"}) &&
       first[2].is(";")) ||
      (first[1].is("{") && first[2].is("}"));
  return first->is("return") && returnsNothing ? Kind::Stub : Kind::Work;
}

void StatementTracker::read(const Cursor &at) {
  if (std::exchange(startsStatement_, false))
    kind_ = classify(at);
  if (at->isOneOf({"if", "else", "for", "while", "switch", "catch", "?"})) {
    inStatement_ = at->span().begin + 1;
  } else if (at->isOneOf({"(", ")"})) {
    parentheses_ = std::max(parentheses_ + bracketStep(*at), 0);
  } else if (at->isOneOf({"{", "}"}) || (at->is(";") && parentheses_ == 0)) {
    if (at->is("{"))
      blocks_.push_back(governor());
    else if (at->is("}") && blocks_.size() > 1)
      blocks_.pop_back();
    inStatement_ = 0;
    parentheses_ = 0;
    startsStatement_ = true;
  }
}

} // namespace musaport
