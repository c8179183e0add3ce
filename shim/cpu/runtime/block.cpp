#include "block.h"

#include "errors.h"
#include "sanitizer.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <span>

__thread musaport::cpu::Running musaportRunning;

namespace musaport::cpu {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::transfer_t;

/// The lanes from `first` up to `end`.
unsigned lanesBetween(unsigned first, unsigned end) {
  return static_cast<unsigned>((1ULL << end) - (1ULL << first));
}

template <typename Visit>
void forEachLane(unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

void announceStack(const void *stack, size_t size) {
  if (hasSanitizer()) [[unlikely]]
    __sanitizer_start_switch_fiber(nullptr, stack, size);
}

/// The context that has jumped is known only after the jump, so the one that it woke stores it.
void arrive(transfer_t from, const void **oldStack = nullptr, size_t *oldSize = nullptr) {
  *static_cast<void **>(from.data) = from.fctx;
  if (hasSanitizer()) [[unlikely]]
    __sanitizer_finish_switch_fiber(nullptr, oldStack, oldSize);
}

void switchNow(Handover handover) {
  if (handover.context != nullptr)
    arrive(jump_fcontext(handover.context, static_cast<void *>(handover.store)));
}

} // namespace

void Block::prepareFor(Grid &grid) {
  const Launch &launch = grid.launch();
  grid_ = &grid;
  threadCount_ = static_cast<unsigned>(volumeOf(launch.blockSize));
  unsigned rank = 0;
  for (unsigned z = 0; z < launch.blockSize.z; ++z)
    for (unsigned y = 0; y < launch.blockSize.y; ++y)
      for (unsigned x = 0; x < launch.blockSize.x; ++x)
        threads_[rank++] = {.position = {{x, y, z}, 0}};
  shared_.guard(launch.dynamicSharedBytes);
  runningBlock = this;
  musaportRunning = {
      .blockSize = launch.blockSize, .gridSize = launch.gridSize, .sharedArena = shared_.start()};
}

void Block::reset() {
  started_ = readyBegin_ = readyEnd_ = barrierCount_ = barrierVotes_ = idleTurns_ = 0;
  liveCount_ = threadCount_;
  for (unsigned first = 0; first < threadCount_; first += lanesPerGroup) {
    Warp &warp = warps_[first / lanesPerGroup];
    warp.live = lanesBetween(0, std::min(threadCount_ - first, lanesPerGroup));
    warp.waiting = warp.askingForMask = 0;
  }
}

/// The fiber that ends a block goes on with the next, which saves two switches.
bool Block::advanceToNextBlock() {
  if (--blocksLeft_ == 0 || deviceFault() != musaSuccess)
    return false;
  uint3 &index = musaportRunning.blockIndex;
  const uint3 size = musaportRunning.gridSize;
  index = index.x + 1 < size.x   ? uint3{index.x + 1, index.y, index.z}
          : index.y + 1 < size.y ? uint3{0, index.y + 1, index.z}
                                 : uint3{0, 0, index.z + 1};
  reset();
  return true;
}

void Block::run(uint3 first, std::uint64_t count) {
  musaportRunning.blockIndex = first;
  blocksLeft_ = count;
  reset();
  switchNow({enterNewFiber(), &host_});
  if (isSpinning_)
    stopSpinning();
  if (liveCount_ > 0)
    stacks_.takeAllBack();
}

void Block::beginFiber(transfer_t from) {
  Block &block = running();
  if (from.data == static_cast<void *>(&block.host_))
    arrive(from, &block.hostStack_, &block.hostStackSize_);
  else
    arrive(from);
  block.runNewThreads();
}

void Block::runNewThreads() {
  const RunRow runRow = grid_->launch().kernel->runRow;
  const unsigned rowEnd = musaportRunning.blockSize.x;
  do {
    const uint3 first = threads_[started_].position.index;
    current_ = noThread;
    musaportRunning.thread = {first, rowEnd};
    runRow(grid_->arguments());
    if (current_ != noThread) {
      currentStack_ = threads_[current_].stack;
      retire(current_, current_ + 1);
    } else {
      started_ += rowEnd - first.x;
      retire(started_ - (rowEnd - first.x), started_);
    }
  } while (shouldStartThread() || (liveCount_ == 0 && advanceToNextBlock()));
  leaveFiber();
}

/// At a thread's first wait, this also ends the threads before it in its row, which have returned.
inline unsigned Block::currentRank() {
  if (current_ == noThread) [[unlikely]] {
    const unsigned first = started_;
    current_ = first + musaportRunning.thread.index.x - threads_[first].position.index.x;
    started_ = current_ + 1;
    threads_[current_].stack = currentStack_;
    musaportRunning.thread.rowEnd = 0;
    if (first < current_)
      retire(first, current_);
  }
  return current_;
}

/// A warp starts whole, and then the threads that can go on come first, so that few stacks are
/// used.
inline bool Block::shouldStartThread() const {
  return started_ < threadCount_ && (readyBegin_ == readyEnd_ || started_ % lanesPerGroup != 0);
}

Block::Context Block::enterNewFiber() {
  currentStack_ = stacks_.take();
  announceStack(currentStack_, Stacks::size);
  const size_t size = Stacks::usableSize(currentStack_);
  return boost::context::detail::make_fcontext(currentStack_ + size, size, beginFiber);
}

/// Makes the next thread the current one, and gives the context to jump to.
inline Block::Context Block::enterNext(bool startsThread) {
  if (startsThread) [[unlikely]]
    return enterNewFiber();
  if (readyBegin_ == readyEnd_) [[unlikely]]
    reportDeadlock("a barrier cannot complete");
  current_ = ready_[readyBegin_++ % maxBlockThreads];
  const Thread &next = threads_[current_];
  musaportRunning.thread = next.position;
  musaportRunning.result = next.result;
  announceStack(next.stack, Stacks::size);
  return next.context;
}

inline Handover Block::wait(unsigned rank, bool startsThread) {
  if (!startsThread && readyBegin_ != readyEnd_ && ready_[readyBegin_ % maxBlockThreads] == rank)
      [[unlikely]] {
    ++readyBegin_;
    musaportRunning.result = threads_[rank].result;
    return {nullptr, &discarded_};
  }
  const Handover handover{enterNext(startsThread), &threads_[rank].context};
  if (!hasSanitizer()) [[likely]]
    return handover;
  // Device code would not tell the sanitizer that the switch is over.
  switchNow(handover);
  return {nullptr, &discarded_};
}

void Block::leaveFiber() {
  char *stack = currentStack_;
  if (liveCount_ == 0) {
    stacks_.putBack(stack);
    returnToHost();
  }
  // A fiber that starts next needs another stack, since this one is still in use.
  const Context next = enterNext(shouldStartThread());
  stacks_.putBack(stack);
  jump_fcontext(next, static_cast<void *>(&discarded_));
  __builtin_unreachable();
}

void Block::returnToHost() {
  announceStack(hostStack_, hostStackSize_);
  jump_fcontext(host_, static_cast<void *>(&discarded_));
  __builtin_unreachable();
}

/// A thread that has ended no longer holds up a barrier or its warp, as on NVIDIA's cards.
void Block::retire(unsigned first, unsigned end) {
  liveCount_ -= end - first;
  idleTurns_ = 0;
  for (unsigned index = first / lanesPerGroup; index * lanesPerGroup < end; ++index) {
    const unsigned base = index * lanesPerGroup;
    Warp &warp = warps_[index];
    warp.live &= ~lanesBetween(std::max(first, base) - base, std::min(end - base, lanesPerGroup));
    forEachLane(warp.waiting, [&](unsigned lane) {
      if ((warp.waiting >> lane & 1) != 0)
        completeExchange(index, lane);
    });
  }
  if (barrierCount_ > 0 && barrierCount_ == liveCount_)
    releaseBarrier();
}

void Block::releaseBarrier() {
  if (liveCount_ < threadCount_) [[unlikely]]
    warnOfEarlyExit();
  for (const unsigned rank : std::span(atBarrier_).first(barrierCount_)) {
    threads_[rank].result = barrierVotes_;
    readyLast(rank);
  }
  barrierCount_ = barrierVotes_ = idleTurns_ = 0;
}

inline Handover Block::syncThreads(bool predicate) {
  const unsigned rank = currentRank();
  barrierVotes_ += predicate ? 1 : 0;
  atBarrier_[barrierCount_++] = static_cast<std::uint16_t>(rank);
  if (barrierCount_ == liveCount_)
    releaseBarrier();
  return wait(rank, shouldStartThread());
}

Handover Block::syncTile(unsigned first, unsigned end, Word value, unsigned source) {
  const unsigned rank = currentRank();
  const std::span tile = std::span(threads_).subspan(first, std::min(end, threadCount_) - first);
  Thread &thread = threads_[rank];
  thread.tileEnd = end;
  thread.tileSource = std::min(source, threadCount_ - 1);
  thread.tileValue = value;
  // From the last thread down, which mostly ends the search at once.
  if (std::ranges::all_of(std::views::reverse(tile),
                          [&](const Thread &other) { return other.tileEnd == end; })) {
    for (unsigned next = first; Thread &member : tile) {
      member.tileEnd = 0;
      member.result = threads_[member.tileSource].tileValue;
      readyLast(next++);
    }
  }
  return wait(rank, shouldStartThread());
}

/// If all the lanes that `lane` waits for have come with the same request, gives each its result.
void Block::completeExchange(unsigned warpIndex, unsigned lane) {
  Warp &warp = warps_[warpIndex];
  const unsigned lanes = warp.masks[lane] & warp.live;
  if ((lanes & ~warp.waiting) != 0)
    return;
  const Exchange kind = warp.kinds[lane];
  bool agree = true;
  unsigned votes = 0;
  forEachLane(lanes, [&](unsigned other) {
    agree &= (warp.masks[other] & warp.live) == lanes && warp.kinds[other] == kind;
    votes |= (warp.values[other] != 0 ? 1U : 0U) << other;
  });
  if (!agree)
    return;
  // From the last lane down, so that the first is the next to run.
  for (unsigned rest = lanes; rest != 0;) {
    const auto other = static_cast<unsigned>(std::bit_width(rest) - 1);
    rest ^= 1U << other;
    const Word detail = warp.details[other];
    if (kind == Exchange::gather)
      std::ranges::copy(warp.values, std::bit_cast<Word *>(detail));
    threads_[(warpIndex * lanesPerGroup) + other].result =
        kind == Exchange::shuffle  ? warp.values[(lanes >> detail & 1) != 0 ? detail : other]
        : kind == Exchange::ballot ? votes
                                   : lanes;
    readyFirst((warpIndex * lanesPerGroup) + other);
  }
  warp.waiting &= ~lanes;
}

inline Handover Block::exchange(Exchange kind, unsigned mask, Word value, Word detail) {
  const unsigned rank = currentRank();
  const unsigned lane = rank % lanesPerGroup;
  Warp &warp = warps_[rank / lanesPerGroup];
  mask |= 1U << lane;
  warp.masks[lane] = mask;
  warp.kinds[lane] = kind;
  warp.values[lane] = value;
  warp.details[lane] = detail;
  warp.waiting |= 1U << lane;
  if ((mask & warp.live & ~warp.waiting) == 0)
    completeExchange(rank / lanesPerGroup, lane);
  return wait(rank, shouldStartThread());
}

unsigned Block::activeMask(const void *call) {
  const unsigned rank = currentRank();
  const unsigned lane = rank % lanesPerGroup;
  Warp &warp = warps_[rank / lanesPerGroup];
  warp.details[lane] = std::bit_cast<Word>(call);
  warp.askingForMask |= 1U << lane;
  yield();
  // Every other lane has now had a turn. The first to come back forms the group.
  if ((warp.askingForMask >> lane & 1) != 0) {
    unsigned together = 0;
    forEachLane(warp.askingForMask, [&](unsigned other) {
      together |= (warp.details[other] == warp.details[lane] ? 1U : 0U) << other;
    });
    forEachLane(together, [&](unsigned other) { threads_[rank - lane + other].result = together; });
    warp.askingForMask &= ~together;
  }
  return static_cast<unsigned>(threads_[rank].result);
}

bool Block::isRepeat(const void *address, Word value) {
  const Observation now{address, value};
  if (now == observed_)
    return true;
  observed_ = now;
  idleTurns_ = 0;
  return false;
}

void Block::yield() {
  constexpr unsigned turnsOfASpin = 4 * maxBlockThreads;
  if (isSpinning_ && idleTurns_ == 0) [[unlikely]]
    stopSpinning();
  if (++idleTurns_ % turnsOfASpin == 0) [[unlikely]]
    noteSpinning();
  const unsigned rank = currentRank();
  threads_[rank].observed = observed_;
  readyLast(rank);
  switchNow(wait(rank, started_ < threadCount_));
  observed_ = threads_[rank].observed;
}

void Block::exitThread() {
  const unsigned rank = currentRank();
  currentStack_ = threads_[rank].stack;
  retire(rank, rank + 1);
  if (liveCount_ == 0)
    advanceToNextBlock();
  leaveFiber();
}

} // namespace musaport::cpu

using namespace musaport::cpu;

// With Boost's own result type, so that this is a tail call, and no return follows the jump.
using boost::context::detail::transfer_t;
transfer_t jumpForDevice(void *context, void *store) __asm__("musaportJump");
transfer_t jumpForDevice(void *context, void *store) {
  if (context == nullptr) [[unlikely]]
    return {nullptr, store};
  return boost::context::detail::jump_fcontext(context, store);
}

Handover musaportSyncThreads(int predicate) {
  return Block::running().syncThreads(predicate != 0);
}

Handover musaportSyncTile(unsigned first, unsigned size, unsigned long value, unsigned source) {
  return Block::running().syncTile(first, first + size, value, first + source);
}

Handover musaportShuffle(unsigned mask, unsigned long value, unsigned sourceLane) {
  return Block::running().exchange(Block::Exchange::shuffle, mask, value, sourceLane);
}

Handover musaportBallot(unsigned mask, int predicate) {
  return Block::running().exchange(Block::Exchange::ballot, mask, predicate != 0 ? 1 : 0, 0);
}

Handover musaportGather(unsigned mask, unsigned long value, unsigned long *values) {
  return Block::running().exchange(Block::Exchange::gather, mask, value,
                                   std::bit_cast<Block::Word>(values));
}
