#include "base/source_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace musaport {
namespace {

// A foreign letter continues an identifier; a foreign space ends one.
constexpr char letterMask = '$';
constexpr char spaceMask = '@';

bool isForeignSpace(std::uint32_t codePoint) {
  return codePoint == 0xA0 || codePoint == 0x3000 || codePoint == 0xFEFF;
}

/// With a NUL, it may be binary.
bool isPlainAscii(llvm::StringRef bytes) {
  return !bytes.contains('\0') &&
         std::reduce(bytes.bytes_begin(), bytes.bytes_end(), 0U, std::bit_or()) < 0x80;
}

/// Compilers put up with a stray NUL, so one alone does not decide.
bool hasManyControls(llvm::StringRef text) {
  if (!text.contains('\0'))
    return false;
  const auto controls = static_cast<std::size_t>(llvm::count_if(
      text.bytes(), [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); }));
  return controls > 1 && controls * 100 > text.size();
}

} // namespace

SourceText::SourceText(std::string bytes)
    : bytes_(std::move(bytes)), isOwnView_(isPlainAscii(bytes_)),
      encoding_(isOwnView_ ? Encoding() : encodingOf(bytes_)) {
  if (isOwnView_)
    return;
  if (encoding_.unitSize == 1)
    maskNarrowText();
  else
    maskWideText();
}

void SourceText::maskNarrowText() {
  const llvm::StringRef text = bytes().drop_front(encoding_.byteOrderMark.size());
  view_ = text.str();
  isBinary_ = hasManyControls(text);
  // A tree's data files can outweigh its sources, and have no encoding to judge.
  if (isBinary_) {
    std::ranges::transform(view_, view_.begin(),
                           [](char c) { return llvm::isASCII(c) ? c : letterMask; });
    return;
  }
  for (std::size_t begin = 0; begin < text.size();) {
    const llvm::StringRef line =
        text.drop_front(begin).take_until([](char c) { return c == '\n' || c == '\r'; });
    if (!llvm::isASCII(line))
      maskLine(line, begin);
    begin += line.size() + 1;
  }
}

/// Files that several people have edited often mix UTF-8 with GBK, so each line is judged alone.
void SourceText::maskLine(llvm::StringRef line, std::size_t offset) {
  static constexpr std::array<llvm::StringRef, 3> utf8Spaces{"\xC2\xA0", "\xE3\x80\x80",
                                                             "\xEF\xBB\xBF"};
  static constexpr std::array<llvm::StringRef, 2> otherSpaces{"\xA1\xA1", "\xA0"};
  const bool isUtf8 = llvm::json::isUTF8(line);
  bool followsLeadByte = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool isHigh = !llvm::isASCII(line[i]);
    if (followsLeadByte && line[i] == '\\') {
      falseBackslashes_.push_back(offset + i);
      view_[offset + i] = letterMask;
    } else if (isHigh && view_[offset + i] != spaceMask) {
      view_[offset + i] = letterMask;
      for (const llvm::StringRef space :
           isUtf8 ? llvm::ArrayRef(utf8Spaces) : llvm::ArrayRef(otherSpaces))
        if (line.drop_front(i).starts_with(space))
          view_.replace(offset + i, space.size(), space.size(), spaceMask);
    }
    followsLeadByte = !isUtf8 && isHigh && !followsLeadByte;
  }
}

void SourceText::maskWideText() {
  const std::size_t width = encoding_.unitSize;
  for (std::size_t at = encoding_.byteOrderMark.size(); at + width <= bytes_.size(); at += width) {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i)
      unit = unit << 8U |
             static_cast<unsigned char>(bytes_[at + (encoding_.bigEndian ? i : width - 1 - i)]);
    if (unit < 0x80)
      view_ += static_cast<char>(unit);
    else
      view_ += isForeignSpace(unit) ? spaceMask : letterMask;
  }
  isBinary_ = hasManyControls(view_);
}

std::size_t SourceText::find(llvm::StringRef text, std::size_t from, std::size_t to) const {
  const llvm::StringRef part = view().slice(from, to);
  const void *found = memmem(part.data(), part.size(), text.data(), text.size());
  return found != nullptr
             ? static_cast<std::size_t>(static_cast<const char *>(found) - view().data())
             : llvm::StringRef::npos;
}

llvm::StringRef SourceText::bytes(Span span) const {
  return bytes().substr(encoding_.byteOrderMark.size() + (span.begin * encoding_.unitSize),
                        span.size() * encoding_.unitSize);
}

const std::vector<std::size_t> &SourceText::lineStarts() const {
  if (lineStarts_.empty()) {
    lineStarts_.push_back(0);
    const llvm::StringRef text = view();
    const bool hasReturns = text.contains('\r');
    const auto next = [&](std::size_t from) {
      return hasReturns ? text.find_first_of("\r\n", from) : text.find('\n', from);
    };
    for (std::size_t at = next(0); at < text.size(); at = next(at + 1))
      if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
        lineStarts_.push_back(at + 1);
  }
  return lineStarts_;
}

Position SourceText::positionOf(std::size_t offset) const {
  const auto next = llvm::upper_bound(lineStarts(), offset);
  return {static_cast<unsigned>(next - lineStarts().begin()),
          static_cast<unsigned>(offset - *std::prev(next) + 1)};
}

std::size_t SourceText::offsetOf(Position position) const {
  return lineStarts().at(position.line - 1) + position.column - 1;
}

Span SourceText::line(std::size_t number) const {
  const Span whole = lineAt(lineStarts().at(number - 1));
  return {whole.begin, whole.begin + view().slice(whole.begin, whole.end).rtrim("\r\n").size()};
}

Span SourceText::lineAt(std::size_t offset) const {
  const auto next = llvm::upper_bound(lineStarts(), offset);
  return {*std::prev(next), next == lineStarts().end() ? size() : *next};
}

llvm::StringRef SourceText::lineEndAt(std::size_t offset) const {
  const Span here = lineAt(offset);
  for (const Span line : {here, lineAt(here.begin - std::min<std::size_t>(here.begin, 1))})
    for (const llvm::StringRef end : {"\r\n", "\n", "\r"})
      if (view().slice(line.begin, line.end).ends_with(end))
        return end;
  return "\n";
}

std::string SourceText::apply(llvm::ArrayRef<Edit> edits) const {
  const std::size_t width = encoding_.unitSize;
  std::string result = bytes_.substr(0, encoding_.byteOrderMark.size());
  result.reserve(bytes_.size());
  std::size_t done = 0;
  for (const Edit &edit : edits) {
    result += bytes({done, edit.span.begin});
    if (width == 1)
      result += edit.text;
    else
      for (const char c : edit.text) {
        result.append(width, '\0');
        result[result.size() - (encoding_.bigEndian ? 1 : width)] = c;
      }
    result += bytes(edit.copied);
    done = edit.span.end;
  }
  result += bytes().drop_front(encoding_.byteOrderMark.size() + (done * width));
  return result;
}

} // namespace musaport
