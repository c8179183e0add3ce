#include "checks/checks.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

bool isBfloat(llvm::StringRef name) {
  return name.ltrim('_').starts_with("nv_bfloat16");
}

bool isFp8(llvm::StringRef name) {
  return name.starts_with("__nv_fp8") || (name.starts_with("__nv_cvt_") && name.contains("fp8"));
}

/// `double x` or `(double)x`; not a size, and not a constant that the compiler works out.
bool computesInDouble(const Cursor &at) {
  return at->is("double") && !at[-2].isOneOf({"sizeof", "alignof"}) && !at[-1].is("constexpr") &&
         (at[1].isIdentifier() || at[1].isOneOf({")", "(", "*"}) || at[-2].is("static_cast"));
}

bool isInDeviceFunction(const FileView &file, const Cursor &at) {
  return file.syntax().isInDeviceBody(at->span().begin) ||
         llvm::any_of(statementBefore(at),
                      [](const Token &token) { return token.is("__global__"); });
}

} // namespace

void checkNumberFormats(const FileView &file, FindingSink &findings) {
  const Target &target = file.options().target;
  const std::string card = target.name.str();
  if (target.arch > 220)
    return;
  llvm::StringSet<> reported;
  file.tokens().forEachToken([&](const Cursor &at, const Directive *) {
    const std::size_t offset = at->span().begin;
    const auto reportOnce = [&](llvm::StringRef format, const std::string &message) {
      if (!file.isOffDevice(offset) && !file.isKept(offset) && reported.insert(format).second)
        findings.reportHazard(offset, FindingId::NumberFormat, format,
                              message + " (first use in this file)");
    };
    // A test of a type is no use of it.
    if (!at->isIdentifier() || at[-4].text().starts_with("is_same") ||
        at[-2].text().starts_with("is_same"))
      return;
    if (target.arch == 210 && isBfloat(at->text()))
      reportOnce("bf16", "the vendor's own code avoids bf16 on mp_21. Use fp16 or fp32 there, "
                         "behind a guard for 800");
    else if (isFp8(at->text()))
      reportOnce("fp8",
                 target.arch == 210
                     ? "whether mp_21 has fp8 is unknown. Use fp16 there, behind a guard for 890"
                     : "fp8 types compile for mp_22, but the vendor turns them off in collectives "
                       "there. Check results and speed, or guard them for 890");
    else if (target.arch == 220 && computesInDouble(at) && isInDeviceFunction(file, at))
      reportOnce("fp64", card + " emulates fp64, at about 1/86 of fp32's speed in GEMM. Use float "
                                "in device code where it is enough");
  });
}

} // namespace musaport
