#include "edit/embedded_code.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {

void EmbeddedCode::appendCharacter(char c, Span origin) {
  text_ += c;
  origins_.push_back(origin);
}

void EmbeddedCode::appendPlain(llvm::StringRef view, Span origin) {
  for (std::size_t at = origin.begin; at < origin.end; ++at)
    appendCharacter(view[at], {at, at + 1});
}

void EmbeddedCode::appendEscaped(llvm::StringRef view, Span origin) {
  for (std::size_t at = origin.begin; at < origin.end;) {
    const llvm::StringRef rest = view.slice(at, origin.end);
    const std::size_t kind = rest.size() > 1 && rest[0] == '\\'
                                 ? llvm::StringRef("ntr\\\"'").find(rest[1])
                                 : llvm::StringRef::npos;
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      at += rest.find('\n') + 1;
    } else if (kind != llvm::StringRef::npos) {
      appendCharacter(llvm::StringRef("\n\t\r\\\"'")[kind], {at, at + 2});
      at += 2;
    } else {
      appendCharacter(rest[0], {at, at + 1});
      ++at;
    }
  }
}

void EmbeddedCode::appendPlaceholder(Span origin) {
  const std::size_t begin = text_.size();
  // After `cuda`, the capital makes it look like a name of the toolkit's, which is then reported.
  for (const char c : llvm::StringRef("Filled"))
    appendCharacter(c, origin);
  placeholders_.push_back({begin, text_.size()});
}

Span EmbeddedCode::originOf(Span span) const {
  const std::size_t begin =
      span.begin < origins_.size() ? origins_[span.begin].begin : origins_.back().end;
  return {begin, span.size() > 0 ? origins_[span.end - 1].end : begin};
}

void EmbeddedCode::carryBack(FilePlan plan, const SourceText &file, EditSet &edits,
                             std::vector<Finding> &findings) const {
  const SourceText decoded(text_);
  for (Finding &finding : plan.findings) {
    const std::size_t offset = decoded.offsetOf(finding.position);
    finding.position = file.positionOf(originOf({offset, offset}).begin);
    findings.push_back(std::move(finding));
  }
  for (Edit &edit : plan.edits) {
    const auto literal = std::ranges::upper_bound(escapes_, edit.span.begin, {},
                                                  &std::pair<std::size_t, Escape>::first);
    const auto escaped = std::prev(literal)->second(edit.text);
    const bool touchesPlaceholder = llvm::any_of(placeholders_, [&](Span placeholder) {
      return placeholder.begin < edit.span.end && edit.span.begin < placeholder.end;
    });
    if (!escaped || touchesPlaceholder) {
      findings.push_back(
          {FindingId::ApiInString, Severity::Error, file.positionOf(originOf(edit.span).begin),
           "source",
           "this string holds CUDA source, and stays, because a literal of this kind "
           "cannot hold its port. Move it to a file and port that"});
      return;
    }
    edit.text = *escaped;
  }
  for (const Edit &edit : plan.edits) {
    const Span origin = originOf(edit.span);
    // Text that goes may still be copied, as the operands of an asm statement are.
    if (origin.size() > 0 && edit.text.empty())
      edits.removeMoved(origin);
    else if (origin.size() > 0)
      edits.replace(origin, edit.text);
    else
      edits.insert(origin.begin, edit.text);
    if (edit.copied.size() > 0)
      edits.insertCopy(origin.end, originOf(edit.copied));
  }
}

std::string withEscapes(llvm::StringRef text, char quote, bool keepsLineEnds) {
  std::string result;
  for (const char c : text) {
    if (c == '\\' || c == quote)
      result += {'\\', c};
    else if ((c == '\n' || c == '\r') && !keepsLineEnds)
      result += c == '\n' ? "\\n" : "\\r";
    else
      result += c;
  }
  return result;
}

} // namespace musaport
