#include "index/own_names.h"

#include "syntax/expressions.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

/// The bodies of the tree's own `namespace cuda`. An alias of that name has an empty one.
std::vector<Span> findCudaNamespaces(const Syntax &syntax, llvm::StringRef name) {
  using Kind = Namespaces::Declaration::Kind;
  const llvm::ArrayRef<Token> code = syntax.tokens().code;
  const std::uint32_t tag = tagOf(name);
  if (llvm::none_of(syntax.tokens().names, [&](std::uint32_t i) { return code[i].tag() == tag; }))
    return {};
  std::vector<Span> bodies;
  for (const Namespaces::Declaration &declared : syntax.namespaces().all())
    for (const Token &part : declared.name)
      if (part.is(name) && declared.kind != Kind::Using && !reopensLibcudacxx(Cursor(code, part)))
        bodies.push_back({part.span().begin,
                          declared.kind == Kind::Alias ? part.span().end : declared.scope.end});
  return sortedApart(std::move(bodies));
}

bool bringsLibcudacxx(const Directive &directive, const RuleSet &rules) {
  if (directive.includedHeader() == nullptr)
    return false;
  const llvm::StringRef path = directive.tokens[0].text().drop_front().drop_back();
  return path.contains('/') && path.split('/').first == rules.direction().from().stdNamespace &&
         rules.findHeader(path) != nullptr;
}

/// A member that has a function's name and holds no number is likely a pointer to that function,
/// whose name must follow the toolkit's where it is looked up.
bool isOwnMember(const Syntax &syntax, const Token &name, const Rule &rule) {
  const llvm::ArrayRef<Token> code = syntax.tokens().code;
  if (!rule.renames() || rule.kind > RuleKind::Constant || &name < code.begin() ||
      &name >= code.end())
    return false;
  const Cursor at(code, name);
  const bool holdsNumber = llvm::any_of(statementBefore(at), [](const Token &token) {
    return token.isOneOf({"bool", "char", "short", "int", "long", "unsigned", "float", "double",
                          "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "string"});
  });
  return at[1].isOneOf({";", "=", ",", "[", "{", ":"}) && calleeAround(at).empty() &&
         llvm::none_of(statementBefore(at),
                       [](const Token &token) {
                         return token.isOneOf(
                             {"struct", "class", "union", "enum", "const", "constexpr", "("});
                       }) &&
         (holdsNumber || (rule.kind == RuleKind::Type && !at[-1].isOneOf({"}", "{", ","}))) &&
         syntax.functionAt(name.span().begin) == nullptr;
}

} // namespace

bool reopensLibcudacxx(const Cursor &at) {
  return at[-1].is("namespace") && ((at[1].is("::") && at[2].is("std")) ||
                                    (at[1].is("{") && at[2].is("namespace") && at[3].is("std")));
}

void OwnNames::merge(const OwnNames &other) {
  declared.insert_range(other.declared.keys());
  defined.insert_range(other.defined.keys());
  members.insert_range(other.members.keys());
  cudaMembers.insert_range(other.cudaMembers.keys());
  hasCudaNamespace = hasCudaNamespace || other.hasCudaNamespace;
  includesLibcudacxx = includesLibcudacxx || other.includesLibcudacxx;
}

OwnNames findOwnNames(const Syntax &syntax, const RuleSet &rules) {
  const ScannedFile &file = syntax.tokens();
  OwnNames own;
  const std::vector<Span> cudaNamespaces =
      findCudaNamespaces(syntax, rules.direction().from().stdNamespace);
  own.hasCudaNamespace = !cudaNamespaces.empty();
  own.includesLibcudacxx = llvm::any_of(file.directives, [&](const Directive &directive) {
    return bringsLibcudacxx(directive, rules);
  });
  llvm::SmallVector<std::uint32_t, 256> known;
  for (const std::uint32_t index : file.names)
    if (rules.mayKnow(file.code[index])) [[unlikely]]
      known.push_back(index);
  forEachDeclaration(
      file, own.hasCudaNamespace ? file.names : llvm::ArrayRef(known),
      [&](const Token &name, Declared how) {
        if (findSpan(cudaNamespaces, name.span().begin) != nullptr)
          own.cudaMembers.insert(name.text());
        if (rules.findName(name.text()) == nullptr && rules.matchName(name.text()) == nullptr &&
            rules.findScopedName(name.text()).empty() && !rules.isScopePart(name.text()))
          return;
        own.declared.insert(name.text());
        if (how != Declared::AndDefined)
          return;
        own.defined.insert(name.text());
        if (const Rule *rule = rules.findName(name.text());
            rule != nullptr && isOwnMember(syntax, name, *rule))
          own.members.insert(name.text());
      });
  return own;
}

} // namespace musaport
