#pragma once

#include "analysis/guards/dependencies.h"
#include "lex/name_set.h"
#include "syntax/syntax.h"

namespace musaport {

/// What the survey notes about a source, so that later analyses can tell without reading it whether
/// it concerns them. A tree can have half a million, so its lists share one block of memory.
class FileSummary {
public:
  FileSummary() = default;
  explicit FileSummary(const Syntax &syntax);

  [[nodiscard]] bool hasGuards() const { return hasGuards_; }
  /// Whether it declares a `half` or `half2` of its own outside functions, which the toolkit's
  /// typedefs would clash with.
  [[nodiscard]] bool declaresHalf() const { return declaresHalf_; }
  /// Whether it seems to end inside a brace, or on a macro that may open one.
  [[nodiscard]] bool leavesScopeOpen() const { return leavesScopeOpen_; }
  /// Whether an #include follows some code, and so may stand inside braces.
  [[nodiscard]] bool includesAfterCode() const { return includesAfterCode_; }
  /// The macros and functions that its outline would define.
  [[nodiscard]] llvm::ArrayRef<guards::NameHash> defined() const { return part(0, definedEnd_); }
  [[nodiscard]] llvm::ArrayRef<guards::NameHash> macros() const { return part(0, macrosEnd_); }
  [[nodiscard]] NameSet names() const { return NameSet(part(definedEnd_, words_.size())); }

private:
  [[nodiscard]] llvm::ArrayRef<std::uint32_t> part(std::size_t begin, std::size_t end) const {
    return llvm::ArrayRef(words_).slice(begin, end - begin);
  }

  std::vector<std::uint32_t> words_;
  std::uint32_t macrosEnd_ = 0;
  std::uint32_t definedEnd_ = 0;
  bool hasGuards_ = false;
  bool declaresHalf_ = false;
  bool leavesScopeOpen_ = false;
  bool includesAfterCode_ = false;
};

} // namespace musaport
