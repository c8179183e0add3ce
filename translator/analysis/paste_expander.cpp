#include "analysis/paste_expander.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

namespace musaport {
namespace {

// Expansion can grow exponentially. Real X-macro lists stay far below these.
constexpr std::size_t wordsPerCall = 200'000;
constexpr std::size_t wordsPerUsualCall = 1'000;
constexpr std::size_t maximumDepth = 64;

/// The number of words from the opening parenthesis to its partner, or 0.
std::size_t parenthesisedSize(llvm::ArrayRef<Word> words) {
  if (words.empty() || words.front().text != "(")
    return 0;
  int depth = 0;
  for (const auto &[index, word] : llvm::enumerate(words)) {
    depth += word.text == "(" ? 1 : 0;
    depth -= word.text == ")" ? 1 : 0;
    if (depth == 0)
      return index + 1;
  }
  return 0;
}

} // namespace

PasteExpander::Arguments PasteExpander::splitArguments(llvm::ArrayRef<Word> list,
                                                       const Macro &macro) {
  Arguments arguments(1);
  const std::size_t count = macro.parameters().size();
  int depth = 0;
  for (const Word &word : list.drop_front().drop_back()) {
    depth += word.text == "(" ? 1 : 0;
    depth -= word.text == ")" ? 1 : 0;
    const bool takesRest = macro.isVariadic && arguments.size() == count;
    if (depth == 0 && word.text == "," && !takesRest)
      arguments.emplace_back();
    else
      arguments.back().push_back(word);
  }
  arguments.resize(count);
  return arguments;
}

llvm::ArrayRef<PasteExpander::BodyPiece> PasteExpander::bodyOf(const Macro &macro) {
  const auto [body, isNew] = reached_.try_emplace(&macro);
  if (!isNew)
    return body->second;
  const auto parameters = macro.parameters();
  for (const auto &[text, offset] : macro.body()) {
    BodyPiece &added = body->second.emplace_back(BodyPiece{{text, macro.file, offset}});
    if (const auto *found = llvm::find(parameters, text); found != parameters.end())
      added.parameter = found - parameters.begin();
  }
  return body->second;
}

Word PasteExpander::makeWord(const Piece &piece) {
  return {piece.text, llvm::ArrayRef(piece).copy(arena_)};
}

Word PasteExpander::join(const Word &left, const Word &right) {
  llvm::SmallVector<Piece> pieces(left.pieces);
  llvm::append_range(pieces, right.pieces);
  return {llvm::StringSaver(arena_).save(left.text + right.text),
          llvm::ArrayRef(pieces).copy(arena_)};
}

void PasteExpander::start(std::size_t file, std::size_t offset, Visit visit) {
  arena_.Reset();
  file_ = file;
  offset_ = offset;
  visit_ = visit;
  const std::size_t allowed = (10 * wordsPerCall) + (++calls_ * wordsPerUsualCall);
  budget_ = std::min(wordsPerCall, allowed - std::min(allowed, spent_));
}

bool PasteExpander::spend(std::size_t words) {
  spent_ += std::min(budget_, words);
  budget_ -= std::min(budget_, words);
  return budget_ > 0;
}

bool PasteExpander::expandCall(llvm::ArrayRef<Token> call, std::size_t file, Visit visit) {
  start(file, call.front().span().begin, visit);
  Words words;
  for (const Token &token : call)
    words.push_back(makeWord({token.text(), file, token.span().begin}));
  rescan(words);
  return budget_ > 0;
}

bool PasteExpander::expandUncalled(const Macro &macro, Visit visit) {
  start(macro.file, macro.lifetime.begin, visit);
  const Words unknown{makeWord({.text = "$", .isUnknown = true})};
  expand(macro, Arguments(macro.parameters().size(), unknown), {});
  return budget_ > 0;
}

void PasteExpander::rescan(llvm::ArrayRef<Word> words) {
  while (!words.empty() && spend(1)) {
    const std::size_t used = expandFirst(words);
    if (used == 0 && expansion_ != nullptr)
      expansion_->push_back(words.front());
    else if (used == 0 || words.front().pieces.size() > 1)
      visit_(words.front());
    words = words.drop_front(std::max<std::size_t>(used, 1));
  }
}

std::size_t PasteExpander::expandFirst(llvm::ArrayRef<Word> words) {
  const llvm::StringRef name = words.front().text;
  if (!macros_.defines(name) || llvm::is_contained(active_, name))
    return 0;
  const auto list = words.drop_front().take_front(parenthesisedSize(words.drop_front()));
  // A list macro is handed the macro that pastes: FOR_EACH_OP(DECLARE).
  if (!macros_.pastes(name) &&
      llvm::none_of(list, [&](const Word &word) { return macros_.pastes(word.text); }))
    return 0;
  std::size_t used = 0;
  if (!spend(macros_.countDefinitionsIn(name, file_) / 4))
    return 0;
  const std::vector<const Macro *> definitions = macros_.definitionsAt(name, file_, offset_);
  if (!spend(definitions.size() / 4))
    return 0;
  for (const Macro *macro : definitions) {
    if (!macro->isFunctionLike)
      expand(*macro, {}, list);
    else if (!list.empty())
      expand(*macro, splitArguments(list, *macro), {});
    else
      continue;
    used = list.size() + 1;
  }
  return used;
}

void PasteExpander::expand(const Macro &macro, const Arguments &arguments,
                           llvm::ArrayRef<Word> rest) {
  if (active_.size() >= maximumDepth)
    budget_ = 0;
  if (budget_ == 0)
    return;
  Words words = substitute(macro, arguments);
  llvm::append_range(words, rest);
  active_.push_back(macro.name());
  rescan(words);
  active_.pop_back();
}

PasteExpander::Words PasteExpander::substitute(const Macro &macro, const Arguments &arguments) {
  const llvm::ArrayRef<BodyPiece> body = bodyOf(macro);
  Words result;
  result.reserve(2 * body.size());
  bool canJoin = false;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const auto &[token, parameter] = body[i];
    if (token.text == "##" || token.text == "#")
      continue;
    const llvm::StringRef before = i > 0 ? body[i - 1].piece.text : "";
    const bool joinsLeft = before == "##";
    const bool joinsRight = i + 1 < body.size() && body[i + 1].piece.text == "##";

    const Word own{token.text, token};
    llvm::ArrayRef<Word> words = own;
    Words expanded;
    if (parameter) {
      words = arguments[*parameter];
      if (before == "#")
        llvm::for_each(std::exchange(words, {}), visit_);
      else if (!joinsLeft && !joinsRight)
        words = expanded = expandArgument(words);
    }
    if (!spend(words.size()))
      break;

    llvm::ArrayRef<Word> rest = words;
    if (joinsLeft && canJoin && !rest.empty()) {
      result.back() = join(result.back(), rest.front());
      if (!spend(result.back().pieces.size()))
        break;
      rest = rest.drop_front();
    }
    llvm::append_range(result, rest);
    canJoin = words.empty() ? joinsLeft && canJoin : result.back().text != ",";
  }
  return result;
}

PasteExpander::Words PasteExpander::expandArgument(llvm::ArrayRef<Word> argument) {
  Words expansion;
  const llvm::SaveAndRestore collecting(expansion_, &expansion);
  // No macro is named "", so this only counts towards the depth.
  active_.emplace_back();
  rescan(argument);
  active_.pop_back();
  return withAliasesExpanded(std::move(expansion));
}

/// `#define PREFIX cuda` exists to be pasted. A macro that stands for a whole toolkit name is
/// translated where it is defined, and is left alone here.
PasteExpander::Words PasteExpander::withAliasesExpanded(Words argument) {
  for (Word &word : argument) {
    if (!macros_.defines(word.text))
      continue;
    for (const Macro *macro : macros_.definitionsAt(word.text, file_, offset_)) {
      const auto body = macro->body();
      if (macro->isFunctionLike || body.size() != 1)
        continue;
      const Macro::BodyToken &value = body.front();
      const Rule *rule = rules_.findName(value.text);
      if (rule != nullptr && rule->kind != RuleKind::Namespace)
        continue;
      word = makeWord({value.text, macro->file, value.offset});
      // Of `hip` in one branch and `cuda` in the other, ours is the one to follow.
      if (rules_.matchName(value.text.str() + "A") != nullptr)
        break;
    }
  }
  return argument;
}

} // namespace musaport
