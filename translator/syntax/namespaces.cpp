#include "syntax/namespaces.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace musaport {
namespace {

/// The qualified name that starts at `first`.
llvm::ArrayRef<Token> nameFrom(llvm::ArrayRef<Token> code, std::size_t first) {
  Cursor at(code, first);
  while (at->is("::") || (at->isIdentifier() && (at.index() == first || at[-1].is("::"))))
    at.advance();
  return at.index() == first ? llvm::ArrayRef<Token>() : code.slice(first, at.index() - first);
}

std::string joinScopes(std::string scope, llvm::ArrayRef<Token> name) {
  for (const Token &part : name)
    if (part.isIdentifier())
      scope += (scope.empty() ? "" : "::") + part.text().str();
  return scope;
}

/// What is in force at one place: where unqualified names are sought, and what aliases mean.
struct Lookup {
  std::string innermost;
  Scopes searched{""};
  llvm::StringMap<Scopes> aliases;

  [[nodiscard]] Scopes resolve(llvm::ArrayRef<Token> name) const {
    if (name.empty())
      return searched;
    if (name.front().is("::"))
      return {joinScopes("", name)};
    const auto alias = aliases.find(name.front().text());
    Scopes meant;
    for (const std::string &outer : alias != aliases.end() ? alias->second : searched)
      meant.insert(joinScopes(outer, name.drop_front(alias != aliases.end() ? 1 : 0)));
    return meant;
  }

  void add(const Namespaces::Declaration &declaration) {
    // Each directive may double the candidates, since we cannot tell which namespaces exist.
    constexpr std::size_t mostSearched = 64;
    using enum Namespaces::Declaration::Kind;
    if (declaration.kind == Alias) {
      aliases[declaration.name.front().text()] = resolve(declaration.target);
    } else if (declaration.kind == Definition) {
      for (const Token &part : declaration.name)
        searched.insert(innermost = joinScopes(innermost, part));
    } else if (searched.size() < mostSearched) {
      searched.merge(resolve(declaration.name));
    } else {
      searched.insert(joinScopes("", declaration.name));
    }
  }
};

} // namespace

Namespaces::Namespaces(const ScannedFile &file, const Brackets &brackets) {
  const auto endOf = [&](std::size_t open) {
    const Cursor close(file.code, brackets.closing(open));
    return close.atEnd() ? wholeFile.end : close->span().end;
  };
  std::vector<std::size_t> blockEnds{wholeFile.end};
  for (Cursor at(file.code, 0); !at.atEnd(); at.advance()) {
    while (blockEnds.back() <= at->span().begin)
      blockEnds.pop_back();
    if (at->is("{"))
      blockEnds.push_back(endOf(at.index()));
    if (at->is("using") && !at[1].is("namespace")) {
      const bool isAlias = at[2].is("=");
      const auto target = nameFrom(file.code, at.index() + (isAlias ? 3 : 1));
      if (target.size() > 2 && Cursor(file.code, target.back())[1].is(";")) {
        const Token &declared = isAlias ? at[1] : target.back();
        usings_[declared.text()].push_back({Declaration::Kind::Alias,
                                            declared,
                                            target,
                                            {target.back().span().end, blockEnds.back()}});
      }
    }
    const auto name =
        at->is("namespace") ? nameFrom(file.code, at.index() + 1) : llvm::ArrayRef<Token>();
    if (name.empty())
      continue;
    Cursor next(file.code, at.index() + 1 + name.size());
    const Span rest{name.front().span().begin, blockEnds.back()};
    if (at[-1].is("using")) {
      all_.push_back({Declaration::Kind::Using, name, {}, rest});
    } else if (next->is("=")) {
      all_.push_back({Declaration::Kind::Alias, name, nameFrom(file.code, next.index() + 1), rest});
    } else {
      // An attribute may stand before the body.
      while (!next.atEnd() && next->kind() != TokenKind::Separator && !next->is("namespace"))
        next.advance();
      all_.push_back({Declaration::Kind::Definition, name, {}, {rest.begin, endOf(next.index())}});
    }
  }
}

Cursor startOfQualifiedName(Cursor name) {
  while (name.isQualified())
    name.advance(-2);
  return name;
}

Scopes Namespaces::scopesOf(const Cursor &name, const InheritedNamespaces &inherited) const {
  Cursor first = startOfQualifiedName(name);
  // A member of `T<x>` or of `decltype(x)` is no namespace's.
  if (!first->isIdentifier())
    return {};
  Lookup lookup;
  lookup.searched.insert(inherited.used.begin(), inherited.used.end());
  if (const auto alias = inherited.aliases.find(first->text()); alias != inherited.aliases.end())
    lookup.aliases[first->text()] = alias->second;
  const auto addThoseInForce = [&](llvm::ArrayRef<Declaration> declarations) {
    for (const Declaration &declaration : declarations)
      if (declaration.scope.contains(name->span().begin))
        lookup.add(declaration);
  };
  addThoseInForce(all_);
  if (const auto usings = usings_.find(first->text()); usings != usings_.end())
    addThoseInForce(usings->second);
  if (first[-1].is("::"))
    first.advance(-1);
  const auto qualifier = name.run().slice(first.index(), name.index() - first.index());
  Scopes scopes = lookup.resolve(qualifier);
  if (qualifier.empty())
    for (const std::string &meant : lookup.aliases.lookup(name->text()))
      if (const auto [scope, member] = llvm::StringRef(meant).rsplit("::"); member == name->text())
        scopes.insert(scope.str());
  return scopes;
}

InheritedNamespaces Namespaces::bequest(llvm::function_ref<bool(llvm::StringRef)> isWanted) const {
  InheritedNamespaces result;
  const auto add = [&](const Declaration &declaration) {
    const bool isAlias = declaration.kind == Declaration::Kind::Alias;
    const std::string meant = joinScopes("", isAlias ? declaration.target : declaration.name);
    if (declaration.kind != Declaration::Kind::Definition &&
        isWanted(llvm::StringRef(meant).split("::").first))
      (isAlias ? result.aliases[declaration.name.front().text()] : result.used).insert(meant);
  };
  llvm::for_each(all_, add);
  for (const auto &usings : usings_)
    llvm::for_each(usings.second, add);
  return result;
}

void InheritedNamespaces::merge(const InheritedNamespaces &other) {
  used.insert(other.used.begin(), other.used.end());
  for (const auto &[name, meant] : other.aliases)
    aliases[name].insert(meant.begin(), meant.end());
}

} // namespace musaport
