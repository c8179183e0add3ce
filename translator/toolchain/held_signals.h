#pragma once

#include <csignal>
#include <utility>
#include <vector>

namespace musaport {

/// While it lives, SIGHUP, SIGINT and SIGTERM are only noted, so that the program can clean up. Its
/// end delivers the signal. A second SIGINT takes effect at once.
class HeldSignals {
public:
  HeldSignals();
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals();

  /// The signal that has come, or 0.
  static int pending();

private:
  std::vector<std::pair<int, struct sigaction>> before_;
};

} // namespace musaport
