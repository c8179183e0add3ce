#include "guards/demand.h"

#include "scan/functions.h"

namespace musaport::guards {
namespace {

ShortKey shorten(std::uint64_t key) {
  // DenseMap reserves the two highest values.
  return static_cast<ShortKey>(key) >> 1U;
}

ShortKey shortKeyOf(llvm::StringRef name) {
  return shorten(keyOf(name));
}

} // namespace

DefinedNames::DefinedNames(const ScannedFile &file) {
  for (const Directive &directive : file.directives)
    if ((directive.name == "define" || directive.name == "undef") && !directive.tokens.empty())
      keys_.push_back(shortKeyOf(directive.tokens.front().text));
  macroCount_ = keys_.size();
  for (const Function &function : findFunctions(file))
    if (function.name->isIdentifier())
      keys_.push_back(shortKeyOf(function.name->text));
  keys_.shrink_to_fit();
}

void addUses(const Stretch &stretch, ShortKeys &keys) {
  for (const Use &use : stretch.uses)
    keys.insert(shorten(use.key));
}

void addTests(const Outline &file, ShortKeys &keys) {
  for (const Branch &branch : file.branches)
    keys.insert_range(llvm::map_range(branch.condition.words, shortKeyOf));
}

void Demand::offer(const Outline &outline) {
  for (const Definition &definition : outline.definitions) {
    // An operator goes by its parenthesis, and nothing calls it by that.
    if (definition.name == "(")
      continue;
    if (asked_.contains(shorten(definition.key)))
      pending_.push_back(&definition);
    else
      offered_[shorten(definition.key)].push_back(&definition);
  }
  followPending();
}

void Demand::ask(const ShortKeys &keys) {
  for (const ShortKey key : keys)
    ask(key);
  followPending();
}

void Demand::ask(ShortKey key) {
  if (!asked_.insert(key).second)
    return;
  if (const auto found = offered_.find(key); found != offered_.end()) {
    llvm::append_range(pending_, found->second);
    offered_.erase(found);
  }
}

void Demand::askForTestsAround(const Branch &branch) {
  for (const Chain *chain = branch.chain; chain != nullptr && followed_.insert(chain).second;
       chain = chain->parent->chain)
    for (const Branch *each : chain->branches)
      for (const std::string &word : each->condition.words)
        ask(shortKeyOf(word));
}

void Demand::followPending() {
  while (!pending_.empty()) {
    const Definition &definition = *pending_.back();
    pending_.pop_back();
    askForTestsAround(*definition.branch);
    for (const std::string &word : definition.body.words)
      ask(shortKeyOf(word));
    for (const Stretch *stretch : definition.stretches) {
      askForTestsAround(*stretch->branch);
      for (const Use &use : stretch->uses)
        ask(shorten(use.key));
    }
  }
}

} // namespace musaport::guards
