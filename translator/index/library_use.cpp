#include "index/library_use.h"

#include "rules/questions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"

namespace musaport {
namespace {

bool isPyTorchHeader(const Directive &directive) {
  const Token *header = directive.includedHeader();
  return header != nullptr && llvm::is_contained({"torch", "ATen", "c10", "THC", "torch_musa"},
                                                 header->text().drop_front().split('/').first);
}

bool declaresMethod(const Cursor &at) {
  return at[1].is("(") && at[2].is(")") && !at.isMemberAccess() && !at[-1].is("::") &&
         !startsExpression(at[-1]) && (at[-1].isIdentifier() || at[-1].isOneOf({"&", "*", ">"}));
}

void findAddedMembers(const Syntax &syntax, const RuleSet &rules, llvm::StringSet<> &members) {
  std::vector<Span> bodies;
  for (const Namespaces::Declaration &declared : syntax.namespaces().all())
    if (declared.kind == Namespaces::Declaration::Kind::Definition &&
        isLibraryRoot(declared.name.front().text(), rules)) {
      bodies.push_back(declared.scope);
      for (const Token &part : declared.name)
        members.insert(part.text());
    }
  if (bodies.empty())
    return;
  bodies = sortedApart(std::move(bodies));
  for (const Declaration &declaration : syntax.declarations())
    if (findSpan(bodies, declaration.name->span().begin) != nullptr)
      members.insert(declaration.name->text());
}

/// A file may use PyTorch's macros with no other sign of it, where a header of the tree brings
/// them.
void findFrameworkNames(const Syntax &syntax, const RuleSet &rules, LibraryUse &use) {
  for (const Directive &directive : syntax.tokens().directives)
    if (const Token *header = directive.includedHeader()) {
      use.usesPyTorchsCard |= isInFrameworkFolder(rules, header->text());
      use.usesStableAbi |=
          header->text().contains("torch/csrc/stable/") && !header->text().contains("library.h");
    }
  const auto mayMatter = [&](const Token &token) {
    return use.usesPyTorch || token.startsWithOneOf({"C10", "AT_", "TOR", "STD", "std"});
  };
  syntax.tokens().forEachName(mayMatter, [&](const Cursor &at, const Directive *) {
    if (rules.isDeclaredByFramework(at->text()) && !at.isMemberAccess())
      use.frameworkNames.insert(at->text());
    if (at->is("std") && at[1].is("::"))
      if (const llvm::SmallString<32> name{"std::", at[2].text()};
          rules.isDeclaredByFramework(name))
        use.frameworkNames.insert(name);
    use.usesPyTorchsCard |= at->isOneOf({"kCUDA", "is_cuda", "CUDA"}) ||
                            (at->is("cuda") && (at[-1].is("::") || at[1].is("(")));
  });
}

} // namespace

bool isLibraryRoot(llvm::StringRef name, const RuleSet &rules) {
  return llvm::is_contained({"at", "c10", "torch"}, name) || rules.listsMembersOf(name);
}

void LibraryUse::merge(const LibraryUse &other) {
  usesPyTorch |= other.usesPyTorch;
  usesPyTorchsCard |= other.usesPyTorchsCard;
  usesStableAbi |= other.usesStableAbi;
  usesNvrtc |= other.usesNvrtc;
  frameworkNames.insert_range(other.frameworkNames.keys());
  ownTensorMethods.insert_range(other.ownTensorMethods.keys());
  addedMembers.insert_range(other.addedMembers.keys());
  lookalikeScopes.insert_range(other.lookalikeScopes.keys());
  inherited.merge(other.inherited);
}

LibraryUse findLibraryUse(const Syntax &syntax, const RuleSet &rules, bool isHeader) {
  LibraryUse use{.usesPyTorch = llvm::any_of(syntax.tokens().directives, isPyTorchHeader)};
  bool namesLibrary = false;
  const auto mayMatter = [](const Token &token) {
    return token.startsWithOneOf(
        {"at", "c10", "tor", "TOR", "cud", "is_", "nvr", "nam", "usi", "str", "cla", "typ"});
  };
  syntax.tokens().forEachName(mayMatter, [&](const Cursor &at, const Directive *) {
    if (at->isOneOf({"is_cuda", "cuda"}) && declaresMethod(at))
      use.ownTensorMethods.insert(at->text());
    use.usesNvrtc |= at->isOneOf({"nvrtcCreateProgram", "nvrtcCompileProgram"});
    use.usesPyTorch |=
        (at->isOneOf({"at", "c10", "torch"}) && at[1].is("::") && !at.isQualified()) ||
        at->isOneOf({"TORCH_CHECK", "TORCH_LIBRARY_IMPL"});
    if (at->isOneOf({"namespace", "using", "struct", "class", "typename"}) && !at[-1].is("using") &&
        (!at[2].is("::") || at->is("namespace")) &&
        rules.listsMembersOf(llvm::SmallString<32>{"cutlass::", at[1].text()}))
      use.lookalikeScopes.insert(at[1].text());
    const std::ptrdiff_t named = at[2].is("=") ? 3 : 1;
    namesLibrary |= at->isOneOf({"namespace", "using"}) &&
                    isLibraryRoot(at[named + (at[named].is("::") ? 1 : 0)].text(), rules);
  });
  findFrameworkNames(syntax, rules, use);
  if (!namesLibrary)
    return use;
  findAddedMembers(syntax, rules, use.addedMembers);
  if (isHeader)
    use.inherited = syntax.namespaces().bequest(
        [&](llvm::StringRef root) { return isLibraryRoot(root, rules); });
  return use;
}

} // namespace musaport
