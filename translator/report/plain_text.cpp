#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <array>

namespace musaport {
namespace {

bool isControl(llvm::StringRef character) {
  const unsigned char first = character.bytes_begin()[0];
  if (first < 0x80)
    return first < ' ' || first == 0x7F;
  const auto within = [&](unsigned char second, unsigned char low, unsigned char high) {
    const unsigned char *bytes = character.bytes_begin();
    return first == 0xE2 && bytes[1] == second && low <= bytes[2] && bytes[2] <= high;
  };
  // U+0080 to U+009F, U+2028 to U+202E, and U+2066 to U+2069.
  return (first == 0xC2 && character.bytes_begin()[1] < 0xA0) || within(0x80, 0xA8, 0xAE) ||
         within(0x81, 0xA6, 0xA9);
}

std::string escape(llvm::StringRef text, bool keepsControls) {
  if (llvm::all_of(text, llvm::isPrint))
    return text.str();
  std::string result;
  while (!text.empty()) {
    llvm::StringRef character = text.take_front(llvm::getNumBytesForUTF8(text.bytes_begin()[0]));
    if (llvm::json::isUTF8(character) && (keepsControls || !isControl(character))) {
      result += character;
    } else {
      character = character.take_front();
      result += "\\x" + llvm::toHex(character);
    }
    text = text.drop_front(character.size());
  }
  return result;
}

} // namespace

std::string printable(llvm::StringRef text) {
  return escape(text, false);
}

std::string validUtf8(llvm::StringRef text) {
  return escape(text, true);
}

std::string counted(std::size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

Painter::Painter(const llvm::raw_ostream &out) {
  const auto variable = [](const char *name) { return llvm::StringRef(std::getenv(name)); };
  isOn_ = out.is_displayed() && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

std::string Painter::inColourOf(Severity severity, llvm::StringRef text) const {
  constexpr std::array codes{"1;36", "1;35", "1;31"};
  return paint(codes.at(static_cast<std::size_t>(severity)), text);
}

std::string Painter::paint(llvm::StringRef code, llvm::StringRef text) const {
  return isOn_ ? ("\x1b[" + code + "m" + text + "\x1b[0m").str() : text.str();
}

std::string formatFinding(llvm::StringRef file, const Finding &finding, Painter painter) {
  const std::string place =
      llvm::join_items(':', printable(file), llvm::utostr(finding.position.line),
                       llvm::utostr(finding.position.column), "");
  return llvm::join_items(
      "", painter.bold(place), " ",
      painter.inColourOf(finding.severity, spelling(finding.severity).str() + ':'), " ",
      printable(finding.message), " [", spelling(finding.id), "]\n");
}

} // namespace musaport
