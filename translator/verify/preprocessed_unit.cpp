#include "verify/preprocessed_unit.h"

#include "base/characters.h"
#include "guards/outline/flaws.h"
#include "index/own_names.h"
#include "rules/questions.h"
#include "syntax/statement_tracker.h"
#include "verify/remnants.h"

namespace musaport {
namespace {

/// What `assert(false)` and `assert(!"why")` expand to: a call that has their condition's text.
bool failsAssertion(const Cursor &at) {
  const llvm::StringRef condition =
      at[2].text().drop_front(at[2].text().empty() ? 0 : 1).ltrim('(');
  const llvm::StringRef first = condition.take_while(isNamePart);
  return at->text().starts_with("__assert") && at[2].kind() == TokenKind::String &&
         (condition.starts_with("!\\\"") || condition.ends_with("\" && false\"") ||
          ((first == "false" || first == "0") &&
           condition.drop_front(first.size()).ltrim().find_first_of("\"&)") == 0));
}

} // namespace

PreprocessedUnit::PreprocessedUnit(std::string text, const Tree &tree, const RuleSet &rules)
    : rules_(rules), text_(std::move(text)), file_(scan(text_)) {
  readLineMarkers(tree);
  file_.dropCode([&](const Token &token) { return placeOf(token.span().begin).file.empty(); });
  file_.directives.clear();
}

void PreprocessedUnit::readLineMarkers(const Tree &tree) {
  llvm::StringMap<std::string> files;
  for (const Directive &directive : file_.directives) {
    unsigned line = 0;
    if (directive.name.getAsInteger(10, line) || directive.tokens.empty())
      continue;
    const Span quoted = directive.tokens[0].span();
    const auto [known, isNew] = files.try_emplace(directive.tokens[0].text());
    if (isNew) {
      const std::filesystem::path path = text_.bytes({quoted.begin + 1, quoted.end - 1}).str();
      const Entry *entry = tree.find(path.lexically_normal());
      known->second =
          entry != nullptr && entry->source().parent_path().filename() != supportFolderName.data()
              ? entry->source().lexically_relative(tree.root())
              : "";
      if (verify::Remnant includer = placeOf(directive.span.begin);
          entry == nullptr && !includer.file.empty() &&
          isInFrameworkFolder(rules_, path.native())) {
        includer.name = path.filename();
        frameworkHeaders_.push_back(std::move(includer));
      }
    }
    markers_.emplace(
        directive.span.begin,
        verify::Remnant{known->second, line - text_.positionOf(directive.span.begin).line - 1});
  }
}

std::set<std::string> PreprocessedUnit::files() const {
  std::set<std::string> names;
  for (const verify::Remnant &marker : llvm::make_second_range(markers_))
    if (!marker.file.empty())
      names.insert(marker.file);
  return names;
}

verify::Remnant PreprocessedUnit::placeOf(std::size_t offset) const {
  const auto next = markers_.upper_bound(offset);
  verify::Remnant place = next != markers_.begin() ? std::prev(next)->second : verify::Remnant{};
  place.line += text_.positionOf(offset).line;
  return place;
}

const Rule *findUnsupportedRule(const Cursor &at, const RuleSet &rules) {
  if (!at->isIdentifier() || at.isMemberAccess())
    return nullptr;
  const Rule *rule = guards::findRowAt(at, rules);
  rule = rule != nullptr ? rule : rules.matchName(at->text());
  return rule != nullptr && rule->status == Status::Unsupported &&
                 (rule->kind != RuleKind::Namespace || at[1].is("::"))
             ? rule
             : nullptr;
}

std::vector<verify::Remnant> PreprocessedUnit::findLive() const {
  const Syntax syntax(file_);
  const OwnNames own = findOwnNames(syntax, rules_);
  std::vector<verify::Remnant> live = frameworkHeaders_;
  const auto add = [&](std::size_t offset, llvm::StringRef name, verify::Remnant::Kind kind) {
    verify::Remnant &remnant = live.emplace_back(placeOf(offset));
    remnant.name = name;
    remnant.kind = kind;
  };
  for (const ptx::Lowering &lowering : ptx::lowerFile(syntax))
    add(lowering.statement.span().begin, lowering.instruction, verify::Remnant::Kind::Ptx);
  for (Cursor at(file_.code, 0); !at.atEnd(); at.advance())
    if (const Rule *rule = findUnsupportedRule(at, rules_);
        rule != nullptr && !own.defined.contains(at->text()))
      add(at->span().begin, rule->isPattern() ? at->text() : rule->cuda,
          verify::Remnant::Kind::Name);
  return live;
}

std::map<std::string, std::vector<PreprocessedUnit::FunctionConduct>>
PreprocessedUnit::judgeFunctions() const {
  const llvm::StringSet<> noNames;
  const Syntax syntax(file_);
  const guards::FlawFinder flaws(rules_, noNames, ptx::lowerFile(syntax));
  std::map<std::string, std::vector<FunctionConduct>> conducts;
  const auto alwaysGivesUp = [&](llvm::StringRef name) {
    const auto found = conducts.find(name.str());
    return found != conducts.end() && llvm::all_of(found->second, [](const FunctionConduct &each) {
             return each.conduct == Conduct::GivesUp;
           });
  };
  for (const Function &function : syntax.functions()) {
    FunctionConduct judged{Conduct::DoesNothing, function.name->span().begin};
    StatementTracker statements;
    // A statement's first token tells whether it is reached for certain: an assertion expands to
    // `?:`.
    bool isCertain = true;
    bool isNeeded = true;
    for (Cursor at(syntax.codeIn(function.body), 0); !at.atEnd(); at.advance()) {
      statements.read(at);
      if (at[-1].isOneOf({";", "{", "}"}))
        isCertain = !statements.isGovernedSince(0);
      const guards::Flaw flaw = at->isIdentifier() ? flaws.at(at) : guards::Flaw();
      isNeeded &= !flaw.isWait && !at->is("static_assert");
      const bool calleeGivesUp = at[1].is("(") && !at.isMemberAccess() && alwaysGivesUp(at->text());
      const bool stops = flaw.harm == guards::Harm::Trap || calleeGivesUp ||
                         at->isOneOf({"throw", "musaport_trap", "musaport_brkpt"});
      if ((stops && !statements.isGovernedSince(0)) || (isCertain && failsAssertion(at))) {
        judged = {Conduct::GivesUp, judged.offset, calleeGivesUp ? at->text().str() : ""};
        break;
      }
      if (at->is(";") && std::exchange(isNeeded, true) && !statements.isIdle() &&
          !statements.isStub())
        judged.conduct = Conduct::Works;
    }
    conducts[withMusaNames(function.name->text(), rules_)].push_back(std::move(judged));
  }
  return conducts;
}

std::vector<verify::Remnant>
PreprocessedUnit::findLostWork(const PreprocessedUnit &original) const {
  const auto before = original.judgeFunctions();
  const auto after = judgeFunctions();
  const auto workedBefore = [&](const std::string &name, std::size_t index, std::size_t count) {
    const auto found = before.find(name);
    const auto works = [](const FunctionConduct &each) { return each.conduct == Conduct::Works; };
    // Overloads pair up by their order, unless the branches have different numbers of them.
    return found != before.end() &&
           (found->second.size() == count ? works(found->second[index])
                                          : llvm::all_of(found->second, works));
  };
  std::vector<verify::Remnant> lost;
  for (const auto &[name, definitions] : after) {
    for (const auto [index, definition] : llvm::enumerate(definitions)) {
      // Its callers give up too, and one entry says it all.
      const bool followsCallee =
          !definition.through.empty() && workedBefore(definition.through, 0, 0);
      if (definition.conduct == Conduct::Works || followsCallee ||
          !workedBefore(name, index, definitions.size()))
        continue;
      verify::Remnant &remnant = lost.emplace_back(placeOf(definition.offset));
      remnant.name = name;
      remnant.kind = verify::Remnant::Kind::LostWork;
    }
  }
  return lost;
}

} // namespace musaport
