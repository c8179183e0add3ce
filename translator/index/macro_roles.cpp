#include "index/macro_roles.h"

#include "base/characters.h"
#include "ptx/recognise.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

using Words = std::vector<llvm::StringRef>;

Words wordsOf(const Macro &macro) {
  Words words;
  for (const WrittenToken &token : macro.body())
    words.push_back(token.text);
  return words;
}

template <typename Names>
bool mayMentionAny(const Macro &macro, const Names &names) {
  return llvm::any_of(names, [&](llvm::StringRef name) { return macro.mayMention(name); });
}

/// Reads `asm volatile`, or for a macro with one parameter, `asm volatile(parameter)`.
std::optional<ptx::AsmAlias> readAlias(const Macro &macro, const ptx::AsmAliases &known) {
  const Words words = wordsOf(macro);
  const auto inner = known.find(words.front());
  if (inner == known.end() && !ptx::isAsmKeyword(words.front()))
    return std::nullopt;
  ptx::AsmAlias alias = inner != known.end() ? inner->second : ptx::AsmAlias();
  llvm::ArrayRef<llvm::StringRef> rest = llvm::ArrayRef(words).drop_front();
  for (; !rest.empty() && isNamePart(rest.front().front()); rest = rest.drop_front())
    alias.isVolatile |= ptx::mayMeanVolatile(rest.front());
  if (!macro.isFunctionLike())
    return rest.empty() ? std::optional(alias) : std::nullopt;
  if (!rest.empty() && rest.back() == ";") {
    alias.endsStatement = true;
    rest = rest.drop_back();
  }
  const auto parameters = macro.parameters();
  return parameters.size() == 1 && rest.equals({"(", parameters[0], ")"}) ? std::optional(alias)
                                                                          : std::nullopt;
}

ptx::AsmAliases findAsmAliases(const MacroTable &macros, llvm::ArrayRef<FileSummary> files) {
  ptx::AsmAliases aliases;
  llvm::DenseSet<const Macro *> definitions;
  for (Words added{"asm"}; !added.empty();) {
    const Words sought = std::exchange(added, {});
    for (const Macro &macro : macros.macros()) {
      const auto alias = mayMentionAny(macro, sought) ? readAlias(macro, aliases) : std::nullopt;
      if (!alias || ptx::isAsmKeyword(macro.name()) || !definitions.insert(&macro).second)
        continue;
      const auto [known, isNew] = aliases.try_emplace(macro.name(), *alias);
      known->second.isVolatile |= alias->isVolatile;
      known->second.isAmbiguous |= known->second.endsStatement != alias->endsStatement;
      if (isNew)
        added.push_back(macro.name());
    }
  }
  // The table has no empty macros, so the files' summaries say whether there are other definitions.
  llvm::DenseMap<NameSet::Hash, std::ptrdiff_t> others;
  for (const Macro *macro : definitions)
    others[NameSet::hashOf(macro->name())] -= macro->isUndefinedLater() ? 2 : 1;
  for (const FileSummary &file : others.empty() ? llvm::ArrayRef<FileSummary>() : files)
    for (const NameSet::Hash key : file.macros())
      if (const auto count = others.find(key); count != others.end())
        ++count->second;
  for (auto &alias : aliases)
    alias.second.isAmbiguous |= others.lookup(NameSet::hashOf(alias.first())) > 0;
  // An alias of an ambiguous one is ambiguous too.
  for (std::size_t round = 0; round < aliases.size(); ++round)
    for (const Macro *macro : definitions)
      aliases[macro->name()].isAmbiguous |= aliases.lookup(macro->body().front().text).isAmbiguous;
  return aliases;
}

bool hasUnclearAsm(const Macro &macro, bool isInCudaFile, const ptx::AsmAliases &aliases) {
  const SourceText source(llvm::join(wordsOf(macro), " "));
  const ScannedFile body = scan(source);
  return llvm::any_of(ptx::findAsmStatements(body.code, aliases), [&](const auto &statement) {
    const auto program = ptx::parseProgram(statement.text);
    return !ptx::isPtx(statement, program, false, isInCudaFile) &&
           ptx::isPtx(statement, program, true, isInCudaFile);
  });
}

/// What a macro does with each parameter, given the stringizers that it may call.
Stringizer readStringizer(const Macro &macro, const llvm::StringMap<Stringizer> &known) {
  struct Call {
    const Stringizer *callee;
    std::size_t argument;
  };
  const Words words = wordsOf(macro);
  const auto names = macro.parameters();
  Stringizer result{std::vector<Stringizer::Parameter>(names.size())};
  std::vector<Call> open;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const llvm::StringRef before = i > 0 ? words[i - 1] : "";
    if (words[i] == "(") {
      const auto callee = known.find(before);
      open.push_back({callee != known.end() ? &callee->second : nullptr, 0});
    } else if (words[i] == ")" && !open.empty()) {
      open.pop_back();
    } else if (words[i] == "," && !open.empty()) {
      ++open.back().argument;
    } else if (const auto *name = llvm::find(names, words[i]); name != names.end()) {
      Stringizer::Parameter use{.isStringized = before == "#", .isCode = before != "#"};
      for (const Call &call : open) {
        if (call.callee == nullptr)
          continue;
        use.isStringized |= call.callee->parameterFor(call.argument).isStringized;
        use.isCode &= call.callee->parameterFor(call.argument).isCode;
      }
      Stringizer::Parameter &parameter =
          result.parameters[static_cast<std::size_t>(name - names.begin())];
      parameter.isStringized |= use.isStringized;
      parameter.isCode |= use.isCode;
    }
  }
  return result;
}

llvm::StringMap<Stringizer> findStringizers(const MacroTable &macros) {
  constexpr int deepestForwarding = 4;
  llvm::StringMap<Stringizer> stringizers;
  const auto mayStringize = [&](const Macro &macro) {
    return macro.isFunctionLike() && llvm::any_of(macro.body(), [&](const WrittenToken &token) {
             return token.text == "#" || stringizers.contains(token.text);
           });
  };
  bool hasChanged = true;
  for (int round = 0; round < deepestForwarding && std::exchange(hasChanged, false); ++round) {
    for (const Macro &macro : llvm::make_filter_range(macros.macros(), mayStringize)) {
      Stringizer stringizer = readStringizer(macro, stringizers);
      if (llvm::any_of(stringizer.parameters, std::mem_fn(&Stringizer::Parameter::isStringized)))
        hasChanged |= stringizers.insert_or_assign(macro.name(), std::move(stringizer)).second;
    }
  }
  return stringizers;
}

} // namespace

MacroRoles findMacroRoles(const Tree &tree, const MacroTable &macros,
                          llvm::ArrayRef<FileSummary> files) {
  MacroRoles roles{.asmAliases = findAsmAliases(macros, files),
                   .stringizers = findStringizers(macros)};
  Words keywords{"asm"};
  llvm::append_range(keywords, roles.asmAliases.keys());
  for (const Macro &macro : macros.macros())
    if (mayMentionAny(macro, keywords) && !roles.asmAliases.contains(macro.name()) &&
        hasUnclearAsm(macro, hasCudaExtension(tree.entries()[macro.file()].source()),
                      roles.asmAliases))
      roles.unclearAsm.insert(macro.name());
  return roles;
}

} // namespace musaport
