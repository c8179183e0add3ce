// This check finds kernels and launches that need more shared memory than the target has.

#include "checks/checks.h"
#include "index/constants.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

constexpr llvm::StringLiteral dynamicSize = "cudaFuncAttributeMaxDynamicSharedMemorySize";

class SharedMemoryChecker {
public:
  SharedMemoryChecker(const FileView &file, FindingSink &findings)
      : file_(file), findings_(findings), target_(file.options().target),
        code_(file.tokens().code) {}

  void run() {
    // Clang knows every static size, in each instance of a template and through calls.
    std::set<std::size_t> reported;
    for (const SemanticFact &kernel : file_.semantics().all(SemanticFact::Kind::SharedMemory))
      if (kernel.number > limit() && reported.insert(kernel.span.begin).second)
        report(kernel.span.begin, cite(kernel.name) + " uses", kernel.number, Severity::Error);
    for (Cursor at(code_, 0); !at.atEnd(); at.advance())
      if (at->is(dynamicSize) && at[1].is(","))
        checkRequest(Cursor(code_, at.index() + 2), at);
      else if (at->is("<<<") && taken_ > 0)
        checkLaunch(at);
  }

private:
  [[nodiscard]] std::uint64_t limit() const {
    return static_cast<std::uint64_t>(target_.sharedMemoryKiB) * 1024 - taken_;
  }

  void report(std::size_t offset, const std::string &subject, std::uint64_t bytes,
              Severity severity) {
    findings_.reportHazard(offset, FindingId::SharedMemory, "__shared__",
                           subject + " " + std::to_string(bytes) + " bytes of shared memory, and " +
                               target_.name.str() + " has " + std::to_string(limit()) +
                               (taken_ > 0 ? " beside those that emulated PTX takes" : "") +
                               ". Use smaller tiles there",
                           severity);
  }

  void checkLaunch(const Cursor &open) {
    Cursor argument = open;
    for (int skipped = 0; skipped < 2; ++skipped) {
      argument.advance();
      argument.advance(std::ssize(launchArgumentFrom(argument)));
      if (!argument->is(","))
        return;
    }
    argument.advance();
    checkRequest(argument, open);
  }

  static llvm::ArrayRef<Token> launchArgumentFrom(const Cursor &first) {
    return expressionFrom(first).take_until([](const Token &token) { return token.is(">>>"); });
  }

  void checkRequest(const Cursor &size, const Cursor &at) {
    if (!constants_)
      constants_.emplace(file_, target_.sharedMemoryKiB < 96);
    const auto bytes = constants_->valueOf(launchArgumentFrom(size));
    if (bytes && std::cmp_greater(*bytes, limit()))
      report(at->span().begin, "this asks for", static_cast<std::uint64_t>(*bytes),
             Severity::Warning);
  }

  const FileView &file_;
  FindingSink &findings_;
  const Target &target_;
  llvm::ArrayRef<Token> code_;
  /// Made at the first request, since it may read all that the file includes.
  std::optional<Constants> constants_;
  std::uint64_t taken_ = file_.facts().sharedBytesTaken();
};

} // namespace

void checkSharedMemory(const FileView &file, FindingSink &findings) {
  if (file.options().target.sharedMemoryKiB != 0 &&
      (file.mayMention({dynamicSize}) ||
       !file.semantics().all(SemanticFact::Kind::SharedMemory).empty() ||
       file.facts().sharedBytesTaken() > 0))
    SharedMemoryChecker(file, findings).run();
}

} // namespace musaport
