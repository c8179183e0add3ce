#include "passes/tree_facts.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

bool opensOwnCudaNamespace(Cursor at, llvm::StringRef name) {
  if (!at->is(name) || reopensLibcudacxx(at))
    return false;
  constexpr int deepestNesting = 16;
  for (int i = 0;
       i < deepestNesting && at[-1].is("::") && at[-2].isIdentifier() && !at[-2].is("namespace");
       ++i)
    at.advance(-2);
  return at[-1].is("namespace") && !at[-2].is("using");
}

/// The bodies of the tree's own `namespace cuda`.
std::vector<Span> findCudaNamespaces(const ScannedFile &file, llvm::StringRef name) {
  std::vector<Span> bodies;
  const std::uint32_t tag = tagOf(name);
  for (const std::uint32_t index : file.names) {
    Cursor at(file.code, index);
    if (file.code[index].tag() != tag ||
        (!bodies.empty() && at->span().begin < bodies.back().end) ||
        !opensOwnCudaNamespace(at, name))
      continue;
    Span body = at->span();
    for (int depth = 0; !at.atEnd(); at.advance()) {
      depth += at->is("{") ? 1 : 0;
      depth -= at->is("}") ? 1 : 0;
      body.end = at->span().end;
      if (depth == 0 && at->isOneOf({"}", ";"}))
        break;
    }
    bodies.push_back(body);
  }
  return bodies;
}

bool bringsLibcudacxx(const Directive &directive, const RuleSet &rules) {
  if (!directive.isInclude() || directive.tokens.empty() ||
      directive.tokens[0].kind() != TokenKind::HeaderName)
    return false;
  const llvm::StringRef path = directive.tokens[0].text().drop_front().drop_back();
  return path.contains('/') && path.split('/').first == rules.direction().from().stdNamespace &&
         rules.findHeader(path) != nullptr;
}

} // namespace

bool reopensLibcudacxx(const Cursor &at) {
  return at[-1].is("namespace") && ((at[1].is("::") && at[2].is("std")) ||
                                    (at[1].is("{") && at[2].is("namespace") && at[3].is("std")));
}

void OwnNames::merge(const OwnNames &other) {
  declared.insert_range(other.declared.keys());
  defined.insert_range(other.defined.keys());
  cudaMembers.insert_range(other.cudaMembers.keys());
  hasCudaNamespace = hasCudaNamespace || other.hasCudaNamespace;
  includesLibcudacxx = includesLibcudacxx || other.includesLibcudacxx;
}

OwnNames findOwnNames(const ScannedFile &file, const RuleSet &rules) {
  OwnNames own;
  const std::vector<Span> cudaNamespaces =
      findCudaNamespaces(file, rules.direction().from().stdNamespace);
  own.hasCudaNamespace = !cudaNamespaces.empty();
  own.includesLibcudacxx = llvm::any_of(file.directives, [&](const Directive &directive) {
    return bringsLibcudacxx(directive, rules);
  });
  llvm::SmallVector<std::uint32_t, 256> known;
  for (const std::uint32_t index : file.names)
    if (rules.mayKnow(file.code[index])) [[unlikely]]
      known.push_back(index);
  forEachDeclaration(file, own.hasCudaNamespace ? file.names : llvm::ArrayRef(known),
                     [&](const Token &name, Declared how) {
                       if (findSpan(cudaNamespaces, name.span().begin) != nullptr)
                         own.cudaMembers.insert(name.text());
                       if (rules.findName(name.text()) == nullptr &&
                           rules.matchName(name.text()) == nullptr)
                         return;
                       own.declared.insert(name.text());
                       if (how == Declared::AndDefined)
                         own.defined.insert(name.text());
                     });
  return own;
}

} // namespace musaport
