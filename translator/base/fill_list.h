#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemAlloc.h"

#include <utility>

namespace musaport {

/// A list that is filled through a plain pointer, so that a hot loop tests for room only once.
template <typename Item>
class FillList {
  static_assert(std::is_trivially_copyable_v<Item>);

public:
  FillList() = default;
  FillList(FillList &&other) noexcept
      : begin_(std::exchange(other.begin_, nullptr)), end_(std::exchange(other.end_, nullptr)),
        limit_(std::exchange(other.limit_, nullptr)) {}
  ~FillList() { std::free(static_cast<void *>(begin_)); }

  /// The end, with room for `count` more items. They count once endAt() is called.
  [[nodiscard]] Item *roomFor(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) < count) [[unlikely]]
      grow(count);
    return end_;
  }
  void endAt(Item *end) { end_ = end; }
  void append(const Item &item) { end_ = std::construct_at(roomFor(1), item) + 1; }

  [[nodiscard]] Item *begin() { return begin_; }
  [[nodiscard]] llvm::ArrayRef<Item> items() const { return {begin_, end_}; }

private:
  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t size = items().size();
    const std::size_t room = (2 * size) + count;
    begin_ =
        static_cast<Item *>(llvm::safe_realloc(static_cast<void *>(begin_), room * sizeof(Item)));
    end_ = begin_ + size;
    limit_ = begin_ + room;
  }

  Item *begin_ = nullptr;
  Item *end_ = nullptr;
  Item *limit_ = nullptr;
};

} // namespace musaport
