#include "base/encoding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <iconv.h>

#include <array>
#include <optional>

namespace musaport {
namespace {

using namespace std::string_view_literals;

std::optional<Encoding> encodingFromBom(llvm::StringRef bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv))
    return Encoding{.bomSize = 4, .unitSize = 4};
  if (bytes.starts_with("\0\0\xFE\xFF"sv))
    return Encoding{.bomSize = 4, .unitSize = 4, .bigEndian = true};
  if (bytes.starts_with("\xFF\xFE"))
    return Encoding{.bomSize = 2, .unitSize = 2};
  if (bytes.starts_with("\xFE\xFF"))
    return Encoding{.bomSize = 2, .unitSize = 2, .bigEndian = true};
  return std::nullopt;
}

/// Source code is mostly ASCII, so UTF-16 shows as a zero in every other byte.
std::optional<Encoding> utf16WithoutBom(llvm::StringRef bytes) {
  const llvm::StringRef head = bytes.take_front(4096);
  if (bytes.size() % 2 != 0 || !head.contains('\0'))
    return std::nullopt;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i)
    zeros[i % 2] += head[i] == '\0' ? 1 : 0;
  const bool bigEndian = zeros[0] > zeros[1];
  const auto [few, many] = std::minmax(zeros[0], zeros[1]);
  if (many * 8 < head.size() || few * 10 > many)
    return std::nullopt;
  return Encoding{.unitSize = 2, .bigEndian = bigEndian};
}

/// An accented Latin-1 letter and its neighbour can pass for a GBK pair, but they stand inside
/// an ASCII word, and Chinese characters do not.
Encoding::Legacy guessLegacy(llvm::StringRef bytes) {
  std::size_t chinese = 0;
  std::size_t latin = 0;
  forEachLegacyLine(bytes, [&](llvm::StringRef line, std::size_t) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (llvm::isASCII(line[i]))
        continue;
      if (!isGbkPair(line, i)) {
        ++latin;
        continue;
      }
      const bool afterLetter = i > 0 && llvm::isAlpha(line[i - 1]);
      const bool beforeLetter = i + 2 < line.size() && llvm::isAlpha(line[i + 2]);
      const bool inWord = llvm::isASCII(line[i + 1]) ? afterLetter || llvm::isAlpha(line[i + 1])
                                                     : afterLetter && beforeLetter;
      ++(inWord ? latin : chinese);
      ++i;
    }
  });
  return chinese > 0 && chinese >= latin ? Encoding::Legacy::Gbk : Encoding::Legacy::Latin1;
}

const char *iconvName(const Encoding &encoding) {
  if (encoding.unitSize == 2)
    return encoding.bigEndian ? "UTF-16BE" : "UTF-16LE";
  if (encoding.unitSize == 4)
    return encoding.bigEndian ? "UTF-32BE" : "UTF-32LE";
  return encoding.legacy == Encoding::Legacy::Gbk ? "GB18030" : "ISO-8859-1";
}

} // namespace

std::size_t findNonAscii(llvm::StringRef bytes, std::size_t from) {
  return std::min(bytes.find_if_not([](char c) { return llvm::isASCII(c); }, from), bytes.size());
}

bool isValidUtf8(llvm::StringRef bytes) {
  for (auto at = findNonAscii(bytes); at < bytes.size();
       at = findNonAscii(bytes, at + llvm::getNumBytesForUTF8(bytes.bytes_begin()[at])))
    if (llvm::isLegalUTF8Sequence(bytes.bytes_begin() + at, bytes.bytes_end()) == 0)
      return false;
  return true;
}

bool isGbkPair(llvm::StringRef bytes, std::size_t at) {
  if (at + 1 >= bytes.size())
    return false;
  const auto lead = static_cast<unsigned char>(bytes[at]);
  const auto trail = static_cast<unsigned char>(bytes[at + 1]);
  return lead >= 0x81 && lead <= 0xFE && trail >= 0x40 && trail <= 0xFE && trail != 0x7F;
}

void forEachLegacyLine(llvm::StringRef bytes,
                       llvm::function_ref<void(llvm::StringRef, std::size_t)> visit) {
  if (isValidUtf8(bytes))
    return;
  for (std::size_t at = findNonAscii(bytes); at < bytes.size(); at = findNonAscii(bytes, at)) {
    const std::size_t start = bytes.find_last_of("\r\n", at) + 1;
    at = std::min(bytes.find_first_of("\r\n", at), bytes.size());
    if (!isValidUtf8(bytes.slice(start, at)))
      visit(bytes.slice(start, at), start);
  }
}

Encoding detectEncoding(llvm::StringRef bytes) {
  if (const auto marked = encodingFromBom(bytes))
    return *marked;
  if (const auto unmarked = utf16WithoutBom(bytes))
    return *unmarked;
  return {.bomSize = bytes.starts_with("\xEF\xBB\xBF") ? 3U : 0U, .legacy = guessLegacy(bytes)};
}

std::string toUtf8(llvm::StringRef bytes, const Encoding &encoding) {
  std::string input = bytes.str();
  if (encoding.unitSize == 1 && isValidUtf8(bytes))
    return input;
  iconv_t converter = iconv_open("UTF-8", iconvName(encoding));
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return input;
  std::string output(input.size() * 2, '\0');
  char *in = input.data();
  char *out = output.data();
  std::size_t inLeft = input.size();
  std::size_t outLeft = output.size();
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  output.resize(output.size() - outLeft);
  return inLeft == 0 ? output : input;
}

} // namespace musaport
