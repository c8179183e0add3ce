#include "base/parallel.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <numeric>

namespace musaport::test {
namespace {

TEST(Parallel, ResultsAreConsumedInOrderAndOneAtATime) {
  std::vector<std::size_t> expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  for (const unsigned jobs : {1U, 2U, 8U}) {
    std::vector<std::size_t> seen;
    std::atomic<int> consumers = 0;
    mapInOrder(
        expected.size(), jobs, [](std::size_t i) { return i; },
        [&](std::size_t, std::size_t result) {
          EXPECT_EQ(++consumers, 1);
          std::this_thread::yield();
          seen.push_back(result);
          --consumers;
        });
    EXPECT_EQ(seen, expected) << jobs;
  }
}

TEST(Parallel, TheFirstFailureInOrderIsThrownAndEndsTheConsuming) {
  for (const bool consumerFailsFirst : {false, true}) {
    std::size_t consumed = 0;
    const auto work = [](std::size_t i) {
      return i < 300 ? i : throw std::runtime_error("work " + std::to_string(i));
    };
    const auto consume = [&](std::size_t i, std::size_t) {
      if (consumerFailsFirst && i == 290)
        throw std::runtime_error("consumer");
      ++consumed;
    };
    EXPECT_THAT([&] { mapInOrder(1000, 8, work, consume); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::StrEq(consumerFailsFirst ? "consumer" : "work 300")));
    EXPECT_EQ(consumed, consumerFailsFirst ? 290 : 300);
  }
}

TEST(Parallel, OfTwoThatFailAtOnceTheFirstWins) {
  std::latch secondHasRun(1);
  const auto first = [&] {
    secondHasRun.wait();
    throw std::runtime_error("first");
  };
  const auto second = [&] {
    secondHasRun.count_down();
    throw std::runtime_error("second");
  };
  EXPECT_THAT([&] { runBoth(2, first, second); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("first")));
}

} // namespace
} // namespace musaport::test
