#include "passes/macro_table.h"

#include "scan/macro_definition.h"

#include <limits>

namespace musaport {
namespace {

bool hasPaste(const Macro &macro) {
  // `, ## __VA_ARGS__` joins nothing.
  for (std::size_t i = 1; i < macro.body.size(); ++i)
    if (macro.body[i].text == "##" && macro.body[i - 1].text != ",")
      return true;
  return false;
}

} // namespace

std::vector<Macro> findMacros(const ScannedFile &file, std::size_t fileIndex) {
  std::vector<Macro> macros;
  llvm::StringMap<std::vector<std::size_t>> live;
  for (const Directive &directive : file.directives) {
    if (directive.name == "undef" && !directive.tokens.empty())
      for (const std::size_t ended : std::exchange(live[directive.tokens[0].text], {}))
        macros[ended].lifetime.end = directive.span.begin;
    const auto definition = parseDefine(directive);
    if (!definition || llvm::none_of(definition->body, std::mem_fn(&Token::isIdentifier)))
      continue;
    live[definition->name->text].push_back(macros.size());
    Macro &macro = macros.emplace_back();
    macro.name = definition->name->text;
    macro.file = fileIndex;
    macro.lifetime = {directive.span.begin, std::numeric_limits<std::size_t>::max()};
    macro.isFunctionLike = definition->isFunctionLike;
    macro.isVariadic = definition->isVariadic;
    for (const llvm::StringRef parameter : definition->parameters)
      macro.parameters.push_back(parameter.str());
    macro.body.reserve(definition->body.size());
    for (const Token &token : definition->body)
      macro.body.push_back({token.text.str(), token.span.begin});
  }
  return macros;
}

void MacroTable::add(std::vector<Macro> macros) {
  for (Macro &macro : macros) {
    const Macro &kept = macros_.emplace_back(std::move(macro));
    byName_[kept.name].push_back(&kept);
  }
}

void MacroTable::findPastingMacros() {
  std::vector<llvm::StringRef> found;
  for (const Macro &macro : macros_)
    if (hasPaste(macro))
      found.emplace_back(macro.name);
  if (found.empty())
    return;
  llvm::StringMap<std::vector<llvm::StringRef>> users;
  for (const Macro &macro : macros_) {
    for (const Macro::BodyToken &token : macro.body)
      if (defines(token.text))
        users[token.text].emplace_back(macro.name);
  }
  while (!found.empty()) {
    const llvm::StringRef name = found.back();
    found.pop_back();
    if (pasting_.insert(name).second)
      llvm::append_range(found, users[name]);
  }
}

std::vector<const Macro *> MacroTable::definitionsAt(llvm::StringRef name, std::size_t file,
                                                     std::size_t offset) const {
  const auto all = byName_.find(name);
  if (all == byName_.end())
    return {};
  std::vector<const Macro *> local;
  llvm::copy_if(all->second, std::back_inserter(local), [&](const Macro *macro) {
    return macro->file == file && macro->lifetime.contains(offset);
  });
  if (!local.empty())
    return local;
  std::vector<const Macro *> others = all->second;
  keepNearest(others, tree_.entries()[file],
              [&](const Macro *macro) { return &tree_.entries()[macro->file]; });
  return others;
}

} // namespace musaport
