#pragma once

#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <string>

namespace musaport {

/// A progress bar. It shows only on a terminal, and leaves its line empty again.
class Progress {
public:
  Progress(llvm::raw_ostream &out, std::string label, std::size_t total)
      : out_(out), label_(std::move(label)), total_(total) {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  void show(std::size_t done) {
    constexpr std::size_t width = 30;
    if (!out_.is_displayed() || total_ == 0)
      return;
    const std::size_t filled = width * done / total_;
    out_ << '\r' << label_ << " [" << std::string(filled, '#') << std::string(width - filled, ' ')
         << "] " << done << '/' << total_ << timeLeft(done) << "\x1b[K";
    out_.flush();
  }

  void clear() {
    if (out_.is_displayed())
      out_ << "\r\x1b[K";
    out_.flush();
  }

private:
  /// At the pace so far.
  [[nodiscard]] std::string timeLeft(std::size_t done) const {
    if (done == 0)
      return "";
    const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(
        std::chrono::steady_clock::now() - started_);
    const std::size_t seconds =
        static_cast<std::size_t>(spent.count()) * (total_ - done) / done / 1000;
    return ", about " +
           (seconds < 100 ? std::to_string(seconds) + " s"
                          : std::to_string((seconds + 30) / 60) + " min") +
           " left";
  }

  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  llvm::raw_ostream &out_;
  std::string label_;
  std::size_t total_;
};

} // namespace musaport
