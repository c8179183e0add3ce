#include "base/encoding.h"

#include "llvm/Support/JSON.h"

#include <iconv.h>

#include <array>

namespace musaport {

Encoding encodingOf(llvm::StringRef bytes) {
  using namespace std::string_view_literals;
  // The mark of UTF-32LE starts with that of UTF-16LE, and so comes first.
  constexpr std::array<Encoding, 5> marked{{{"\xFF\xFE\0\0"sv, 4, false, "UTF-32LE"},
                                            {"\0\0\xFE\xFF"sv, 4, true, "UTF-32BE"},
                                            {"\xFF\xFE"sv, 2, false, "UTF-16LE"},
                                            {"\xFE\xFF"sv, 2, true, "UTF-16BE"},
                                            {"\xEF\xBB\xBF"sv}}};
  for (const Encoding &encoding : marked)
    if (bytes.starts_with(encoding.byteOrderMark))
      return encoding;
  return {};
}

std::string toUtf8(llvm::StringRef bytes, const Encoding &encoding) {
  std::string input = bytes.str();
  if (encoding.unitSize == 1 && llvm::json::isUTF8(bytes))
    return input;
  iconv_t converter = iconv_open("UTF-8", encoding.name);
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
