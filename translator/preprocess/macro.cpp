#include "preprocess/macro.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LEB128.h"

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

Macro::Macro(const MacroDefinition &definition, std::size_t fileIndex, Span lifetime)
    : packed_(pack(definition, lifetime.begin)), lifetime_(lifetime),
      file_(static_cast<std::uint32_t>(fileIndex)), isFunctionLike_(definition.isFunctionLike),
      isVariadic_(definition.isVariadic), pastes_(hasPaste(definition.body)) {}

llvm::SmallVector<llvm::StringRef> Macro::parameters() const {
  llvm::SmallVector<llvm::StringRef> names;
  for (const char *at = name().end() + 1; *at != '\0'; at = names.back().end() + 1)
    names.emplace_back(at);
  return names;
}

llvm::SmallVector<WrittenToken, 32> Macro::body() const {
  llvm::SmallVector<WrittenToken, 32> tokens;
  const auto rest = llvm::StringRef(packed_).split(llvm::StringRef("\0\0", 2)).second;
  std::size_t offset = lifetime_.begin;
  for (const std::uint8_t *at = rest.bytes_begin(); at != rest.bytes_end();) {
    offset += llvm::decodeULEB128AndIncUnsafe(at);
    const std::size_t size = llvm::decodeULEB128AndIncUnsafe(at);
    tokens.push_back({llvm::toStringRef(llvm::ArrayRef(at, size)), offset, this});
    at += size;
  }
  return tokens;
}

bool Macro::meansTheSameAs(const Macro &other) const {
  return isFunctionLike_ == other.isFunctionLike_ && parameters() == other.parameters() &&
         std::ranges::equal(body(), other.body(), {}, &WrittenToken::text, &WrittenToken::text);
}

std::vector<Macro> findMacros(const ScannedFile &file, std::size_t fileIndex,
                              llvm::function_ref<bool(llvm::ArrayRef<Token>)> isWanted) {
  std::vector<Macro> macros;
  llvm::StringMap<std::size_t> nextUndef;
  for (const Directive &directive : llvm::reverse(file.directives)) {
    if (directive.name == "undef" && !directive.tokens.empty())
      nextUndef[directive.tokens[0].text()] = directive.span.begin;
    const auto definition = parseDefine(directive);
    if (!definition || !isWanted(definition->body))
      continue;
    const auto undef =
        nextUndef.empty() ? nextUndef.end() : nextUndef.find(definition->name->text());
    macros.emplace_back(
        *definition, fileIndex,
        Span{directive.span.begin, undef != nextUndef.end() ? undef->second : wholeFile.end});
  }
  std::ranges::reverse(macros);
  return macros;
}

} // namespace musaport
