#include "index/token_paste.h"
#include "base/parallel.h"
#include "index/pasting_macros.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// How the pieces of `word` must be spelled to form `musa`. Empty if no spelling will do.
std::vector<std::string> respell(const ExpandedToken &word, llvm::StringRef musa) {
  // The change in length goes to one piece; try each, and keep the split that changes fewest.
  std::vector<std::string> best;
  std::size_t fewest = word.origins.size() + 1;
  for (const WrittenToken &stretched : word.origins) {
    if (stretched.text.size() + musa.size() <= word.text.size())
      continue;
    std::vector<std::string> spellings;
    std::size_t changed = 0;
    llvm::StringRef rest = musa;
    for (const WrittenToken &piece : word.origins) {
      const std::size_t size = &piece == &stretched
                                   ? piece.text.size() + musa.size() - word.text.size()
                                   : piece.text.size();
      changed += spellings.emplace_back(rest.take_front(size)) == piece.text ? 0 : 1;
      rest = rest.drop_front(size);
    }
    if (changed < fewest && (changed == 1 || musa.size() == word.text.size())) {
      fewest = changed;
      best = std::move(spellings);
    }
  }
  return best;
}

bool isRenamedName(const Rule *rule) {
  return rule != nullptr && rule->renames() && rule->kind != RuleKind::Namespace;
}

/// Collects the spellings that the uses of each pasted token need.
class PasteVotes {
public:
  PasteVotes(const Survey &survey, const llvm::StringSet<> &pasting)
      : macros_(survey.macros), pasting_(pasting), rules_(survey.rules), own_(survey.own) {}

  /// Counts the macro calls of one file.
  void addCalls(const ScannedFile &file, std::size_t fileIndex);
  void merge(PasteVotes other);
  /// Counts the macros that no file calls, and gives the result by file.
  std::map<std::size_t, PasteFacts> settle() &&;

private:
  struct Ballot {
    bool isPasted = false;
    PastedToken token;
  };
  using Place = std::pair<std::size_t, std::size_t>;

  void addCalls(llvm::ArrayRef<Token> run, std::size_t file, PasteExpander &expander);
  void vote(const ExpandedToken &word, llvm::ArrayRef<ExpandedToken> expansion, Place site);
  [[nodiscard]] const Rule *findKeyRow(const ExpandedToken &word,
                                       llvm::ArrayRef<ExpandedToken> expansion) const;
  [[nodiscard]] bool couldStartToolkitName(llvm::StringRef text) const;

  const MacroTable &macros_;
  const llvm::StringSet<> &pasting_;
  const RuleSet &rules_;
  const OwnNames &own_;
  std::map<Place, Ballot> ballots_;
  std::map<std::size_t, PasteFacts> facts_;
  llvm::DenseSet<const Macro *> reached_;
};

} // namespace

bool PasteVotes::couldStartToolkitName(llvm::StringRef text) const {
  return isRenamedName(rules_.findName(text)) || rules_.matchName(text.str() + "A") != nullptr;
}

/// The row of a word that macros have put where it names one of PyTorch's devices. Null for any
/// other, and for one that is written there, which the rewrites see by themselves.
const Rule *PasteVotes::findKeyRow(const ExpandedToken &word,
                                   llvm::ArrayRef<ExpandedToken> expansion) const {
  const auto rows = rules_.findScopedName(word.text);
  if (rows.empty() || expansion.empty() || !rows.front()->renames())
    return nullptr;
  const auto before = [&](std::ptrdiff_t count) {
    return count <= &word - expansion.data() ? (&word)[-count].text : llvm::StringRef();
  };
  const bool isWrittenThere = !before(1).empty() && !word.isPasted() &&
                              (&word)[-1].origins.back().macro == word.origins.front().macro;
  if (isWrittenThere)
    return nullptr;
  if (before(1) == "," && before(3) == "(" && takesDispatchKey(before(4)))
    return rows.front();
  const bool isQualified = before(3) == "::" && !before(4).empty();
  if (before(1) != "::" || (!isQualified && own_.defined.contains(before(2))))
    return nullptr;
  const std::string scope = (isQualified ? before(4).str() + "::" : "") + before(2).str();
  const auto row = llvm::find_if(rows, [&](const Rule *each) {
    return llvm::any_of(llvm::split(each->scopes, ','), [&](llvm::StringRef known) {
      return known == scope || known.ends_with("::" + scope);
    });
  });
  return row != rows.end() && (*row)->renames() ? *row : nullptr;
}

void PasteVotes::vote(const ExpandedToken &word, llvm::ArrayRef<ExpandedToken> expansion,
                      Place site) {
  const Rule *key = findKeyRow(word, expansion);
  // The linker's --wrap=NAME looks for __wrap_NAME and __real_NAME.
  llvm::StringRef name = word.text;
  if (word.isPasted() && !name.consume_front("__wrap_"))
    name.consume_front("__real_");
  const Rule *rule = key != nullptr ? key : rules_.findName(name);
  const std::string musa =
      isRenamedName(rule) ? (word.text.drop_back(name.size()) + rule->musa).str() : "";
  const WrittenToken &first = word.origins.front();
  const auto ballotOf = [&](const WrittenToken &token) -> Ballot & {
    return ballots_[{token.macro != nullptr ? token.macro->file() : site.first, token.offset}];
  };
  if (word.origins.size() == 1) {
    if (isRenamedName(rule))
      ballotOf(first).token.wanted.emplace(musa, word.text);
    else if (!expansion.empty() && !rules_.findScopedName(word.text).empty())
      ballotOf(first).token.wanted.emplace(word.text, word.text);
    if (key != nullptr)
      ballotOf(first).isPasted = true;
    return;
  }
  if (llvm::any_of(word.origins, [](const WrittenToken &piece) {
        return piece.offset == PasteExpander::unknownArgument.offset;
      })) {
    if (couldStartToolkitName(first.text))
      ballotOf(first).isPasted = true;
    return;
  }

  const bool renames = isRenamedName(rule) && !rule->isGuard();
  const auto spellings = renames ? respell(word, musa) : std::vector<std::string>();
  for (const auto &[index, piece] : llvm::enumerate(word.origins)) {
    Ballot &ballot = ballotOf(piece);
    ballot.isPasted = true;
    ballot.token.wanted.emplace(spellings.empty() ? piece.text.str() : spellings[index], word.text);
  }
  if (renames && spellings.empty())
    ballotOf(first).token.wanted.emplace(musa, word.text);
  if (key == nullptr && (rule != nullptr || rules_.matchName(name) != nullptr))
    facts_[site.first].formedNames.push_back({site.second, name.str()});
}

void PasteVotes::addCalls(llvm::ArrayRef<Token> run, std::size_t file, PasteExpander &expander) {
  for (std::size_t begin = 0; begin < run.size(); ++begin) {
    const Token &name = run[begin];
    if (!name.isIdentifier() ||
        (macros_.definitionsOf(name.text()).empty() && !takesDispatchKey(name.text())))
      continue;
    std::size_t end = begin + 1;
    for (int depth = 0; end < run.size() && (depth > 0 || run[end].is("(")); ++end)
      depth += (run[end].is("(") ? 1 : 0) - (run[end].is(")") ? 1 : 0);
    // A macro after `DispatchKey::` is expanded with that qualifier.
    std::size_t start = begin;
    while (start >= 2 && run[start - 1].is("::") && rules_.isScopePart(run[start - 2].text()))
      start -= 2;
    const auto call = run.slice(start, end - start);
    begin = end - 1;
    if (llvm::none_of(call, [&](const Token &token) { return pasting_.contains(token.text()); }))
      continue;
    const auto visit = [&](const ExpandedToken &word, llvm::ArrayRef<ExpandedToken> expansion) {
      vote(word, expansion, {file, name.span().begin});
    };
    if (!expander.expandCall(call, file, visit))
      facts_[file].abandonedCalls.push_back({name.span().begin, name.text().str()});
  }
}

void PasteVotes::addCalls(const ScannedFile &file, std::size_t fileIndex) {
  PasteExpander expander(macros_, pasting_, rules_);
  addCalls(file.code, fileIndex, expander);
  for (const Directive &directive : file.directives)
    if (directive.name == "if" || directive.name == "elif")
      addCalls(directive.tokens, fileIndex, expander);
  reached_.insert_range(expander.usedMacros());
}

void PasteVotes::merge(PasteVotes other) {
  for (auto &[place, ballot] : other.ballots_) {
    Ballot &ours = ballots_[place];
    ours.isPasted = ours.isPasted || ballot.isPasted;
    ours.token.wanted.merge(ballot.token.wanted);
  }
  facts_.merge(other.facts_);
  reached_.insert_range(other.reached_);
}

std::map<std::size_t, PasteFacts> PasteVotes::settle() && {
  PasteExpander expander(macros_, pasting_, rules_);
  for (const Macro &macro : macros_.macros())
    if (pasting_.contains(macro.name()) && !reached_.contains(&macro))
      expander.expandUncalled(
          macro, [&](const ExpandedToken &word, llvm::ArrayRef<ExpandedToken> expansion) {
            vote(word, expansion, {macro.file(), macro.lifetime().begin});
          });
  for (auto &[place, ballot] : ballots_)
    if (ballot.isPasted)
      facts_[place.first].tokensByOffset.emplace(place.second, std::move(ballot.token));
  return std::move(facts_);
}

std::map<std::size_t, PasteFacts> followPastes(const Survey &survey, unsigned jobs) {
  const llvm::StringSet<> pasting =
      findPastingMacros(survey.macros, survey.rules, survey.libraries.usesPyTorch);
  SoughtNames sought;
  for (const llvm::StringRef name : pasting.keys())
    sought.insert(name);
  std::vector<std::size_t> files;
  for (const auto [index, file] : llvm::enumerate(survey.files))
    if (sought.mayBeIn(file.names()))
      files.push_back(index);
  PasteVotes all(survey, pasting);
  mapInOrder(
      files.size(), jobs,
      [&](std::size_t i) {
        PasteVotes votes(survey, pasting);
        votes.addCalls(survey.read(survey.tree.entries()[files[i]])->tokens, files[i]);
        return votes;
      },
      [&](std::size_t, PasteVotes votes) { all.merge(std::move(votes)); });
  return std::move(all).settle();
}

} // namespace musaport
