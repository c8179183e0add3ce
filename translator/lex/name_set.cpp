#include "lex/name_set.h"

#include "llvm/Support/Endian.h"

namespace musaport {

/// Every identifier of a tree comes through here, so it reads a few bytes of each, and no more.
NameSet::Hash NameSet::hashOf(llvm::StringRef name) {
  using llvm::support::endian::read32le;
  using llvm::support::endian::read64le;
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  const std::size_t size = name.size();
  const unsigned char *bytes = name.bytes_begin();
  std::uint64_t mixed = 0;
  if (size >= 8)
    mixed = (((read64le(bytes) * mixer) ^ read64le(bytes + (size / 2) - 4)) * mixer) +
            read64le(bytes + size - 8);
  else if (size >= 4)
    mixed = (std::uint64_t{read32le(bytes)} << 32U) | read32le(bytes + size - 4);
  else if (size > 0)
    mixed = (bytes[0] * 65536U) + (bytes[size / 2] * 256U) + bytes[size - 1];
  // DenseSet reserves the two highest values, and 0 marks a free slot below.
  return static_cast<Hash>((((mixed ^ (mixed >> 32U)) + size) * mixer) >> 33U) | 0x40000000U;
}

[[gnu::flatten]] void NameSet::appendHashes(const ScannedFile &file,
                                            llvm::SmallVectorImpl<Hash> &hashes) {
  // Catches most repeats; the rest cost only their room.
  std::array<Hash, 2048> recent{};
  std::size_t count = hashes.size();
  hashes.resize_for_overwrite(count + file.names.size() + file.directiveTokens.size());
  const auto add = [&](const Token &token) {
    const Hash hash = hashes[count] = hashOf(token.text());
    count += std::exchange(recent[hash % recent.size()], hash) != hash ? 1 : 0;
  };
  for (const std::uint32_t index : file.names)
    add(file.code[index]);
  for (const Token &token : file.directiveTokens)
    if (token.isIdentifier())
      add(token);
  hashes.truncate(count);
}

void SoughtNames::insert(llvm::StringRef name) {
  const NameSet::Hash hash = NameSet::hashOf(name);
  hashes_.insert(hash);
  sieve_.set(hash % sieve_.size());
}

bool SoughtNames::mayBeIn(const NameSet &file) const {
  return !hashes_.empty() && llvm::any_of(file.hashes(), [&](NameSet::Hash hash) {
    return sieve_[hash % sieve_.size()] && hashes_.contains(hash);
  });
}

} // namespace musaport
