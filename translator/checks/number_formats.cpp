// This check finds each file's first use of a number format that the target lacks or is slow at.

#include "checks/checks.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// `double x` or `(double)x`; not a size, and not a constant that the compiler works out.
bool computesInDouble(const Cursor &at) {
  return !at[-2].isOneOf({"sizeof", "alignof"}) && !at[-1].is("constexpr") &&
         (at[1].isIdentifier() || at[1].isOneOf({")", "(", "*"}) || at[-2].is("static_cast"));
}

bool isInDeviceFunction(const FileView &file, const Cursor &at) {
  return file.syntax().isInDeviceBody(at->span().begin) ||
         llvm::any_of(statementBefore(at),
                      [](const Token &token) { return token.is("__global__"); });
}

} // namespace

void checkNumberFormats(const FileView &file, FindingSink &findings) {
  for (const Property *format : file.rules().properties(PropertyKind::NumberFormat)) {
    NameList names;
    names.add(format->value);
    bool isReported = false;
    const auto isOfFormat = [&](const Token &token) {
      return !isReported && names.contains(token.text());
    };
    file.tokens().forEachName(isOfFormat, [&](const Cursor &at, const Directive *) {
      const std::size_t offset = at->span().begin;
      // A test of a type is no use of it.
      if (at[-4].text().starts_with("is_same") || at[-2].text().starts_with("is_same") ||
          (at->is("double") && !(computesInDouble(at) && isInDeviceFunction(file, at))) ||
          file.isOffDevice(offset) || file.isKept(offset))
        return;
      isReported = true;
      findings.reportHazard(offset, FindingId::NumberFormat, format->name,
                            format->advice.str() + " (first use in this file)");
    });
  }
}

} // namespace musaport
