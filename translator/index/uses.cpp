#include "index/uses.h"

#include "index/outer_parts.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringSet.h"

namespace musaport {
namespace {

/// The words of the language that most code is made of. They name nothing of the tree's.
bool isCommonKeyword(const Token &token) {
  return token.isOneOf({"const", "int",   "float",     "if",       "for",    "return",  "void",
                        "else",  "auto",  "constexpr", "unsigned", "bool",   "char",    "double",
                        "long",  "short", "typename",  "template", "static", "volatile"});
}

struct ListShape {
  unsigned items = 0;
  unsigned defaults = 0;
  bool hasEllipsis = false;
  /// A comma may belong to template arguments, or `<` may compare.
  bool hasAngles = false;
};

/// With the cursor on an opening parenthesis.
ListShape measureList(Cursor at) {
  constexpr std::size_t longest = 2000;
  const std::size_t last = at.index() + longest;
  ListShape shape{.items = at[1].is(")") || (at[1].is("void") && at[2].is(")")) ? 0U : 1U};
  for (int depth = 0; !at.atEnd() && (depth += bracketStep(*at)) > 0; at.advance()) {
    if (at.index() > last)
      return {.hasEllipsis = true};
    if (depth > 1)
      continue;
    if (Cursor after = at; at->is("<")) {
      shape.hasAngles = true;
      if (skipTemplateArguments(after))
        at = Cursor(at.run(), after.index() - 1);
    }
    shape.items += at->is(",") ? 1 : 0;
    shape.defaults += at->is("=") ? 1 : 0;
    shape.hasEllipsis |= at->isOneOf({"...", "__VA_ARGS__"});
  }
  return shape;
}

/// With the cursor on a name.
Use useAt(const Cursor &at) {
  const bool isMember =
      at.isMemberAccess() || (at[-1].is("template") && at[-2].isOneOf({".", "->"}));
  Use use{.name = keyOf(at->text()), .form = isMember ? Use::Form::Variable : Use::Form::Name};
  if (const std::ptrdiff_t before = at[-1].is("template") ? -2 : -1;
      at[before].is("::") &&
      (at[before - 1].isIdentifier() || at[before - 1].isOneOf({">", ">>", ")"})))
    use.scope = keyOf(at[before - 1].text());
  Cursor after(at.run(), at.index() + 1);
  if (after->is("::"))
    use.form = Use::Form::Scope;
  if ((after->is("<") && !skipTemplateArguments(after)) || !after->is("("))
    return use;
  use.form = isMember ? Use::Form::MemberCall : Use::Form::Call;
  if (const ListShape list = measureList(after); !list.hasEllipsis && !list.hasAngles)
    use.arguments = list.items;
  return use;
}

/// `Op()(x)`, `Op{}(x)`, `(*pointer)(x)` or `table[i](x)`, with the cursor on the name.
bool isCalledAsValue(const Cursor &at) {
  if ((at[1].isOneOf({"(", "{"}) && at[2].isOneOf({")", "}"}) && at[3].is("(")) ||
      (at[-2].is("(") && at[-1].is("*") && at[1].is(")") && at[2].is("(")))
    return true;
  return at[1].is("[") && !startsExpression(*at) &&
         Cursor(at.run(), findClosing(at.run(), at.index() + 1))[1].is("(");
}

/// `CONCAT(mma_, T)` or `CONCAT(T, _mma)`, with the cursor on the part that is written out.
std::optional<NamePattern> patternInArgument(const Cursor &at) {
  const llvm::StringRef text = at->text();
  if (text.size() > 2 && text.ends_with("_") && at[-1].is("(") && at[1].is(",") &&
      looksLikeMacro(at[-2].text()))
    return NamePattern{.prefix = text.str()};
  if (text.size() > 2 && text.starts_with("_") && at[-1].is(",") && at[1].is(")") &&
      at[-3].is("(") && looksLikeMacro(at[-4].text()))
    return NamePattern{.suffix = text.str()};
  return std::nullopt;
}

void addUse(const Cursor &at, const Use &use, Definition &into) {
  into.uses.push_back(use);
  into.callsValue = into.callsValue || isCalledAsValue(at);
  if (auto pattern = patternInArgument(at))
    into.pastes.push_back(std::move(*pattern));
}

Space spaceOf(llvm::ArrayRef<Token> heading) {
  const auto has = [&](llvm::StringRef word) {
    return llvm::any_of(heading, [&](const Token &token) { return token.is(word); });
  };
  if (has("__global__"))
    return Space::Kernel;
  if (has("__device__"))
    return has("__host__") ? Space::Either : Space::Device;
  return has("constexpr") ? Space::Either : Space::Host;
}

/// C10_HOST_DEVICE or EIGEN_DEVICE_FUNC, whose definition may lie outside the tree.
bool soundsLikeDeviceMarker(llvm::StringRef name) {
  return looksLikeMacro(name) && (name.contains("DEVICE") || name.ends_with("_HD"));
}

/// With the cursor on `operator`. A free one runs wherever its operands' types are used.
void readOperator(Cursor at, Definition &into) {
  into.isImplicit = true;
  into.isFunctionObject = at[1].is("(");
  into.place.name = into.isFunctionObject ? "operator()" : "operator" + at[1].text().str();
  for (; !into.isMember && !at.atEnd() && !at->isOneOf({")", "{"}); at.advance())
    if (at->isIdentifier() && !isCommonKeyword(*at) && !at[1].isOneOf({",", ")"}))
      into.keys.push_back(keyOf(at->text()));
}

} // namespace

llvm::ArrayRef<Declaration> UseReader::declarationsIn(llvm::ArrayRef<Token> code) const {
  const llvm::ArrayRef<Declaration> all = syntax_.declarations();
  const auto offsetOf = [](const Declaration &each) { return each.name->span().begin; };
  return {std::ranges::lower_bound(all, code.front().span().begin, {}, offsetOf),
          std::ranges::lower_bound(all, code.back().span().end, {}, offsetOf)};
}

void UseReader::readCode(llvm::ArrayRef<Token> code, const Token *ownName, Definition &into) const {
  // The local names, and whether a call of each runs code from elsewhere. A lambda's stands here,
  // and a type parameter is called for a cast.
  llvm::SmallDenseMap<llvm::StringRef, bool, 32> locals;
  for (const Declaration &declaration : declarationsIn(code)) {
    if (declaration.name < code.begin() || declaration.name >= code.end())
      continue;
    const Cursor at(code, *declaration.name);
    if (into.kind == Definition::Kind::Function && !at[1].is("("))
      locals[at->text()] |=
          !at[-1].isOneOf({"typename", "class", "struct", "using"}) && !at[2].is("[");
  }
  for (Cursor at(code, 0); !at.atEnd(); at.advance()) {
    if (!at->isIdentifier() || isCommonKeyword(*at) || &*at == ownName ||
        branches_.isSkipped(at->span().begin))
      continue;
    Use use = useAt(at);
    use.isUnseen = branches_.isUnseen(at->span().begin);
    if (const auto local = locals.find(at->text()); local != locals.end() && use.scope == 0) {
      into.callsValue |= use.form == Use::Form::Call && local->second;
      if (use.form == Use::Form::Name)
        use.form = Use::Form::Variable;
    }
    addUse(at, use, into);
    // Most mentions are of variables, and lead nowhere unless a macro has the name.
    if (use.form == Use::Form::Variable && !macroNames_.contains(NameSet::hashOf(at->text())))
      into.uses.pop_back();
  }
}

void UseReader::readMacro(const MacroDefinition &macro, Definition &into) {
  into.space = spaceOf(macro.body);
  into.hasBraces = llvm::any_of(macro.body, [](const Token &token) { return token.is("{"); });
  const auto literal = [&](const Token &token) {
    return llvm::is_contained(macro.parameters, token.text()) || !token.isIdentifier()
               ? std::string()
               : token.text().str();
  };
  for (Cursor at(macro.body, 0); !at.atEnd(); at.advance()) {
    if (at[1].is("##")) {
      NamePattern pattern{.prefix = literal(*at)};
      while (at[1].is("##"))
        at.advance(2);
      pattern.suffix = literal(*at);
      if (!pattern.prefix.empty() || !pattern.suffix.empty())
        into.pastes.push_back(std::move(pattern));
    } else if (!literal(*at).empty() && !isCommonKeyword(*at)) {
      Use use = useAt(at);
      // A parameter may stand for several arguments.
      use.arguments.reset();
      addUse(at, use, into);
    }
  }
}

void readHeading(llvm::ArrayRef<Token> code, const Token &name, Definition &into) {
  Cursor at(code, name);
  const llvm::ArrayRef<Token> before = code.take_front(at.index());
  into.space = spaceOf(before);
  for (const Token &token : before) {
    into.isTemplate |= token.is("template");
    if (token.isIdentifier() && !isCommonKeyword(token))
      into.markers.push_back(keyOf(token.text()));
    if (into.space == Space::Host && soundsLikeDeviceMarker(token.text()))
      into.space = Space::Either;
  }
  const bool isOperator = !at->isIdentifier();
  while (isOperator && at.index() > 0 && !at->is("operator"))
    at.advance(-1);
  // Outside its class, a member's name is qualified, as that of a namespace's function rarely is.
  if (Cursor scope(code, at.index()); scope[at[-1].is("~") ? -2 : -1].is("::")) {
    scope.advance(at[-1].is("~") ? -3 : -2);
    const bool hasArguments = scope->is(">");
    while (hasArguments && scope.index() > 0 && !scope[1].is("<"))
      scope.advance(-1);
    into.scope = keyOf(scope->text());
    into.isMember = true;
  }
  if (isOperator) {
    if (into.isMember)
      into.keys.push_back(into.scope);
    readOperator(at, into);
    return;
  }
  into.place.name = name.text();
  into.keys.push_back(keyOf(name.text()));
  into.isImplicit = into.isMember && into.keys.front() == into.scope;
  // A range-based `for` and a structured binding call these without naming them.
  if (into.isMember && (name.isOneOf({"begin", "end"}) || (name.is("get") && into.isTemplate))) {
    into.keys.push_back(into.scope);
    into.isImplicit = true;
  }
  at.advance();
  if (at->is("<") && !skipTemplateArguments(at))
    return;
  const ListShape list = measureList(at);
  into.fewestArguments = list.hasEllipsis ? 0 : list.items - std::min(list.items, list.defaults);
  into.mostArguments = list.hasEllipsis ? UINT_MAX : list.items;
}

} // namespace musaport
