#pragma once

#include "guards/demand.h"
#include "scan/name_set.h"

namespace musaport {

/// What is kept of a source, so that later steps can pass it by unread. A tree can have half a
/// million, so its lists share one block of memory.
class FileSummary {
public:
  FileSummary() = default;
  /// `includes` are indexes of entries.
  FileSummary(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> includes);

  [[nodiscard]] bool hasGuards() const { return hasGuards_; }
  /// Whether it declares a `half` or `half2` of its own outside functions, which the toolkit's
  /// typedefs would clash with.
  [[nodiscard]] bool declaresHalf() const { return declaresHalf_; }
  /// Whether it seems to end inside a brace, or on a macro that may open one.
  [[nodiscard]] bool leavesScopeOpen() const { return leavesScopeOpen_; }
  /// The macros and functions that its outline would define.
  [[nodiscard]] llvm::ArrayRef<guards::ShortKey> defined() const { return part(0, definedEnd_); }
  [[nodiscard]] llvm::ArrayRef<guards::ShortKey> macros() const { return part(0, macrosEnd_); }
  [[nodiscard]] llvm::ArrayRef<std::uint32_t> includes() const {
    return part(definedEnd_, includesEnd_);
  }
  [[nodiscard]] NameSet names() const { return NameSet(part(includesEnd_, words_.size())); }

private:
  [[nodiscard]] llvm::ArrayRef<std::uint32_t> part(std::size_t begin, std::size_t end) const {
    return llvm::ArrayRef(words_).slice(begin, end - begin);
  }

  std::vector<std::uint32_t> words_;
  std::uint32_t macrosEnd_ = 0;
  std::uint32_t definedEnd_ = 0;
  std::uint32_t includesEnd_ = 0;
  bool hasGuards_ = false;
  bool declaresHalf_ = false;
  bool leavesScopeOpen_ = false;
};

} // namespace musaport
