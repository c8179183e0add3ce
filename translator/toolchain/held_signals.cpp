#include "toolchain/held_signals.h"

#include <atomic>
#include <tuple>

namespace musaport {
namespace {

std::atomic<int> noted{0};

void note(int signal) {
  noted = signal;
}

} // namespace

HeldSignals::HeldSignals() {
  struct sigaction noting{};
  noting.sa_handler = note;
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    // As under nohup.
    if (before.sa_handler == SIG_IGN)
      continue;
    before_.emplace_back(signal, before);
    // A second Ctrl-C is a user who will not wait. The other signals come twice by themselves:
    // `timeout` sends one to the program, and one to its process group.
    noting.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &noting, nullptr);
  }
}

HeldSignals::~HeldSignals() {
  for (const auto &[signal, before] : before_)
    sigaction(signal, &before, nullptr);
  if (const int signal = noted.exchange(0))
    std::ignore = std::raise(signal);
}

int HeldSignals::pending() {
  return noted;
}

} // namespace musaport
