#include "preprocess/macro_table.h"

#include "lex/macro_definition.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/LEB128.h"

#include <limits>

namespace musaport {
namespace {

bool hasPaste(llvm::ArrayRef<Token> body) {
  // `, ## __VA_ARGS__` joins nothing.
  for (std::size_t i = 1; i < body.size(); ++i)
    if (body[i].is("##") && !body[i - 1].is(","))
      return true;
  return false;
}

std::string pack(const MacroDefinition &definition, std::size_t offset) {
  llvm::SmallString<256> packed = definition.name->text();
  packed.push_back('\0');
  for (const llvm::StringRef parameter : definition.parameters) {
    packed += parameter;
    packed.push_back('\0');
  }
  packed.push_back('\0');
  for (const Token &token : definition.body) {
    std::array<std::uint8_t, 20> numbers{};
    unsigned size = llvm::encodeULEB128(
        token.span().begin - std::exchange(offset, token.span().begin), numbers.data());
    size += llvm::encodeULEB128(token.text().size(), numbers.data() + size);
    packed.append(numbers.begin(), numbers.begin() + size);
    packed += token.text();
  }
  return packed.str().str();
}

} // namespace

llvm::SmallVector<llvm::StringRef> Macro::parameters() const {
  llvm::SmallVector<llvm::StringRef> names;
  for (const char *at = name().end() + 1; *at != '\0'; at = names.back().end() + 1)
    names.emplace_back(at);
  return names;
}

llvm::SmallVector<Macro::BodyToken, 32> Macro::body() const {
  llvm::SmallVector<BodyToken, 32> tokens;
  const auto rest = llvm::StringRef(packed).split(llvm::StringRef("\0\0", 2)).second;
  std::size_t offset = lifetime.begin;
  for (const std::uint8_t *at = rest.bytes_begin(); at != rest.bytes_end();) {
    offset += llvm::decodeULEB128AndIncUnsafe(at);
    const std::size_t size = llvm::decodeULEB128AndIncUnsafe(at);
    tokens.push_back({llvm::toStringRef(llvm::ArrayRef(at, size)), offset});
    at += size;
  }
  return tokens;
}

std::vector<Macro> findMacros(const ScannedFile &file, std::size_t fileIndex) {
  std::vector<Macro> macros;
  llvm::StringMap<std::size_t> nextUndef;
  for (const Directive &directive : llvm::reverse(file.directives)) {
    if (directive.name == "undef" && !directive.tokens.empty())
      nextUndef[directive.tokens[0].text()] = directive.span.begin;
    const auto definition = parseDefine(directive);
    if (!definition || llvm::none_of(definition->body, std::mem_fn(&Token::isIdentifier)))
      continue;
    const auto undef =
        nextUndef.empty() ? nextUndef.end() : nextUndef.find(definition->name->text());
    macros.push_back(
        {pack(*definition, directive.span.begin),
         fileIndex,
         {directive.span.begin,
          undef != nextUndef.end() ? undef->second : std::numeric_limits<std::size_t>::max()},
         definition->isFunctionLike,
         definition->isVariadic,
         hasPaste(definition->body)});
  }
  std::ranges::reverse(macros);
  return macros;
}

void MacroTable::add(std::vector<Macro> macros) {
  for (Macro &macro : macros) {
    const Macro &kept = macros_.emplace_back(std::move(macro));
    std::vector<const Macro *> &namesakes = byName_[kept.name()];
    const bool isLast = namesakes.empty() || namesakes.back()->file <= kept.file;
    namesakes.insert(isLast ? namesakes.end()
                            : std::ranges::upper_bound(namesakes, kept.file, {}, &Macro::file),
                     &kept);
  }
}

void MacroTable::findPastingMacros() {
  std::vector<llvm::StringRef> found;
  for (const Macro &macro : macros_)
    if (macro.hasPaste)
      found.push_back(macro.name());
  if (found.empty())
    return;
  llvm::StringMap<std::vector<llvm::StringRef>> users;
  for (const Macro &macro : macros_)
    for (const Macro::BodyToken &token : macro.body())
      if (defines(token.text))
        users[token.text].push_back(macro.name());
  while (!found.empty()) {
    const llvm::StringRef name = found.back();
    found.pop_back();
    if (pasting_.insert(name).second)
      llvm::append_range(found, users[name]);
  }
}

llvm::ArrayRef<const Macro *> MacroTable::definitionsIn(llvm::StringRef name,
                                                        std::size_t file) const {
  const auto own = std::ranges::equal_range(byName_.at(name), file, {}, &Macro::file);
  return {own.data(), own.size()};
}

std::vector<const Macro *> MacroTable::definitionsAt(llvm::StringRef name, std::size_t file,
                                                     std::size_t offset) const {
  std::vector<const Macro *> local;
  llvm::copy_if(definitionsIn(name, file), std::back_inserter(local),
                [&](const Macro *macro) { return macro->lifetime.contains(offset); });
  if (!local.empty())
    return local;
  return tree_
      .nearest(llvm::ArrayRef(byName_.at(name)), tree_.entries()[file], std::mem_fn(&Macro::file))
      .vec();
}

} // namespace musaport
