// This check finds kernels and launches that need more shared memory than the target has.

#include "checks/checks.h"
#include "index/constants.h"
#include "syntax/expressions.h"

#include "llvm/Support/MathExtras.h"

namespace musaport {
namespace {

class SharedMemoryChecker {
public:
  SharedMemoryChecker(const FileView &file, FindingSink &findings)
      : file_(file), findings_(findings), target_(file.options().target), code_(file.tokens().code),
        // CUDA itself stops static arrays at 48 KiB, so for larger limits headers are not worth
        // reading.
        constants_(file, target_.sharedMemoryKiB < 96) {}

  void run() {
    // Clang knows every size, in each instance of a template and through calls.
    for (const SemanticFact &kernel : file_.semantics().all(SemanticFact::Kind::SharedMemory))
      if (kernel.number > limit() && measured_.insert(kernel.span.begin).second)
        report(kernel.span.begin, cite(kernel.name) + " uses", kernel.number, Severity::Error);
    // A conditional counts as its largest branch.
    forEachInOrder(
        file_.tokens(),
        [&](const Directive &directive) {
          if (directive.opensConditional()) {
            open_.push_back({total_, total_});
          } else if (directive.startsNextBranch() && !open_.empty()) {
            open_.back().largest =
                std::max(open_.back().largest, std::exchange(total_, open_.back().before));
          } else if (directive.name == "endif" && !open_.empty()) {
            total_ = std::max(total_, open_.back().largest);
            open_.pop_back();
          }
        },
        [&](const Cursor &at) {
          if (at->is("__shared__") && !file_.isOffDevice(at->span().begin))
            addDeclaration(at);
          else if (at->is("cudaFuncAttributeMaxDynamicSharedMemorySize") && at[1].is(","))
            checkRequest(Cursor(code_, at.index() + 2), at);
          else if (at->is("<<<") && taken_ > 0)
            checkLaunch(at);
        });
  }

private:
  struct Conditional {
    std::uint64_t before;
    std::uint64_t largest;
  };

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

  /// What cannot be worked out counts as nothing, so the total is a lower bound.
  void addDeclaration(const Cursor &start) {
    if (const Function *function = file_.syntax().functionAt(start->span().begin);
        function == nullptr || function != function_) {
      function_ = function;
      total_ = 0;
      isReported_ = function != nullptr && measured_.contains(function->body.begin);
      llvm::fill(open_, Conditional{0, 0});
    }
    std::optional<std::int64_t> element = constants_.sizeOf(start[-1].text());
    for (Cursor at = start; !at.atEnd() && !at->isOneOf({";", "{", "<"}); at.advance()) {
      if (at->is("(")) {
        at = Cursor(code_, file_.syntax().brackets().closing(at.index()));
      } else if (at->is("[")) {
        total_ = llvm::SaturatingAdd(total_, readArray(at, element.value_or(1)));
      } else if (const auto size = constants_.sizeOf(at->text());
                 size && !(at->is("int") && at[-1].isOneOf({"long", "short"}))) {
        element = size;
      }
    }
    if (total_ > limit() && !std::exchange(isReported_, true))
      report(start->span().begin,
             (function_ != nullptr ? cite(function_->name->text()) : "this") + " declares at least",
             total_, Severity::Error);
  }

  /// Leaves the cursor on the last bracket.
  std::uint64_t readArray(Cursor &at, std::int64_t element) const {
    auto bytes = static_cast<std::uint64_t>(element);
    for (at.advance(-1); at[1].is("[");) {
      const std::size_t close = file_.syntax().brackets().closing(at.index() + 1);
      const auto extent = constants_.valueOf(code_.slice(at.index() + 2, close - at.index() - 2));
      bytes = llvm::SaturatingMultiply(
          bytes, static_cast<std::uint64_t>(std::max<std::int64_t>(extent.value_or(0), 0)));
      at = Cursor(code_, close);
    }
    return bytes;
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
    const auto bytes = constants_.valueOf(launchArgumentFrom(size));
    if (bytes && std::cmp_greater(*bytes, limit()))
      report(at->span().begin, "this asks for", static_cast<std::uint64_t>(*bytes),
             Severity::Warning);
  }

  const FileView &file_;
  FindingSink &findings_;
  const Target &target_;
  llvm::ArrayRef<Token> code_;
  Constants constants_;
  std::uint64_t taken_ = file_.facts().sharedBytesTaken();
  const Function *function_ = nullptr;
  std::uint64_t total_ = 0;
  bool isReported_ = false;
  /// The bodies of the kernels that are reported already.
  std::set<std::size_t> measured_;
  std::vector<Conditional> open_;
};

} // namespace

void checkSharedMemory(const FileView &file, FindingSink &findings) {
  if (file.options().target.sharedMemoryKiB != 0 &&
      (file.mayMention({"__shared__", "cudaFuncAttributeMaxDynamicSharedMemorySize"}) ||
       !file.semantics().facts.empty() || file.facts().sharedBytesTaken() > 0))
    SharedMemoryChecker(file, findings).run();
}

} // namespace musaport
